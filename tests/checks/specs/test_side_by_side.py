from tests.repo import gate
from tests.shop import CASE, ROWS, SPEC, STEPS, TEST, WHOLE, changed


def test_the_table_shows_step_row_and_check_with_the_gaps():
    files = changed(
        WHOLE, (SPEC, ROWS[2], ""), (TEST, STEPS[2], ""), (TEST, "await expect(cart.total).toHaveText('20');", "")
    )
    [table] = (table for table in gate(CASE, files).tables if table.header[0] == "Case step")
    assert table.title == "CART-7: Redeem a coupon"
    assert table.rows == (
        ("1. Open the cart", "line 15: asserted (Step 1: Open the cart)", f"{TEST}:9"),
        (
            "2. Apply the coupon HALF",
            "line 16: asserted (Step 2: Apply the coupon HALF)",
            f"GAP: no check at {TEST}:11",
        ),
        ("3. Remove the coupon", "GAP: no row", "-"),
    )
