import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.specs.parse import parse_spec
from checks.specs.rules.whole_spec import coverage_map, missing_section
from tests.repo import edited, gate

CASE, SPEC = "test-specs/cases/CART-7.md", "test-specs/cart/l2_coupon_CART-7.md"
FILES = {
    CASE: "# CART-7: Redeem a coupon\n\n## Steps\n1. Open the cart.\n",
    SPEC: """# Redeem a coupon
## Metadata
- **TMS ID**: CART-7
- **User set**: a signed-in shopper
- **Status**: ready-for-automation
## Test Data
### reuse-existing
- The coupon HALF.

## Steps
1. Open the cart.
## Coverage Map
| Case element | Expected result | Covered by | Asserted where | Disposition |
|---|---|---|---|---|
| Step 1: Open the cart | The total reads 40 | step 1 | total text | asserted |

**Axis 2**: none.
## Concrete Handles
## Known Defects
None.
## Cleanup
""",
}


@given(st.lists(st.sampled_from([*FILES[SPEC].splitlines(keepends=True), "---\n", "|", "  a:\n", "**", "\n", "> "])))
def test_any_shuffle_of_a_spec_gives_findings_on_its_lines(parts):
    text = "".join(parts)
    spec = parse_spec(SPEC, text)
    for fault in (*missing_section.faults_in(spec), *coverage_map.faults_in(spec)):
        assert 1 <= fault.line <= text.count("\n") + 1


@pytest.mark.parametrize("path", [SPEC, CASE])
def test_text_that_holds_up_a_pattern_is_unchecked_and_no_hang(monkeypatch, path):
    """The pattern for a label's value takes the square of the spaces after it."""
    monkeypatch.setenv("TRUEGREEN_MAX_PARSE_SECONDS", "1")
    files = edited(FILES, (path, "\n## Steps", "\n**Note:**" + " " * 300_000 + "x\n\n## Steps"))
    verdict = gate({CASE: files[CASE]}, {SPEC: files[SPEC]})
    assert any("took more than 1 s" in each.reason for each in verdict.unchecked)
