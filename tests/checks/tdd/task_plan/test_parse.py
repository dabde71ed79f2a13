import pytest

from checks.tdd.task_plan.parse import read_task_plan


@pytest.mark.parametrize(
    "text",
    [
        "## TDD Cycles\n| # | Level | Red |\n|-|-|-|\n| 1 | degenerate | none |\n| 2 | scalar | one |\n",
        "## TDD Cycle 1: none\n**TPP Level:** degenerate\n## TDD Cycle 2: one\n- **TPP Level**: 4 — scalar\n",
        "## 3. TDD cycles\n### Cycle 2\n#### Cycle 2.1: none (degenerate)\n#### Cycle 2.2: one (TPP: scalar)\n",
    ],
)
def test_each_spelling_of_the_cycles(text):
    read = read_task_plan("task-plan-0001-0002-003.md", text)
    assert (read.has_section, [cycle.level for cycle in read.cycles]) == (True, [1, 4])
