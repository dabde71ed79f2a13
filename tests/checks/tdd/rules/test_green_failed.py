import pytest

from checks.core.config.model import Config
from checks.core.git.repository import Commit
from checks.core.grading import judge_alone
from checks.tdd.family import FAMILY
from checks.tdd.runs import CommitResult
from checks.tdd.steps import steps_in


def after_run(phase, passed):
    """The findings of `truegreen tdd` on one run of the tests."""
    (step,) = steps_in([Commit("a" * 40, (), "Author", f"feat: large fee [TDD:{phase}]")])
    return list(judge_alone(FAMILY.rules, [CommitResult(step, passed, ("1 failed",))], Config()))


@pytest.mark.parametrize("phase", ["GREEN", "REFACTOR"])
def test_a_failure_blocks_and_shows_the_output(phase):
    (found,) = after_run(phase, passed=False)
    assert (found.rule, found.blocks, found.evidence) == ("tdd.green-failed", True, ("1 failed",))


@pytest.mark.parametrize("phase", ["GREEN", "REFACTOR"])
def test_a_pass_is_clean(phase):
    assert after_run(phase, passed=True) == []
