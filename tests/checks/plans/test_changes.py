"""Plans that cannot be read whole. The other cases are in `test_changes.md`."""

from tests.repo import found, gate

PATH = ".claude/specs/7_refunds/plans/1.md"
TOO_DEEP = "\n" + "- " * 200 + "a\n"


def test_a_phase_behind_an_open_fence_is_linted_and_the_fence_is_named():
    verdict = gate({}, {PATH: "## Phase 1: Build\n```sh\nmake\n\n## Phase 2: Testing\n- [ ] Manually try it\n"})
    assert ("plan.interactive", 6) in [(finding.rule, finding.line) for finding in verdict.blocking]
    assert "line 2 never closes" in verdict.unchecked[0].reason


def test_making_a_plan_unreadable_blocks():
    old = {PATH: "## Phase 1: Testing\n- [ ] Manually try it\n"}
    hidden = {PATH: old[PATH] + TOO_DEEP}
    assert found(gate(old, hidden)) == found(gate({}, hidden)) == ["error plan.missing-field"]


def test_an_unreadable_file_that_is_old_or_may_be_no_plan_is_only_listed():
    old = {PATH: "# Plan" + TOO_DEEP}
    moved = {PATH: None, ".claude/specs/done/plans/refunds.md": old[PATH]}
    for head in ({PATH: "# Done" + TOO_DEEP}, moved, {"docs/plans/pricing.md": "# Prices" + TOO_DEEP}):
        verdict = gate(old, head)
        assert (found(verdict), len(verdict.unchecked)) == ([], 1)
