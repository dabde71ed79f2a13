"""Branches that a page cannot show. The other cases are in `test_order.md`."""

from checks.core.change import Range
from checks.core.git.repository import Repository
from checks.core.pull import Pull
from checks.engine import judge, read_change
from tests.repo import found

START = {"fees.py": "def fee(amount):\n    return 1\n"}
TEST = {"tests/test_fees.py": "from fees import fee\n\n\ndef test_large():\n    assert fee(500) == 4\n"}
RED = "test: large fee [TDD:RED]"
FIX = {"fees.py": "def fee(amount):\n    return 4 if amount > 100 else 1\n"}


def test_work_in_progress_may_end_on_red(repo):
    base, red = repo.commit(START), repo.commit(TEST, RED)
    span = Range(base, base, repo.git("rev-parse", "HEAD^{tree}"), red)
    assert found(judge(read_change(Repository(str(repo.path / ".git")), span, Pull())), "tdd") == []


def test_a_reverted_red_needs_no_green(repo):
    base = repo.commit(START)
    repo.commit(TEST, RED)
    repo.git("revert", "--no-edit", "HEAD")
    assert found(judge(repo.change(base)), "tdd") == []


def test_a_settled_commit_is_not_judged_again_and_still_counts(repo):
    base = repo.commit(START)
    red = repo.commit(TEST | FIX, "Large fee [TDD:RED]")
    repo.commit({"more.py": "A = 1\n"}, "feat: large fee [TDD:GREEN]")
    assert found(judge(repo.change(base, pull=Pull("", settled=frozenset({red})))), "tdd") == []
