"""The rules that hold a test beside its spec."""

import pytest

from checks.documents.spec.extension import covering_specs
from checks.pull import Pull
from tests.repo import changing, gate
from tests.shop import AFS, CASE, CODE, SPEC, STEPS, TEST, WHOLE, changed, said

CHECK = "      await expect(cart.total).toHaveText('20');\n"
PAGE = "pages/cart.page.ts"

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


@pytest.mark.parametrize("path", FRAMEWORKS)
def test_a_bare_step_in_each_framework(path):
    text = FRAMEWORKS[path]
    verdict = gate(CASE | AFS, {path: text})
    line = next(number for number, line in enumerate(text.split("\n")) if "CHECK" in line)
    assert [f.rule for f in verdict.findings if f.family == "spec"] == []
    assert next(table for table in verdict.tables if table.title.startswith("CART-7")).rows[1][2] == f"{path}:{line}"
    bare = "\n".join(line for line in text.split("\n") if "CHECK" not in line)
    assert said(CASE | AFS, {path: bare}, "spec") == ["error unasserted-step"]


@pytest.mark.parametrize(
    "edits",
    [
        [(TEST, CHECK, "      await cart.applyAndSee('HALF');\n")],
        [(TEST, f"{CHECK}    }});\n", f"    }});\n{CHECK}")],
        [(TEST, CHECK, f"    }});\n    await test.step('See it', async () => {{\n{CHECK}")],
        [(TEST, CHECK, ""), (SPEC, "halved total |", "step 3, by its notice |")],
        [
            (TEST, CHECK, ""),
            (SPEC, "halved total | asserted", "— | asserted (checked in step 3)"),
            (SPEC, "| — |", "| none of its own |"),
        ],
        [(TEST, CHECK, ""), (SPEC, "halved total | asserted", "— | blocked (no coupon on staging)")],
        [(TEST, STEPS[0], ""), (TEST, "  test('a", f"  test.beforeEach(async () => {{\n{STEPS[0]}}});\n  test('a")],
        [(TEST, "Step 3", "Step 4"), (TEST, "Step 2", "Step 3"), (TEST, "Step 1", "Step 2")],
    ],
)
def test_these_steps_are_checked_or_need_not_be(edits):
    assert said(CASE, changed(WHOLE, *edits), "spec") == []


@pytest.mark.parametrize(
    ("edits", "severity"),
    [
        ([(TEST, CHECK, "")], "error"),
        ([(TEST, CHECK, "      expect(true).toBe(true);\n")], "error"),
        ([(TEST, CHECK, f"      try {{\n{CHECK}}} catch {{}}\n")], "error"),
        ([(TEST, STEPS[2], "")], "error"),
        ([(TEST, STEPS[1], ""), (TEST, "Step 3", "Step 2")], "error"),
        ([(TEST, CHECK, "      await cart.total.waitFor();\n")], "warning"),
        ([(TEST, "".join(STEPS), f"    await cart.apply('HALF');\n{CHECK}")], "warning"),
        ([(TEST, "".join(STEPS), f"// Step 1\n{CHECK}// Step 2\nawait cart.apply();\n// Step 3\n{CHECK}")], "warning"),
    ],
)
def test_these_are_not(edits, severity):
    assert said(CASE, changed(WHOLE, *edits), "spec") == [f"{severity} unasserted-step"]


def test_a_check_in_a_page_object_that_a_fixture_gives():
    path = "tests/test_coupon.py"
    files = changed({path: FRAMEWORKS[path]}, (path, 'expect(cart.total).to_have_text("20")', "cart.see_total(20)"))
    files["tests/conftest.py"] = """
        import pytest
        from pages.cart_page import CartPage

        @pytest.fixture
        def cart(page):
            return CartPage(page)
        """
    files["pages/cart_page.py"] = """
        from playwright.sync_api import expect

        class CartPage:
            def see_total(self, amount):
                expect(self.total).to_have_text(str(amount))
        """
    assert said(CASE | AFS, files, "spec") == []
    bare = changed(files, ("pages/cart_page.py", "expect(self.total).to_have_text", "self.total.fill"))
    assert said(CASE | AFS, bare, "spec") == ["error unasserted-step"]


