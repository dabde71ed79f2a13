import pytest

from tests.checks.plans.rules.plans import after_edit


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (" || exit 1", "", ["warning plan.no-exit-check:13"]),
        ("`pytest || exit 1`", "the tests", ["warning plan.no-exit-check:6"]),
        ("`pytest || exit 1`", "`set -e; pytest`", []),
    ],
)
def test_one_edit_to_a_sound_plan(old, new, expected):
    assert after_edit(old, new) == expected
