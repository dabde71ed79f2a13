import pytest

from tests.checks.specs.rules.code import APPEND, END, EXTENSION, FRAMEWORKS, TAG
from tests.repo import gate
from tests.shop import AFS, CASE, CODE, SPEC, STEPS, TEST, WHOLE, changed, said

CHECK = "      await expect(cart.total).toHaveText('20');\n"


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


def test_an_extensions_own_step_is_judged_and_not_the_covering_tests():
    bare = (TEST, END, APPEND[2].replace("await expect(cart.total).toHaveText('40');", ""))
    assert said(CASE | WHOLE, EXTENSION | changed(CODE, TAG, bare), "spec") == ["error unasserted-step"]


def test_one_old_bare_step_excuses_no_second_of_the_same_words():
    twice = changed(WHOLE, (SPEC, "Step 3: Remove the coupon", "Step 3: Apply the coupon HALF"))
    twice = changed(twice, (TEST, "Step 3: Remove the coupon", "Step 3: Apply the coupon HALF"), (TEST, CHECK, ""))
    both = changed(twice, (TEST, "await expect(cart.notice).toHaveText('Removed');", ""))
    assert said(CASE | twice, both, "spec") == ["error unasserted-step"]
