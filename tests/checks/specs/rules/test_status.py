import pytest

from tests.checks.specs.rules.specs import lint
from tests.repo import found, gate
from tests.shop import AFS, CASE, CODE, SPEC, TEST, WHOLE, changed, said

METADATA = AFS[SPEC][: AFS[SPEC].index("## Test Data")]


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (("ready-for-automation", "nearly ready-for-automation"), "status status"),
        (("- **Status**: ready-for-automation\n", ""), "status status"),
        (("ready-for-automation", "defect-found"), "status defect?"),
    ],
)
def test_each_fault(edit, fault):
    assert lint(edit) == [fault]


@pytest.mark.parametrize(
    "edit",
    [
        ("ready-for-automation", "**ready-for-automation**. It was blocked,\n  and is not already-covered."),
        ("ready-for-automation", "✅ `Ready for automation`"),
        (METADATA, "---\ncase_id: CART-7\ntitle: Cart: coupon\nstatus: ready-for-automation\nuser_set: shopper\n---\n"),
        (METADATA, "# Coupon\n**Priority:** 2 · **Status:** ready-for-automation\n\n## User set\nA shopper.\n"),
        (METADATA, "# Coupon\n**User set:** a shopper\n## Status\n**ready-for-automation** — all steps ran.\n"),
        (METADATA, "# Coupon\n| Field | Value |\n|-|-|\n| User set | shopper |\n| Status | ready-for-automation |\n\n"),
    ],
)
def test_each_spelling_is_clean(edit):
    assert lint(edit) == []


@pytest.mark.parametrize("status", ["blocked", "already-covered", "un-automatable", "out-of-scope-by-author"])
def test_a_status_that_forbids_a_test(status):
    files = changed(WHOLE, (SPEC, "ready-for-automation", status))
    assert said(CASE, files, "spec") == ["error status"]
    assert said(CASE, {SPEC: files[SPEC]}, "spec") == []


def test_a_covered_case_may_lend_its_tag_to_the_covering_test():
    covered = {"test-specs/cart/lcovered_half_CART-8.md": "# Half\n\n**Status:** already-covered\n"}
    assert said(CASE | WHOLE, covered | changed(CODE, (TEST, "@CART-7", "@CART-7 @CART-8")), "spec") == []


def test_a_defect_needs_its_ticket_and_its_handling():
    files = changed(WHOLE, (SPEC, "ready-for-automation", "defect-found"))
    told = ["CART-7 shows a wrong notice.", "BUG-3: a wrong notice.", "BUG-3: a wrong notice. Assert it softly."]
    verdicts = [said(CASE, changed(files, (SPEC, "Defects\nNone.", f"Defects\n{text}")), "spec") for text in told]
    assert verdicts == [["error status"], ["error status"], []]


def test_a_spec_that_the_change_makes_unreadable_has_no_known_status():
    hidden = AFS[SPEC] + "\n" + "- " * 200 + "a\n"
    assert found(gate(AFS, {SPEC: hidden})) == found(gate({}, {SPEC: hidden})) == ["error spec.status"]
    for base, head in (({SPEC: hidden}, {SPEC: hidden + "More.\n"}), ({}, {"test-specs/README.md": hidden})):
        verdict = gate(base, head)
        assert (found(verdict), len(verdict.unchecked)) == ([], 1)
