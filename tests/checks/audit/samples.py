"""Small test files to audit, in each language."""

import tempfile
import textwrap
from pathlib import Path

from checks.audit.family import FAMILY
from checks.audit.file import audit_file
from checks.audit.folder import Folder
from checks.suite.project import Project

# Each language's file around the statements of one test.
SHAPES = {
    "py": ("tests/{}test_cart.py", "import cart\nfrom unittest.mock import *\ndef test_total():\n    {}\n"),
    "ts": ("tests/{}cart.test.ts", "import {{ total }} from '../cart';\nit('totals', async () => {{\n    {}\n}});\n"),
    "java": ("src/test/java/{}CartTest.java", "class CartTest {{\n@Test void total() {{\n    {}\n}}\n}}\n"),
    "kt": ("src/test/kotlin/{}CartTest.kt", "class CartTest {{\n@Test\nfun total() {{\n    {}\n}}\n}}\n"),
    "go": ("{}cart_test.go", "package cart\nfunc TestTotal(t *testing.T) {{\n    {}\n}}\n"),
    "cs": ("Tests/{}CartTests.cs", "public class CartTests {{\n[Fact] public void Total() {{\n    {}\n}}\n}}\n"),
    "rb": ("spec/{}cart_spec.rb", "describe Cart do\nit 'totals' do\n    {}\nend\nend\n"),
    "rs": ("src/{}cart.rs", "#[cfg(test)]\nmod tests {{\n#[test]\nfn total() {{\n    {}\n}}\n}}\n"),
    "php": (
        "tests/{}CartTest.php",
        "<?php\nclass CartTest extends TestCase {{\nfunction testTotal() {{\n    {}\n}}\n}}\n",
    ),
}


# How each language stubs `cart.total`, checks that a call gives 3, and calls something real that uses the stub.
STUBS = {
    "py": (["cart.total = Mock(return_value=3)"], "assert {} == 3", "cart.total()", "bill(cart)"),
    "ts": (["vi.spyOn(cart, 'total').mockReturnValue(3);"], "expect({}).toBe(3);", "cart.total()", "bill(cart)"),
    "java": (["when(cart.total()).thenReturn(3);"], "assertEquals(3, {});", "cart.total()", "bill(cart)"),
    "kt": (["every { cart.total() } returns 3"], "assertEquals(3, {})", "cart.total()", "bill(cart)"),
    "go": (
        ["cart := new(MockCart)", 'cart.On("Total").Return(3)'],
        "assert.Equal(t, 3, {})",
        "cart.Total()",
        "Bill(cart)",
    ),
    "cs": (
        ["var cart = new Mock<ICart>();", "cart.Setup(c => c.Total()).Returns(3);"],
        "Assert.Equal(3, {});",
        "cart.Object.Total()",
        "till.Bill(cart.Object)",
    ),
    "rb": (["allow(cart).to receive(:total).and_return(3)"], "expect({}).to eq(3)", "cart.total", "bill(cart)"),
    "rs": (
        ["let mut cart = MockCart::new();", "cart.expect_total().returning(|| 3);"],
        "assert_eq!({}, 3);",
        "cart.total()",
        "bill(&cart)",
    ),
    "php": (
        ["$cart = $this->createMock(Cart::class);", "$cart->method('total')->willReturn(3);"],
        "$this->assertSame(3, {});",
        "$cart->total()",
        "bill($cart)",
    ),
}


def audit(path, code):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, path).write_text(textwrap.dedent(code).lstrip("\n"))
        return audit_file(Project(Folder(folder)).module(path), FAMILY.rules, list_idle=True)


def flaws(language, statements, folder=""):
    """The audit rules that a test of these statements breaks."""
    path, shape = SHAPES[language]
    file = audit(path.format(folder), shape.format("\n    ".join(statements)))
    assert file.tests == 1
    return [fault.rule.removeprefix("audit.") for fault in file.faults]
