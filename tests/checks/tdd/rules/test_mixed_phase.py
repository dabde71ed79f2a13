import pytest

from tests.checks.tdd.rules.fees import FIX, GREEN, TEST


@pytest.mark.parametrize(
    ("commits", "expected"),
    [
        ([("feat: large fee [TDD:RED+GREEN]", TEST | FIX)], ["error tdd.mixed-phase"]),
        ([("test: large fee [TDD:RED] [TDD:RED]", TEST), GREEN], []),
    ],
)
def test_a_branch(branch, commits, expected):
    assert branch(*commits) == expected
