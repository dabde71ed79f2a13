import pytest

from tests.repo import found, gate


@pytest.mark.parametrize(
    ("path", "base", "fields", "is_plan"),
    [
        ("docs/release.md", {}, True, False),
        ("docs/plans/release.md", {}, False, False),
        ("docs/plans/release.md", {}, True, True),
        ("roadmap/a.md", {".github/truegreen.yml": "paths:\n  plans: [roadmap/]\n"}, False, True),
        ("web/.claude/specs/1/plans/deep/a.md", {}, False, True),
    ],
)
def test_which_files_are_plans(path, base, fields, is_plan):
    text = "## Phase 1: Testing\n- [ ] Manually install it\n" + "- skip_allowed: false\n" * fields
    assert ("error plan.interactive" in found(gate(base, {path: text}))) == is_plan
