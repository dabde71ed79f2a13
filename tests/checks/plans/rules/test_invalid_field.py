import pytest

from tests.checks.plans.rules.plans import after_edit


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("type: automated", "type: mostly", ["error plan.invalid-field:7"]),
        ("programmatic", "programmatic | artifact", ["error plan.invalid-field:8"]),
        ("programmatic", "artifact (the report)", []),
        ("[junit.xml]", "junit.xml", ["error plan.invalid-field:10"]),
        ("false", "maybe", ["error plan.invalid-field:9"]),
        ("Implementation\n", "Implementation\n- automation_type: semi-automated\n", ["error plan.invalid-field:4"]),
    ],
)
def test_one_edit_to_a_sound_plan(old, new, expected):
    assert after_edit(old, new) == expected
