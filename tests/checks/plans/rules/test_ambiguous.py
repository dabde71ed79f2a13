import pytest

from tests.checks.plans.rules.plans import after_edit


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Tasks:\n", "Tasks:\n- [ ] Add manual entries\n", ["warning plan.ambiguous:13"]),
        ("Tasks:\n", "Tasks:\n- [ ] Update the user manual\n", []),
    ],
)
def test_one_edit_to_a_sound_plan(old, new, expected):
    assert after_edit(old, new) == expected
