import pytest

from tests.checks.plans.rules.plans import OLD, PATH, SOUND, places
from tests.repo import content, edited, found, gate


def test_a_sound_plan_is_clean():
    assert found(gate({}, SOUND)) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- [ ] Manually", "- [x] Manually"),
        ("[NOT STARTED]", "[COMPLETE]"),
        ("[NOT STARTED]", "(Optional)"),
        ("[NOT STARTED]", "[BLOCKED - needs manual testing]"),
        ("large file", "large file *(done on Monday)*"),
        ("Phase 2: Testing", "Phase 3: Parser Testing"),
        ("`pytest`\n", "`pytest`\n- [x] Fixed a typo on the way\n\n**Status**: done, bar the manual test\n"),
        ("the parser\n", "the parser\n- [ ] Write the printer\n"),
    ],
)
def test_progress_on_an_old_plan_never_blocks(old, new):
    assert gate(OLD, edited(OLD, PATH, old, new)).blocking == ()


def test_moving_an_old_plan_is_clean():
    assert found(gate(OLD, {PATH: None, ".claude/specs/done_007/plans/old/refunds.md": OLD[PATH]})) == []


def test_a_copy_of_an_old_plan_is_new():
    assert "error plan.interactive" in found(gate(OLD, {PATH.replace("001", "002"): OLD[PATH]}))


def test_a_phase_behind_an_open_fence_is_linted_and_the_fence_is_named():
    verdict = gate({}, {PATH: "## Phase 1: Build\n```sh\nmake\n\n## Phase 2: Testing\n- [ ] Manually try it\n"})
    assert "error plan.interactive:6" in places(verdict)
    assert "line 2 never closes" in verdict.unchecked[0].reason


TOO_DEEP = "\n" + "- " * 200 + "a\n"


def test_making_a_plan_unreadable_blocks():
    hidden = {PATH: content(OLD[PATH]).decode() + TOO_DEEP}
    assert found(gate(OLD, hidden)) == found(gate({}, hidden)) == ["error plan.missing-field"]


def test_an_unreadable_file_that_is_old_or_may_be_no_plan_is_only_listed():
    old = {PATH: "# Plan" + TOO_DEEP}
    moved = {PATH: None, ".claude/specs/done/plans/refunds.md": old[PATH]}
    for head in ({PATH: "# Done" + TOO_DEEP}, moved, {"docs/plans/pricing.md": "# Prices" + TOO_DEEP}):
        verdict = gate(old, head)
        assert (found(verdict), len(verdict.unchecked)) == ([], 1)
