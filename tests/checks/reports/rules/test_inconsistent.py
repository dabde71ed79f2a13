import pytest

from tests.repo import gate


def contradictions(body):
    return [finding for finding in gate({}, {}, body).findings if finding.rule == "report.inconsistent"]


def test_each_of_several_reports_is_judged():
    [finding] = contradictions("## Run Report — A\nVerdict: GREEN 3/3\n\n### Run Report — B\nVerdict: GREEN 1/3\n")
    assert (finding.subject, finding.path, finding.line) == ("B", None, None)


@pytest.mark.parametrize(
    ("row", "contradicts"),
    [
        ("Steps passed: 0", True),
        ("Steps passed: 0/5", True),
        ("Steps passed: no steps passed", True),
        ("Steps passed: None (the page never loaded)", True),
        ("Steps passed: 0. sign in, 1. pay", False),
        ("Steps passed: none failed", False),
        ("Recommendation: back to the engineer to fix the selector", True),
        ("Recommendation: fix before merge", True),
        ("Recommendation: do not merge; needs rework", True),
        ("Recommendation: no fix needed, merge", False),
        ("Recommendation: fix verified", False),
        ("Recommendation: ready for review, fixes #12", False),
        ("Recommendation: file a bug for the product fix", False),
    ],
)
def test_what_contradicts_green(row, contradicts):
    assert len(contradictions(f"## Run Report\n- Verdict: GREEN 3/3\n- {row}\n")) == contradicts