def test_a_check_in_a_cypress_command_or_a_java_page_object():
    path = "cypress/e2e/coupon.cy.js"
    files = changed({path: FRAMEWORKS[path]}, (path, "cy.get('@total').should('have.text', '20')", "cy.totalIs('20')"))
    command = "Cypress.Commands.add('totalIs', (text) => { cy.get('@total').should('have.text', text); });"
    assert said(CASE | AFS, files | {"cypress/support/commands.js": command}, "spec") == []
    path = "src/test/java/CouponTest.java"
    edits = [(path, 'assertEquals("20", cart.total().getText())', 'cart.showsTotal("20")')]
    files = changed({path: FRAMEWORKS[path]}, *edits, (path, "  @Test", "  CartPage cart;\n  @Test"))
    page = "class CartPage { void showsTotal(String text) { Assertions.assertEquals(text, total.getText()); } }"
    assert said(CASE | AFS, files | {"src/test/java/CartPage.java": page}, "spec") == []


def test_a_step_that_was_already_bare_is_not_this_changes():
    bare = changed(WHOLE, (TEST, CHECK, ""))
    assert said(CASE | bare, changed(bare, (TEST, "cart.open()", "cart.visit()")), "spec") == []
    assert said(CASE | WHOLE, bare, "spec") == ["error unasserted-step"]


def test_a_family_spec_is_found_by_its_second_id():
    family = changed(AFS, (SPEC, "**TMS ID**: CART-7", "**TMS IDs**: CART-7, CART-8 — unlike CART-9"))
    bare = changed(CODE, (TEST, CHECK, ""))
    assert said(CASE | family, changed(bare, (TEST, "CART-7", "CART-8")), "spec") == ["error unasserted-step"]
    assert said(CASE | family, changed(bare, (TEST, "CART-7", "CART-9")), "spec") == ["notice no-source"]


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


@pytest.mark.parametrize(
    ("call", "severity"),
    [("verifyTotal(page, '20')", "warning"), ("verifyNothing(page)", "error"), ("expect(cart.total)", "error")],
)
def test_a_check_whose_code_is_out_of_sight_only_warns(call, severity):
    names = "import { verifyTotal } from '@shop/qa';\nfunction verifyNothing(page) { page.reload(); }\ntest.describe("
    code = changed(CODE, (TEST, CHECK, f"      await {call};\n"), (TEST, "test.describe(", names))
    assert said(CASE | AFS, code, "spec") == [f"{severity} unasserted-step"]


@pytest.mark.parametrize(
    ("ending", "counts"),
    [
        ("assert not failures", True),
        ("if failures:\n        pytest.fail(str(failures))", True),
        ("print(failures)", False),
    ],
)
def test_a_failure_that_is_collected_counts_when_the_test_fails_on_it(ending, counts):
    path = "tests/test_coupon.py"
    code = changed(
        {path: FRAMEWORKS[path]},
        (path, "(cart):\n", "(cart):\n    failures = []\n"),
        (path, 'expect(cart.total).to_have_text("20")', 'if cart.sum() != 20:\n            failures.append("total")'),
        (path, "to_be_visible()\n", f"to_be_visible()\n    {ending}\n"),
    )
    assert said(CASE | AFS, code, "spec") == ["error unasserted-step"] * (not counts)


@pytest.mark.parametrize(("last", "severity"), [("", "warning"), ("3. Remove the coupon\n", "error")])
def test_a_row_numbered_past_the_steps_of_its_spec_is_not_surely_absent(last, severity):
    steps = f"## Test Steps\n1. Open the cart\n2. Apply the coupon HALF\n{last}\n## Coverage Map"
    spec = changed(AFS, (SPEC, "| step 3 |", "| by the button |"), (SPEC, "## Coverage Map", steps))
    assert said(CASE | spec, changed(CODE, (TEST, STEPS[2], "")), "spec") == [f"{severity} unasserted-step"]


def test_only_new_tests_with_neither_case_nor_spec_have_no_source():
    untagged = changed(CODE, (TEST, " @CART-7", ""))
    assert said(CASE, untagged, "spec") == ["notice no-source"]
    assert said(CASE | untagged, {TEST: None, "tests/moved.spec.ts": untagged[TEST]}, "spec") == []
    assert said({"README.md": ""}, untagged, "spec") == []
    verdict = gate(CASE, CODE)
    assert not verdict.findings
    assert "no spec for CART-7" in verdict.unchecked[0].reason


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


