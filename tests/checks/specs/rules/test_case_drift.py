import pytest

from checks.core.pull import Pull
from tests.repo import gate
from tests.shop import AFS, CASE, ROWS, SPEC, changed, said

SOURCE = "test-specs/cases/CART-7.md"
DROPPED = changed(AFS, (SPEC, ROWS[1], ""))
RENUMBERED = changed(DROPPED, (SPEC, "Step 3:", "Step 2:"))
UNNUMBERED = [(SPEC, f"Step {n}: ", "") for n in (1, 3)]


@pytest.mark.parametrize("spec", [DROPPED, RENUMBERED, changed(DROPPED, *UNNUMBERED)])
def test_the_step_that_was_dropped_is_the_one_named(spec):
    [finding] = gate(CASE, spec).findings
    assert (finding.rule, finding.blocks) == ("spec.case-drift", True)
    assert finding.message.startswith('Step 2 of CART-7, "Apply the coupon HALF"')


@pytest.mark.parametrize(
    "spec",
    [
        AFS,
        changed(AFS, (SPEC, "Step 3: Remove the coupon", "Step 7: Remove it")),
        changed(AFS, (SPEC, "Step 2: Apply the coupon HALF", "Enter and apply a coupon"), *UNNUMBERED),
        changed(DROPPED, (SPEC, "Step 1: Open the cart", "Steps 1–2: Open the cart, then redeem")),
        changed(DROPPED, (SPEC, "Step 1: Open the cart", "Open the cart and apply the coupon HALF")),
        changed(DROPPED, (SPEC, "## Cleanup", "CLARIFICATION: step 2 is stale.\n\n## Cleanup")),
        changed(DROPPED, (SPEC, "## Cleanup", "## Clarifications\n- “Apply the coupon HALF” is stale.\n\n## Cleanup")),
        changed(AFS, (SPEC, "halved total | asserted", "— | blocked (no coupon on staging)")),
    ],
)
def test_every_step_is_accounted_for(spec):
    assert said(CASE, spec, "spec") == []


def test_a_clarification_in_the_description_clears_only_its_step():
    assert said(CASE, DROPPED, "spec", "CLARIFICATION CART-90: step 2 is stale.") == []
    assert said(CASE, DROPPED, "spec", "CLARIFICATION CART-90: step 3 is stale.") == ["error case-drift"]
    assert said(CASE, DROPPED, "spec", pull=Pull(None)) == ["warning case-drift"]


def test_the_case_cannot_be_edited_to_fit():
    fitted = changed(CASE, (SOURCE, "| 2 | Apply the coupon HALF | The total reads 20 |\n", ""))
    assert said(CASE, fitted | RENUMBERED, "spec") == ["error case-drift"]


def test_drift_that_the_base_had_is_not_this_changes():
    assert said(CASE | DROPPED, changed(DROPPED, (SPEC, "# Redeem", "# Use")), "spec") == []


@pytest.mark.parametrize(
    ("case", "spec"),
    [
        (changed(CASE, (SOURCE, "signed in.", "signed in.\n- Shipping must never be discounted.")), AFS),
        (changed(CASE, (SOURCE, "a coupon\n", "a coupon\nThe discount must survive a reload.\n")), AFS),
        (CASE, changed(AFS, (SPEC, "reads 20", "reads 25"))),
        (CASE, changed(AFS, (SPEC, "Apply the coupon HALF | The total reads 20", "Sign out | A form shows"))),
        (CASE, changed(AFS, (SPEC, "Step 2: Apply the coupon HALF | The total reads 20", "Redeem | Half price"))),
    ],
)
def test_what_is_only_suggestive_warns(case, spec):
    assert said(case, spec, "spec") == ["warning case-drift"]
