from pathlib import Path

from tests.examples import cases_of, verdict_on


def test_no_finding_repeats_the_credential():
    cases = cases_of(Path(__file__).with_suffix(".md").read_text("utf-8"))
    verdicts = [verdict_on(case.blocks) for case in cases if "s3cr3t" in repr(case.blocks)]
    findings = [finding for verdict in verdicts for finding in verdict.findings if finding.family == "hygiene"]
    assert len(findings) == len(verdicts) > 0
    assert "s3cr3t" not in repr(findings)
