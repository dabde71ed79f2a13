"""Who needs a report, by what only a pull request or its history shows. The other cases are in `test_missing.md`."""

import pytest

from checks.core.pull import Pull, Venue
from checks.engine import judge
from tests.repo import found, gate

PIPELINE = {".github/truegreen.yml": "preset: pipeline\n"}
DOCS = {"README.md": "Shop\n"}
TEST = {"tests/test_refund.py": "def test_refund():\n    assert refund(5) == 5\n"}


@pytest.mark.parametrize(
    ("base", "head", "pull", "missing"),
    [
        (PIPELINE, TEST, Pull("", author="coding-agent[bot]"), True),
        (PIPELINE, TEST, Pull("", title='Revert "Drop a test"'), True),
        (PIPELINE, TEST, Pull("- " * 200 + "report"), True),
        (PIPELINE, TEST, Pull("", author="dependabot[bot]"), False),
        (PIPELINE | TEST, dict.fromkeys(TEST), Pull("", title='Revert "Add a test"'), False),
    ],
)
def test_when_a_report_is_required(base, head, pull, missing):
    assert ("error report.missing" in found(gate(base, head, pull=pull))) == missing


def test_an_unknown_description_never_blocks_and_is_listed():
    verdict = gate(PIPELINE, TEST, pull=Pull(None, venue=Venue.ACTION))
    assert found(verdict, "report") == []
    assert any("--body" in item.reason for item in verdict.unchecked)


def test_a_real_revert_may_bring_a_test_back(repo):
    repo.commit(PIPELINE | TEST)
    base = repo.commit(dict.fromkeys(TEST))
    repo.git("revert", "--no-edit", "HEAD")
    assert found(judge(repo.change(base)), "report") == []


def test_commits_that_already_merged_green_need_no_report(repo):
    base = repo.commit(PIPELINE)
    settled = Pull("", venue=Venue.APP, settled=frozenset({repo.commit(TEST)}))
    assert found(judge(repo.change(base, pull=settled)), "report") == []
    repo.commit(DOCS)
    assert found(judge(repo.change(base, pull=settled)), "report") == []
    repo.commit({"tests/test_more.py": TEST["tests/test_refund.py"]})
    assert "error report.missing" in found(judge(repo.change(base, pull=settled)))