@pytest.mark.parametrize(
    ("edits", "broken"),
    [
        ([TAG, APPEND], None),
        ([(TEST, "@CART-7',", "@CART-7', { tag: ['@CART-8'] },"), APPEND], None),
        ([TAG, (TEST, END, f"  }});\n  test.describe('Old', () => {{\n{NEW % ''}}});\n}});\n")], None),
        ([APPEND], 'does not add its tag to the group "Coupons"'),
        ([(TEST, END, "  });\n" + NEW % " @CART-8" + "});\n")], "does not add its tag"),
        ([(TEST, "@CART-7", "@CART-8"), APPEND], "replaces the covering group's tag"),
        ([TAG, (TEST, END, f"{END}test.describe('Old @CART-8', () => {{\n{NEW % ''}}});\n")], "group of its own"),
        ([(TEST, END, END + NEW % " @CART-8")], "group of its own"),
    ],
)
def test_an_extension_keeps_the_tag_chain(edits, broken):
    findings = [f for f in gate(CASE | WHOLE, EXTENSION | changed(CODE, *edits)).findings if f.family == "spec"]
    assert [(f.rule, f.blocks, broken in f.message) for f in findings] == [("spec.tag-chain", True, True)] * bool(
        broken
    )


def test_an_extension_in_a_new_file():
    new = {"tests/old.spec.ts": "import { test, expect } from '@playwright/test';\n" + NEW % " @CART-8"}
    assert said(CASE | WHOLE, EXTENSION | new, "spec") == ["error tag-chain"]


def test_an_extensions_own_step_is_judged_and_not_the_covering_tests():
    bare = (TEST, END, APPEND[2].replace("await expect(cart.total).toHaveText('40');", ""))
    assert said(CASE | WHOLE, EXTENSION | changed(CODE, TAG, bare), "spec") == ["error unasserted-step"]


@pytest.mark.parametrize(
    ("path", "tag", "old", "new"),
    [
        (
            "tests/test_coupon.py",
            ('"CART-7")', '"CART-7"), pytest.mark.tms("CART-8")'),
            "def test_coupon",
            "def test_old(cart):\n    assert cart.total == 40\n\ndef test_coupon",
        ),
        (
            "src/test/java/CouponTest.java",
            ("class ", '@Tag("CART-8")\nclass '),
            "  @Test",
            "  @Test void old() { assertEquals(40, cart.total()); }\n  @Test",
        ),
    ],
)
def test_the_chain_of_markers_and_annotations(path, tag, old, new):
    covering = {path: FRAMEWORKS[path]}
    extension = changed(EXTENSION, (EXTEND, "coupon.spec.ts", path))
    untagged = changed(covering, (path, old, new))
    assert said(CASE | AFS | covering, extension | untagged, "spec") == ["error tag-chain"]
    assert said(CASE | AFS | covering, extension | changed(untagged, (path, *tag)), "spec") == []


def test_a_suite_that_tags_single_tests_needs_no_group_tag():
    base = CASE | changed(WHOLE, (TEST, "Coupons @CART-7", "Coupons"), (TEST, "the total'", "the total @CART-7'"))
    code = changed(base, (TEST, END, "  });\n" + NEW % " @CART-8" + "});\n"))
    assert said(base, EXTENSION | code, "spec") == []


def test_the_covering_spec_is_protected_only_while_it_is_being_extended():
    extended = changed(CODE, TAG, APPEND)
    by_id = changed(EXTENSION, (EXTEND, "`coupon.spec.ts`", "The test of CART-7"))
    for base, head, pull, covering in (
        (WHOLE, EXTENSION | extended, None, {TEST: EXTEND}),
        (WHOLE, by_id | extended, None, {TEST: EXTEND}),
        (WHOLE | EXTENSION, extended, None, {TEST: EXTEND}),
        (WHOLE | EXTENSION, changed(CODE, APPEND), Pull("", branch="tests/cart-8"), {TEST: EXTEND}),
        (WHOLE | EXTENSION, changed(CODE, APPEND), None, {}),
        (AFS | EXTENSION | extended, changed(extended, (TEST, "cart.open()", "cart.visit()")), Pull("", "CART-8"), {}),
    ):
        with changing(CASE | base, head, pull=pull) as change:
            assert covering_specs(change) == covering
