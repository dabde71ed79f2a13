from pathlib import Path

import pytest

from tests.examples import cases_of, verdict_on
from tests.repo import gate

TEST = "tests/coupon.spec.ts"
BASE = {
    ".github/truegreen.yml": "preset: pipeline\nreport: {required: never, gate: off}\n",
    "test-specs/cases/CART-7.md": """
        # CART-7: Redeem a coupon
        ## Steps
        1. Open the cart
        2. Apply the coupon HALF
        3. Remove the coupon
        """,
}
SPEC = {
    "test-specs/cart/l2_coupon_CART-7.md": """
        **Status**: ready-for-automation
        ## Coverage Map
        | Case element | Expected result | Covered by | Asserted where | Disposition |
        |---|---|---|---|---|
        | Step 1: Open the cart | The total reads 40 | step 1 | total text | asserted |
        | Step 2: Apply the coupon HALF | The total reads 20 | step 2 | halved total | asserted |
        """
}
CODE = {
    TEST: """
        test('a coupon halves the total @CART-7', async ({ cart }) => {
          await test.step('Step 1: Open the cart', async () => {
            await expect(cart.total).toHaveText('40');
          });
          await test.step('Step 2: Apply the coupon HALF', async () => {
            await cart.apply('HALF');
          });
        });
        """
}
FRAMEWORKS = cases_of((Path(__file__).parent / "rules/test_unasserted_step_frameworks.md").read_text("utf-8"))


def rows_of(verdict):
    [table] = (table for table in verdict.tables if table.header[0] == "Case step")
    return table.title, table.rows


def test_the_table_shows_step_row_and_check_with_the_gaps():
    title, rows = rows_of(gate(BASE, SPEC | CODE))
    assert title == "CART-7: Redeem a coupon"
    assert rows == (
        ("1. Open the cart", "line 5: asserted (Step 1: Open the cart)", f"{TEST}:3"),
        ("2. Apply the coupon HALF", "line 6: asserted (Step 2: Apply the coupon HALF)", f"GAP: no check at {TEST}:5"),
        ("3. Remove the coupon", "GAP: no row", "-"),
    )


@pytest.mark.parametrize("case", [case for case in FRAMEWORKS if not case.expected], ids=lambda case: case.name)
def test_it_gives_the_line_of_the_check_in_each_framework(case):
    code = case.blocks[-1]
    line = code.text.partition("CHECK")[0].count("\n") + 1
    _, (_, (*_, checked_at), _) = rows_of(verdict_on(case.blocks))
    assert checked_at == f"{code.path}:{line}"


def test_a_case_with_a_test_and_no_spec_is_unchecked():
    verdict = gate(BASE, CODE)
    assert not verdict.findings
    assert "no spec for CART-7" in verdict.unchecked[0].reason
