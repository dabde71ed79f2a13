import pytest

from tests.shop import AFS, CASE, CODE, SPEC, TEST, changed, said

PAGE = "pages/cart.page.ts"


@pytest.mark.parametrize(
    ("handle", "drifts"),
    [
        ("getByTestId('toast')", True),
        ("getByTestId('coupon')", True),
        ("getByRole('alert', { name: 'Gone' })", True),
        ("locator('[data-testid=\"coupon-notice\"]')", False),
        ("getByTestId('coupon-row-HALF')", False),
        ("getByTestId(`coupon-row-${code}`)", False),
    ],
)
def test_a_handle_that_the_untouched_spec_does_not_list(handle, drifts):
    base = CASE | changed(AFS, (SPEC, "coupon ", "voucher "), (SPEC, "coupon\n", "voucher\n"))
    code = changed(CODE, (PAGE, "getByTestId('coupon-notice')", handle))
    assert said(base, code, "spec") == ["warning handle-drift"] * drifts
    assert said(base, code | AFS, "spec") == []


def test_a_handle_that_a_new_test_takes_from_an_old_page_object():
    base = CASE | AFS | changed({PAGE: CODE[PAGE]}, (PAGE, "coupon-notice", "toast"))
    test = {TEST: CODE[TEST]}
    assert said(base, test, "spec") == ["warning handle-drift"]
    assert said(base, changed(test, (TEST, "cart.notice", "cart.total")), "spec") == []
    assert said(changed(base, (SPEC, "`coupon-notice`", "`CartPage.notice`")), test, "spec") == []
    assert said(base | test, changed(test, (TEST, "'Removed'", "'Gone'")), "spec") == []
