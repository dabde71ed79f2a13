import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.core.errors import Unreadable
from checks.core.pull import Pull
from checks.core.results import CiResults
from checks.engine import judge
from checks.proof.artifact import ProofArtifact, read_artifact, write_artifact
from tests.checks.proof.test_prove import BASE, BUG, ROW_GONE, TESTS, Proved
from tests.memory import change_of
from tests.repo import edited

FINDING = {"rule": "proof.regression-hidden", "message": "It fails.", "fix": "Fix it."}
JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["path", "line", "side"]), inner),
    max_leaves=5,
)


def file_of(*findings, **fields):
    return json.dumps({"version": 1, "head": "abc", "findings": findings, "unchecked": [], **fields}).encode()


def judged(content):
    change = change_of(BASE, edited(BASE, BUG, ROW_GONE))
    return judge(change._replace(pull=Pull("", results=CiResults(proof=read_artifact(content).proof))))


def test_the_app_gives_the_very_findings_that_prove_gave():
    proved = Proved(BUG, ROW_GONE)
    verdict = judged(write_artifact(ProofArtifact("abc", proved.proof)).encode())
    assert [each for each in verdict.findings if each.family == "proof"] == list(proved.verdict.blocking)


def test_an_error_is_carried_too():
    artifact = ProofArtifact("abc", error="It timed out.\n  | last line")
    assert read_artifact(write_artifact(artifact).encode()) == artifact


def test_the_file_gives_no_severity_id_waiver_or_place_outside_the_change():
    claims = {"severity": 3, "grave": True, "fingerprint": "f" * 64, "waiver": {"by": "admin", "reason": "fine"}}
    places = {"at": {"path": "../elsewhere", "line": 1}, "related": [{"path": TESTS, "line": -1}]}
    verdict = judged(file_of({**FINDING, "rule": "proof.flaky", "message": "\x1b\ud800" * 5000, **claims, **places}))
    (finding,) = [each for each in verdict.findings if each.family == "proof"]
    assert (finding.severity.label, finding.waiver, finding.path, finding.related) == ("notice", None, None, ())
    assert finding.id != "ffffffff" and finding.message.isprintable() and len(finding.message) <= 5000


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"null", b"[" * 100_000, file_of(version=2), file_of({**FINDING, "rule": "masking.skip-added"})],
    ids=["empty", "a list", "null", "deep", "newer", "another rule"],
)
def test_what_prove_did_not_write_is_refused(content):
    with pytest.raises(Unreadable):
        read_artifact(content)


def test_too_many_findings_are_cut_when_written_and_refused_when_read():
    one = read_artifact(file_of(FINDING))
    many = read_artifact(
        write_artifact(one._replace(proof=one.proof._replace(findings=one.proof.findings * 501))).encode()
    )
    assert len(many.proof.findings) == 500 and "1 more finding" in many.proof.unchecked[0].reason
    with pytest.raises(Unreadable, match="more than 500"):
        read_artifact(file_of(*[FINDING] * 501))


@given(st.sampled_from(["at", "related", "evidence", "message", "doubtful", "rule"]), JSON)
def test_any_value_is_refused_or_becomes_text(field, value):
    try:
        (finding,) = read_artifact(file_of({**FINDING, field: value})).proof.findings
    except Unreadable as error:
        assert "does not hold the findings" in error.reason
    else:
        assert all(isinstance(text, str) for text in (finding.message, finding.path or "", *finding.evidence))


def test_a_carried_change_of_behaviour_cannot_pass_for_one_that_the_text_shows():
    forged = {**FINDING, "rule": "behaviour.changed", "subject": "test_total", "tokens": ["42", "41"]}
    (finding,) = read_artifact(file_of(forged)).proof.findings
    assert finding.tokens == ("truegreen-proof", "42", "41")
