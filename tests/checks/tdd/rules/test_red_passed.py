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


def test_a_red_that_passes_blocks():
    assert [(found.rule, found.blocks) for found in after_run("RED", passed=True)] == [("tdd.red-passed", True)]


def test_a_red_that_fails_is_clean():
    assert after_run("RED", passed=False) == []
