import pytest

from tests.checks.specs.rules.specs import TABLE, lint
from tests.shop import AFS, CASE, CODE, SPEC, TEST, changed, said


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (("- **User set**: a signed-in shopper\n", ""), "missing-section user set"),
        (("a signed-in shopper", "TBD"), "missing-section user set"),
        (("- **User set**: a signed-in shopper", "- Signed in as `${TEST_USER}`"), "missing-section user set?"),
        (("### reuse-existing\n- The coupon HALF.", ""), "missing-section test data"),
        (("### reuse-existing\n", ""), "missing-section test data?"),
        ((TABLE, "To do.\n"), "missing-section Coverage Map"),
        (("**Axis 2**: none.", ""), "missing-section Coverage Map?"),
        (("## Concrete Handles", "## Notes"), "missing-section handles"),
        (("## Known Defects\nNone.", "<!--\n## Known Defects\nNone.\n-->"), "missing-section known defects"),
        (("## Known Defects\nNone.", "```\n## Known Defects\nNone.\n```"), "missing-section known defects"),
        (("Empty the cart.", ""), "missing-section cleanup"),
        (("## Cleanup", "### generate-shared-with-cleanup (removed in teardown)"), "missing-section cleanup"),
        (("## Cleanup\n", "- Cleanup: "), "missing-section cleanup?"),
        (("## Cleanup\n", "- One cart is made. **Cleanup:** "), "missing-section cleanup?"),
    ],
)
def test_each_fault(edit, fault):
    assert lint(edit) == [fault]


@pytest.mark.parametrize(
    "edit",
    [
        ("**User set**: a signed-in shopper", "**User set:**\n  - a signed-in shopper"),
        ("## Known Defects\nNone.", "## Known Issues & Notes\n- **Status:** fixed"),
        ("## Concrete Handles", "## 5. Stable Selectors (verified live)"),
        ("## Concrete Handles", "## Test Flow & Concrete Handles"),
        ("## Cleanup", "### Cleanup steps"),
        ("### reuse-existing", "### Existing (re-use)"),
        ("### reuse-existing\n- The coupon HALF.", "None required."),
        ("## Coverage Map", "## Test Scope (Coverage Map)"),
        ("## Coverage Map", "## Coverage Map — Axis 1"),
        ("\n**Axis 2**: none.", "**Axis 2**: none."),
        ("**Axis 2**: none.", "## Coverage Map — Axis 2\n| Observable | Why |\n|-|-|\n| Console | |"),
    ],
)
def test_each_spelling_is_clean(edit):
    assert lint(edit) == []


def test_an_extension_needs_its_target_and_its_gap():
    wanted = ["missing-section extension target", "missing-section gap assertions"]
    assert lint(("ready-for-automation", "extend-existing")) == wanted
    prose = "## Extension target\n`a.spec.ts`\n\n**The gap (why it is not covered).** The total.\n\n## Cleanup"
    assert lint(("ready-for-automation", "extend-existing"), ("## Cleanup", prose)) == [f"{wanted[1]}?"]


@pytest.mark.parametrize("status", ["blocked", "already-covered"])
def test_a_spec_that_is_not_to_be_implemented_needs_no_sections(status):
    assert lint((AFS[SPEC], f"# Coupon\n\n**Status:** {status}\n")) == []


def test_an_old_fault_is_charged_only_to_the_change_that_implements_the_spec():
    faulty = changed(AFS, (SPEC, "Empty the cart.", ""))
    assert said(CASE | faulty, changed(faulty, (SPEC, "# Redeem", "# Use")), "spec") == []
    assert said(CASE | faulty, {SPEC: None, SPEC.replace("l2_", "l1_"): faulty[SPEC]}, "spec") == []
    assert said(CASE | faulty, CODE, "spec") == ["error missing-section"]
    assert said(CASE | faulty | CODE, changed(CODE, (TEST, "cart.open()", "cart.visit()")), "spec") == []
