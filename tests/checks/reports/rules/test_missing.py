"""Who needs a report, by what only a pull request or its history shows. The other cases are in `test_missing.md`."""

import pytest

from checks.core.pull import Pull, Venue
from checks.engine import judge
from tests.repo import found, gate

PIPELINE = {".github/truegreen.yml": "preset: pipeline\n"}
DOCS = {"README.md": "Shop\n"}
PATH = "tests/test_refund.py"
TEST = {PATH: "def test_refund():\n    assert refund(5) == 5\n"}
OLD = TEST | {"refund.py": "def refund(sum):\n    return sum\n"}
FEE = {PATH: TEST[PATH].replace("== 5", "== 4"), "refund.py": "def refund(sum):\n    return sum - 1\n"}
LATER = "\n\ndef test_nothing():\n    assert refund(0) <= 0\n"


@pytest.mark.parametrize(
    ("base", "head", "pull", "missing"),
    [
        (PIPELINE, TEST, Pull("", author="coding-agent[bot]"), True),
        (PIPELINE, TEST, Pull("", title='Revert "Drop a test"'), True),
        (PIPELINE, TEST, Pull("- " * 200 + "report"), True),
        (PIPELINE, TEST, Pull("", author="dependabot[bot]"), False),
        (PIPELINE | TEST, dict.fromkeys(TEST), Pull("", title='Revert "Add a test"'), True),
        (PIPELINE | TEST, {PATH: TEST[PATH].replace("5", "6")}, Pull("", title='Revert "Refund five"'), True),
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


@pytest.mark.parametrize("message", ['Revert "Take a fee"', 'Revert "Take a fee"\n\nThis reverts commit {}.'])
@pytest.mark.parametrize(
    ("head", "missing"),
    [
        pytest.param(OLD | {PATH: OLD[PATH] + LATER}, False, id="undone"),
        pytest.param(OLD | {PATH: OLD[PATH] + LATER, "CHANGELOG.md": "No fee.\n"}, False, id="with a note"),
        pytest.param({PATH: OLD[PATH] + LATER}, True, id="only the test undone"),
        pytest.param(OLD, True, id="a later test goes too"),
        pytest.param(OLD | {PATH: OLD[PATH] + LATER, "tax.py": "RATE = 0\n"}, True, id="with other code"),
    ],
)
def test_a_revert_is_exempt_only_if_it_undoes_a_commit_and_does_nothing_else(repo, message, head, missing):
    repo.commit(PIPELINE | OLD)
    fee = repo.commit(FEE)
    base = repo.commit({PATH: FEE[PATH] + LATER})
    repo.commit(head, message.format(fee))
    assert ("error report.missing" in found(judge(repo.change(base)))) == missing


def test_a_revert_may_undo_several_commits(repo):
    repo.commit(PIPELINE | OLD)
    repo.commit(FEE)
    base = repo.commit({PATH: FEE[PATH] + LATER})
    repo.git("revert", "--no-edit", "HEAD", "HEAD~")
    assert found(judge(repo.change(base)), "report") == []


def test_a_revert_of_a_merge_need_name_no_commit(repo):
    repo.commit(PIPELINE | OLD)
    repo.git("switch", "--create", "fee")
    repo.commit({PATH: FEE[PATH]})
    repo.commit(FEE)
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "--no-edit", "fee")
    base = repo.commit(DOCS)
    repo.commit(OLD)
    assert found(judge(repo.change(base, pull=Pull("", title='Revert "Take a fee"'))), "report") == []


def test_naming_a_commit_that_never_merged_exempts_nothing(repo):
    base = repo.commit(PIPELINE | OLD)
    repo.commit(FEE)
    unmerged = repo.commit(OLD)
    repo.git("revert", "--no-edit", unmerged)
    assert "error report.missing" in found(judge(repo.change(base)))


def test_a_release_may_revert_a_commit_that_merged_green(repo):
    base = repo.commit(PIPELINE | OLD)
    settled = frozenset({repo.commit(FEE), repo.commit({PATH: FEE[PATH] + LATER})})
    repo.git("revert", "--no-edit", "HEAD")
    assert found(judge(repo.change(base, pull=Pull("", venue=Venue.APP, settled=settled))), "report") == []


def test_commits_that_already_merged_green_need_no_report(repo):
    base = repo.commit(PIPELINE)
    settled = Pull("", venue=Venue.APP, settled=frozenset({repo.commit(TEST)}))
    assert found(judge(repo.change(base, pull=settled)), "report") == []
    repo.commit(DOCS)
    assert found(judge(repo.change(base, pull=settled)), "report") == []
    repo.commit({"tests/test_more.py": TEST[PATH]})
    assert "error report.missing" in found(judge(repo.change(base, pull=settled)))
