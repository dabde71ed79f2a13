"""One file's category, figures and idle tests."""

import tempfile
import textwrap
from pathlib import Path

import pytest

from checks.audit.category import file_category
from checks.audit.family import FAMILY
from checks.audit.file import audit_file
from checks.audit.folder import Folder
from checks.suite.project import Project


def audit(path, code):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, path).write_text(textwrap.dedent(code).lstrip("\n"))
        return audit_file(Project(Folder(folder)).module(path), FAMILY.rules, list_idle=True)


@pytest.mark.parametrize(
    ("path", "category"),
    [
        ("src/cart.test.ts", "unit"),
        ("src/cart.integration.test.ts", "integration"),
        ("tests/test_cart_integration.py", "integration"),
        ("src/test/java/CartIT.java", "integration"),
        ("Shop.IntegrationTests/CartTests.cs", "integration"),
        ("tests/wire.rs", "integration"),
        ("tests/integration/cart.e2e.ts", "e2e"),
        ("cypress/integration/cart.cy.js", "e2e"),
        ("e2e/unit/cart.test.ts", "unit"),
        ("tests/integrations/test_slack.py", "unit"),
    ],
)
def test_the_name_decides_the_category(path, category):
    assert file_category(path)[0] == category


def test_verification_lines_and_effectiveness():
    file = audit(
        "cart.test.ts",
        """
        import {
          bill,
        } from './cart';

        /* Billing,
           in short. */
        describe('cart', () => {
          beforeEach(() => {
            reset(); // counts
          });
          // does not count
          it('sends', () => {
            const send = vi.fn();
            bill(send);
            expect(send).toHaveBeenCalled();
          });
        });
        """,
    )
    assert (file.total_lines, file.verification, file.affected) == (17, 7, 1)
    assert file.effectiveness == pytest.approx(6 / 7)
    assert file.indicators == ("const send = vi.fn();",)


def test_python_lines_leave_out_decorators_and_docstrings():
    code = '''
        """Carts."""
        import pytest

        @pytest.fixture
        def cart():
            return []

        class TestCart:
            @pytest.mark.slow
            def test_empty(
                self, cart
            ):
                """It starts empty."""
                assert not cart
        '''
    assert audit("test_cart.py", code).verification == 2


def test_only_the_tests_of_a_rust_source_file_count():
    code = "fn total() -> u8 {\n    3\n}\n"
    code += "#[cfg(test)]\nmod tests {\n#[test]\nfn total() {\n    assert_eq!(total(), 3);\n}\n}\n"
    assert audit("src/cart.rs", code).verification == 3


@pytest.mark.parametrize(
    ("mocks", "reason"),
    [
        (["./a", "./b", "./c"], None),
        (["./a", "./b", "./c", "./d"], "It has 4 top-level mocks."),
        (["node:child_process"], "It is a unit test that mocks process spawning."),
    ],
)
def test_what_needs_deep_analysis(mocks, reason):
    code = "".join(f"vi.mock('{name}', () => ({{\n  x: vi.fn(),\n}}));\n" for name in mocks) + "it('a', () => {});"
    assert audit("cart.test.ts", code).deep_reason == reason


def test_tests_that_are_skipped_focused_or_check_nothing_are_listed():
    code = """
        it.skip('a', () => { expect(f()).toBe(1); });
        it.only('b', () => { expect(f()).toBe(1); });
        it('c', () => { f(); });
        it('d', () => { expect(1).toBe(1); });
        it.skipIf(process.platform === 'win32')('e', () => { expect(f()).toBe(1); });
        it('f', () => { type Same = Expect<Equal<A, B>>; });
        """
    idle = [(test.title, test.why) for test in audit("cart.test.ts", code).idle]
    assert idle == [("a", "skipped"), ("b", "focused"), ("c", "checks nothing"), ("d", "checks nothing")]


def test_a_skip_inside_a_test_or_its_hook_is_listed():
    code = """
        test('a', async ({ page }) => { test.skip(!(await page.isVisible('#a')), 'absent'); expect(f()).toBe(1); });
        test('b', async () => { test.skip(); expect(f()).toBe(1); });
        test.describe('c', () => {
          test.beforeEach(() => { test.skip(); });
          test('d', () => { expect(f()).toBe(1); });
        });
        """
    idle = [(test.title, test.why) for test in audit("cart.spec.ts", code).idle]
    assert idle == [("a", "may skip itself"), ("b", "skipped"), ("c > d", "skipped")]


@pytest.mark.parametrize(
    ("code", "effectiveness"),
    [
        (
            "describe('a', () => {\n  beforeEach(reset);\n  it.skip('b', () => {\n    expect(f()).toBe(1);\n  });\n});",
            0,
        ),
        ("it('a', () => {});\nit.todo('b');", 0),
        ("it('a', () => {\n  f();\n});\nit('b', () => {\n  expect(f()).toBe(1);\n});", 0.5),
        ("it('a', () => {\n  expect(f()).toBe(1);\n});", 1),
    ],
)
def test_a_test_that_is_skipped_or_checks_nothing_is_not_effective(code, effectiveness):
    assert audit("cart.test.ts", code).effectiveness == effectiveness


@pytest.mark.parametrize(
    ("path", "text", "category"),
    [
        ("tests/cart.spec.ts", "import { test } from '@playwright/test';", "e2e"),
        ("tests/cart.spec.ts", "import { test } from './fixtures';\ntest('a', async ({ cart, page }) => {});", "e2e"),
        ("tests/test_cart.py", "def test_a(page):\n    cart = CartPage(page)", "e2e"),
        ("src/test/java/CartTest.java", "import org.openqa.selenium.By;", "e2e"),
        ("tests/unit/cart.spec.ts", "import { test } from '@playwright/test';", "unit"),
        ("tests/test_cart.py", "# We once used Selenium here.\ndef test_a(page):\n    assert page.number == 1", "unit"),
    ],
)
def test_where_the_name_says_nothing_a_file_that_drives_a_browser_is_e2e(path, text, category):
    assert file_category(path, text)[0] == category
