"""One file's audit, in each language."""

import textwrap

import pytest

from checks.audit.category import file_category
from checks.audit.file import audit_file
from checks.audit.folder import Folder
from checks.suite.project import Project


@pytest.fixture
def audit(tmp_path):
    def of(path, code):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(textwrap.dedent(code).lstrip("\n"))
        return audit_file(Project(Folder(str(tmp_path))).module(path), list_idle=True)

    return of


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


def flaws(audit, language, statements, folder=""):
    path, shape = SHAPES[language]
    file = audit(path.format(folder), shape.format("\n    ".join(statements)))
    assert file.tests == 1
    return [fault.rule.removeprefix("audit.") for fault in file.faults]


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


@pytest.mark.parametrize("language", STUBS)
def test_checking_a_stub_mocks_the_subject_and_checking_its_user_does_not(audit, language):
    stubbing, check, stub, real = STUBS[language]
    assert flaws(audit, language, [*stubbing, check.format(stub)]) == ["mocked-subject"]
    assert flaws(audit, language, [*stubbing, check.format(real)]) == []


CALLS = {
    "py": ["mail = Mock()", "bill(mail)", "mail.send.assert_called_once_with('ann')"],
    "ts": ["const send = vi.fn();", "bill(send);", "expect(send).toHaveBeenCalledWith('ann');"],
    "java": ["Mail mail = mock(Mail.class);", "bill(mail);", 'verify(mail).send("ann");'],
    "kt": ["val mail = mockk<Mail>()", "bill(mail)", 'verify { mail.send("ann") }'],
    "go": ["mail := new(MockMail)", "Bill(mail)", 'mail.AssertCalled(t, "Send", "ann")'],
    "cs": ["var mail = new Mock<IMail>();", "till.Bill(mail.Object);", 'mail.Verify(m => m.Send("ann"));'],
    "rb": ["mail = double", "expect(mail).to receive(:deliver)", "bill(mail)"],
    "rs": ["let mut mail = MockMail::new();", "mail.expect_send().times(1).return_const(());", "bill(&mail);"],
    "php": [
        "$mail = $this->createMock(Mail::class);",
        "$mail->expects($this->once())->method('send');",
        "bill($mail);",
    ],
}


@pytest.mark.parametrize("language", CALLS)
def test_a_call_alone_is_reported_and_a_call_with_a_result_is_not(audit, language):
    _, check, _, real = STUBS[language]
    assert flaws(audit, language, CALLS[language]) == ["call-only"]
    assert flaws(audit, language, [*CALLS[language], check.format(real)]) == []


BOUNDARIES = {
    "py": "patch('subprocess.run').start()",
    "ts": "global.fetch = vi.fn();",
    "java": "var orders = mock(OrderRepository.class);",
    "kt": "val client = mockk<HttpClient>()",
    "go": "db, _, _ := sqlmock.New()",
    "cs": "var files = new Mock<IFileSystem>();",
    "rb": "allow(File).to receive(:read).and_return('')",
    "rs": "let orders = MockOrderRepository::new();",
    "php": "$pdo = $this->createMock(PDO::class);",
}


@pytest.mark.parametrize("language", BOUNDARIES)
def test_a_boundary_may_be_mocked_in_a_unit_test_only(audit, language):
    _, check, _, real = STUBS[language]
    statements = [BOUNDARIES[language], check.format(real)]
    assert flaws(audit, language, statements, "integration/") == ["mocked-integration"]
    assert flaws(audit, language, statements) == []


@pytest.mark.parametrize(
    ("language", "statements", "expected"),
    [
        ("py", ["with patch('cart.total', return_value=3):", "    assert cart.total() == 3"], ["mocked-subject"]),
        ("py", ["with patch('cart.total'):", "    pass", "assert cart.total() == 3"], []),
        ("py", ["with patch.object(cart, 'total', wraps=cart.total):", "    assert cart.total() == 3"], []),
        ("py", ["mail = Mock()", "bill(mail)", "mail.send.assert_not_called()"], []),
        ("py", ["mail = Mock()", "with pytest.raises(Broke):", "    bill(mail)", "mail.send.assert_called()"], []),
        ("ts", ["vi.mock('../cart');", "load();", "expect(await total()).toBe(3);"], ["mocked-subject"]),
        (
            "ts",
            ["vi.mock('../cart', async (real) => ({ ...(await real()), tax: vi.fn() }));", "expect(total()).toBe(3);"],
            [],
        ),
        ("ts", ["vi.spyOn(cart, 'total');", "expect(cart.total()).toBe(3);"], []),
        (
            "ts",
            ["const row = await parse('a');", "expect(row.id).toBe(1);", "expect(save({ id: 1 })).toBe(true);"],
            ["broken-chain"],
        ),
        (
            "ts",
            ["const row = await parse('a');", "expect(row.id).toBe(1);", "expect(save(row, { id: 2 })).toBe(true);"],
            [],
        ),
        ("ts", ["const first = add({ id: 1 });", "expect(first).toBe(1);", "expect(find({ name: 'a' })).toBe(1);"], []),
        ("py", ["rows = parse('a')", "assert rows == [1]", "assert total([1]) == 1"], ["broken-chain"]),
        (
            "ts",
            ["await page.route('**/api/cart', (r) => r.fulfill({}));", "expect(total()).toBe(3);"],
            ["mocked-integration"],
        ),
        ("ts", ["await page.route('**/api/cart', (r) => r.continue());", "expect(total()).toBe(3);"], []),
        ("ts", ["nock('https://pay.example.com').get('/').reply(200);", "expect(total()).toBe(3);"], []),
        ("ts", ["vi.useFakeTimers();", "vi.spyOn(console, 'log').mockReturnValue();", "expect(total()).toBe(3);"], []),
    ],
)
def test_in_an_integration_test(audit, language, statements, expected):
    assert flaws(audit, language, statements, "integration/") == expected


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


@pytest.mark.parametrize(
    ("title", "mixed"),
    [("integration: disk", True), ("Cart (e2e)", True), ("unit conversion", False), ("file system", False)],
)
def test_a_group_may_be_of_another_category(audit, title, mixed):
    file = audit("cart.test.js", f"it('a', () => {{}});\ndescribe('{title}', () => {{ it('b', () => {{}}); }});")
    assert [(fault.rule, fault.line) for fault in file.faults] == [("audit.mixed-types", 2)] * mixed


def test_verification_lines_and_effectiveness(audit):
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


def test_python_lines_leave_out_decorators_and_docstrings(audit):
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


def test_only_the_tests_of_a_rust_source_file_count(audit):
    code = "fn total() -> u8 {\n    3\n}\n" + SHAPES["rs"][1].format("assert_eq!(total(), 3);")
    assert audit("src/cart.rs", code).verification == 3


@pytest.mark.parametrize(
    ("mocks", "reason"),
    [
        (["./a", "./b", "./c"], None),
        (["./a", "./b", "./c", "./d"], "It has 4 top-level mocks."),
        (["node:child_process"], "It is a unit test that mocks process spawning."),
    ],
)
def test_what_needs_deep_analysis(audit, mocks, reason):
    code = "".join(f"vi.mock('{name}', () => ({{\n  x: vi.fn(),\n}}));\n" for name in mocks) + "it('a', () => {});"
    assert audit("cart.test.ts", code).deep_reason == reason


def test_tests_that_are_skipped_focused_or_check_nothing_are_listed(audit):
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
