from tests.checks.tdd.rules.fees import FIX, PLAN, START, TASK, TEST, plan

COMMITS = (f"test({TASK}): a [TDD:RED]", TEST), (f"feat({TASK}): a [TDD:GREEN]", FIX)


def test_a_task_needs_its_plan(branch):
    assert branch(*COMMITS) == ["warning tdd.task-plan"]


def test_a_plan_needs_its_cycles(branch):
    base = START | {"task-plan-TASK-003-story-0001-0002.md": "# Plan\n"}
    assert branch(*COMMITS, base=base) == ["warning tdd.task-plan"]


def test_a_plan_with_cycles_is_clean(branch):
    assert branch(*COMMITS, base=START | {PLAN: plan("degenerate")}) == []
