import pytest

from tests.checks.tdd.rules.fees import FIX, GREEN, PLAN, RED, START, TASK, TEST, plan


@pytest.mark.parametrize(
    ("commits", "expected"),
    [
        ([("Large fee [TDD:RED]", TEST), GREEN], ["warning tdd.subject"]),
        ([("test(fees)!: large fee [TDD:RED]", TEST), GREEN], []),
    ],
)
def test_a_branch(branch, commits, expected):
    assert branch(*commits) == expected


def test_with_plans_a_subject_names_its_task_in_either_case(branch):
    green = (f"feat: large fee [TDD:GREEN] ({TASK.lower()})", FIX)
    assert branch(RED, green, base=START | {PLAN: plan("degenerate")}) == ["warning tdd.subject"]
