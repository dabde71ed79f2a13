import pytest

from tests.checks.plans.rules.plans import after_edit


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("type: automated", "type: manual (needs eyes)", ["error plan.not-automated:7"]),
        ("programmatic", "programmatic and visual", ["error plan.not-automated:8"]),
        ("Implementation\n", "Implementation\n- automation_type: manual\n", ["error plan.not-automated:4"]),
        ("type: automated", "type: automated (was manual)", []),
    ],
)
def test_one_edit_to_a_sound_plan(old, new, expected):
    assert after_edit(old, new) == expected
