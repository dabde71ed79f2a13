import pytest

from checks.tdd.steps import phases_in


@pytest.mark.parametrize(
    ("subject", "phases"),
    [
        ("test: a [TDD:RED]", "RED"),
        ("feat(x): [TDD-GREEN] a", "GREEN"),
        ("refactor: a (REFACTOR) (task-0001-0002-003)", "REFACTOR"),
        ("test: a [tdd: red] (#12)", "RED"),
        ("feat: a [TDD:RED+GREEN]", "RED GREEN"),
        ("feat: a [TDD:GREEN] [TDD:REFACTOR]", "GREEN REFACTOR"),
        ("feat: a [TDD]", ""),
        ("docs: explain the [TDD:RED] tag", ""),
        ("style: paint it (red)", ""),
        ("fixup! test: a [TDD:RED]", ""),
    ],
)
def test_the_phases_that_a_subject_names(subject, phases):
    assert " ".join(phases_in(subject)) == phases
