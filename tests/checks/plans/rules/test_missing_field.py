import pytest

from tests.checks.plans.rules.plans import OLD, PATH, after_edit, places
from tests.repo import edited, found, gate


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("- skip_allowed: false\n", "", ["error plan.missing-field:6"]),
        ("- skip_allowed: false", "- **Skip Allowed**: false", []),
    ],
)
def test_one_edit_to_a_sound_plan(old, new, expected):
    assert after_edit(old, new) == expected


def test_an_old_phase_that_gains_work_needs_the_fields_but_not_its_old_steps_mended():
    head = edited(OLD, PATH, "`pytest`\n", "`pytest`\n- [ ] Manually print a tree\n")
    assert places(gate(OLD, head)) == ["error plan.missing-field:4", "error plan.interactive:7"]


def test_a_verification_phase_warns_until_it_carries_the_fields():
    plan = "## Phase 1: Final Verification\n- [ ] Check the page manually: `curl -f localhost || exit 1`\n"
    assert found(gate({}, {PATH: plan})) == ["warning plan.missing-field", "warning plan.interactive"]
    declared = plan + "\n- automation_type: automated\n"
    assert found(gate({}, {PATH: declared})) == ["error plan.missing-field", "error plan.interactive"]
