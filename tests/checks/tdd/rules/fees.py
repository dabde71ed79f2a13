"""One cycle of a small project: a test of a large fee, then its code."""

from checks.core.config.model import Config
from checks.core.git.repository import Commit
from checks.core.settle import judge_alone
from checks.tdd.family import FAMILY
from checks.tdd.runs import Result
from checks.tdd.steps import steps_in

CODE, TESTS = "fees.py", "tests/test_fees.py"
START = {
    CODE: "def fee(amount):\n    return 1\n",
    TESTS: "from fees import fee\n\n\ndef test_small():\n    assert fee(5) == 1\n",
}
TEST = {TESTS: START[TESTS] + "\n\ndef test_large():\n    assert fee(500) == 4\n"}
FIX = {CODE: "def fee(amount):\n    return 4 if amount > 100 else 1\n"}
RED, GREEN = ("test: large fee [TDD:RED]", TEST), ("feat: large fee [TDD:GREEN]", FIX)
TASK, PLAN = "TASK-0001-0002-003", "plans/task-plan-0001-0002-003.md"


def plan(*levels):
    return "## TDD Cycles\n" + "".join(
        f"#### Cycle {n}: {level} case\n- TPP Level: {level}\n" for n, level in enumerate(levels, 1)
    )


def after_run(phase, passed, **coverage):
    """The findings of `truegreen tdd` on one run of the tests."""
    (step,) = steps_in([Commit("a" * 40, (), "Author", f"feat: large fee [TDD:{phase}]")])
    return list(judge_alone(FAMILY.rules, [Result(step, passed, ("1 failed",), **coverage)], Config()))
