from tests.shop import CASE, CODE, changed, said


def test_a_repeated_test_id_or_page_object():
    page, other = "pages/cart.page.ts", "tests/pages/basket.page.ts"
    renamed = changed({other: CODE[page]}, (other, "CartPage", "BasketPage"))
    assert said(CASE | CODE, renamed, "hygiene") == ["warning duplicate-handle"] * 2
    assert said(CASE | CODE, renamed | {page: None}, "hygiene") == []
    assert said(CASE | CODE, {other: "export class CartPage {}\n"}, "hygiene") == ["warning duplicate-handle"]
    assert said(CASE | {"src/cart.tsx": '<b data-testid="cart-total" />'}, CODE, "hygiene") == []
