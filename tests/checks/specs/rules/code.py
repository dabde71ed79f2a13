"""The shop's test in other frameworks, and an extension of its spec."""

from tests.shop import AFS, SPEC, STEPS, TEST

FRAMEWORKS = {
    "cypress/e2e/coupon.cy.js": """
        describe('Coupons', { tags: '@CART-7' }, () => {
          it('Step 1: opens the cart', () => { cy.visit('/cart'); cy.get('@total').should('have.text', '40'); });
          it('Step 2: applies the coupon', () => {
            cy.get('@apply').click();
            cy.get('@total').should('have.text', '20'); // CHECK
          });
          it('Step 3: removes it', () => { cy.get('@remove').click(); cy.get('@notice').should('be.visible'); });
        });
        """,
    "test/specs/coupon.e2e.ts": """
        import { step } from '@wdio/allure-reporter';
        describe('[CART-7] Coupons', () => {
          it('halves the total', async () => {
            await step('Open the cart', async () => { await cart.open(); await expect(cart.total).toHaveText('40'); });
            await step('Apply the coupon', async () => {
              await cart.apply('HALF');
              await expect(cart.total).toHaveText('20'); // CHECK
            });
            await step('Remove the coupon', async () => { await expect(cart.notice).toBeDisplayed(); });
          });
        });
        """,
    "tests/test_coupon.py": """
        import allure
        import pytest
        from playwright.sync_api import expect

        pytestmark = [pytest.mark.tms("CART-7")]

        def test_coupon(cart):
            with allure.step("Step 1 — Open the cart"):
                expect(cart.total).to_have_text("40")
            with allure.step("Step 2 — Apply the coupon"):
                cart.apply("HALF")
                expect(cart.total).to_have_text("20")  # CHECK
            with allure.step("Step 3 — Remove the coupon"):
                expect(cart.notice).to_be_visible()
        """,
    "tests/test_selenium.py": """
        import allure

        @allure.step("Step 2: Apply the coupon")
        def apply(cart):
            cart.button.click()
            assert cart.total.text == "20"  # CHECK

        def test_cart_7_coupon(cart):
            with allure.step("Step 1: Open the cart"):
                assert cart.total.text == "40"
            apply(cart)
            with allure.step("Step 3: Remove the coupon"):
                assert cart.notice.is_displayed()
        """,
    "src/test/java/CouponTest.java": """
        import static org.junit.jupiter.api.Assertions.*;
        import io.qameta.allure.Allure;
        import org.junit.jupiter.api.*;

        @Tag("CART-7")
        class CouponTest {
          @Test
          void halvesTheTotal() {
            Allure.step("Step 1: Open the cart", () -> { assertEquals("40", cart.total().getText()); });
            Allure.step("Step 2: Apply the coupon");
            cart.apply("HALF");
            assertEquals("20", cart.total().getText()); // CHECK
            Allure.step("Step 3: Remove the coupon", () -> assertTrue(cart.notice().isDisplayed()));
          }
        }
        """,
}
EXTEND = "test-specs/cart/lextend_empty_CART-8.md"
EXTENSION = {
    EXTEND: AFS[SPEC][: AFS[SPEC].index("| Step 2")]
    .replace("CART-7", "CART-8")
    .replace("ready-for-automation", "extend-existing")
    + AFS[SPEC][AFS[SPEC].index("\n**Axis 2") :]
    + "\n## Extension target\n`coupon.spec.ts`\n\n## Gap assertions\n- The total.\n"
}
NEW = "  test('an old cart keeps its total%s', async ({ cart }) => {\n" + STEPS[0] + "  });\n"
END = "  });\n});\n"
TAG = (TEST, "@CART-7'", "@CART-7 @CART-8'")
APPEND = (TEST, END, "  });\n" + NEW % "" + "});\n")
