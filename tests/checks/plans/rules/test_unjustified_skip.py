import pytest

from tests.checks.plans.rules.plans import after_edit


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("false", "true", ["error plan.unjustified-skip:9"]),
        ("false", "true (TODO)", ["error plan.unjustified-skip:9"]),
        ("false", "true - CI has no card reader", []),
        ("false", "true because CI has no card reader", []),
        ("false", "true\n  - CI has no card reader", []),
        ("false", "true\n- skip_reason: optional hardware, skip if absent", []),
        ("Implementation\n", "Implementation\n- skip_allowed: true\n", []),
    ],
)
def test_one_edit_to_a_sound_plan(old, new, expected):
    assert after_edit(old, new) == expected
