import pytest

from checks.core.change import Range
from checks.core.git.repository import Repository
from checks.core.pull import Pull
from checks.engine import judge, read_change
from tests.checks.tdd.rules.fees import FIX, GREEN, RED, START, TEST
from tests.repo import found


@pytest.mark.parametrize(
    ("commits", "expected"),
    [
        ([RED, GREEN], []),
        ([RED, ("docs: fees", {"README.md": "Fees\n"}), GREEN, ("fix: more [TDD:GREEN]", {"more.py": "A = 1\n"})], []),
        ([("feat: large fee\n\n[TDD:GREEN]", TEST | FIX)], []),
        ([GREEN], ["error tdd.order"]),
        ([RED], ["error tdd.order"]),
        ([GREEN, RED], ["error tdd.order"] * 2),
    ],
)
def test_a_branch(branch, commits, expected):
    assert branch(*commits) == expected


def test_work_in_progress_may_end_on_red(repo):
    base, red = repo.commit(START), repo.commit(TEST, RED[0])
    span = Range(base, base, repo.git("rev-parse", "HEAD^{tree}"), red)
    assert found(judge(read_change(Repository(str(repo.path / ".git")), span, Pull())), "tdd") == []


def test_a_reverted_red_needs_no_green(repo):
    base = repo.commit(START)
    repo.commit(TEST, RED[0])
    repo.git("revert", "--no-edit", "HEAD")
    assert found(judge(repo.change(base)), "tdd") == []


def test_a_settled_commit_is_not_judged_again_and_still_counts(repo):
    base = repo.commit(START)
    red = repo.commit(TEST | FIX, "Large fee [TDD:RED]")
    repo.commit({"more.py": "A = 1\n"}, GREEN[0])
    assert found(judge(repo.change(base, pull=Pull("", settled=frozenset({red})))), "tdd") == []
