import pytest

from checks.core.config.model import Config
from checks.core.git.repository import Commit
from checks.core.grading import judge_alone
from checks.tdd.family import FAMILY
from checks.tdd.runs import CommitResult, Coverage, Share
from checks.tdd.steps import steps_in


def after_run(phase, passed, **coverage):
    """The findings of `truegreen tdd` on one run of the tests."""
    (step,) = steps_in([Commit("a" * 40, (), "Author", f"feat: large fee [TDD:{phase}]")])
    return list(judge_alone(FAMILY.rules, [CommitResult(step, passed, ("1 failed",), **coverage)], Config()))


@pytest.mark.parametrize(
    ("lines", "branches", "low"),
    [
        (Share(95, 100), Share(90, 100), []),
        (Share(95, 100), Share(0, 0), []),
        (Share(9499, 10_000), Share(90, 100), ["94.9% of lines"]),
        (Share(1, 2), Share(89, 100), ["50% of lines", "89% of branches"]),
    ],
)
def test_each_share_has_its_floor(lines, branches, low):
    findings = after_run("GREEN", passed=True, coverage=Coverage(lines, branches))
    assert [found.rule for found in findings] == ["tdd.coverage"] * len(low)
    assert all(words in found.message for words, found in zip(low, findings, strict=True))


def test_coverage_that_was_asked_for_and_is_absent_blocks():
    (found,) = after_run("GREEN", passed=True, no_coverage="the command did not write lcov.info")
    assert (found.rule, found.blocks) == ("tdd.coverage", True)
