import pytest

from tests.repo import edited, found, gate

NAMES = ("One", "Two", "Three")
WARNED = ["warning additive.shared-modified"]


def suite(helper_path, helper, test_path, test, others=None):
    """A helper with three test files. NAME in a test's path and text stands for each one's name."""
    tests = {test_path.replace("NAME", name): test.replace("NAME", name) for name in NAMES}
    return {helper_path: helper, **tests, **(others or {})}


def callers(files):
    """The callers that are reported once OLD in the helper is edited."""
    path = next(iter(files))
    findings = [f for f in gate(files, edited(files, path, "OLD", "NEW")).findings if f.family == "additive"]
    return [caller for finding in findings for caller in finding.evidence]


PAGE = "export class CartPage {\n  constructor(page) { this.page = page; }\n  clear() { this.page.click('OLD'); }\n}\n"
IMPORT = "import { CartPage } from '../pages/cart.page';\n"
FUNCTION = "def login(client):\n    client.post('OLD')\n"
FIXTURE = "import pytest\n\n@pytest.fixture\ndef user():\n    return 'OLD'\n"
EXTENDED = "export const test = base.extend({\n  cart: async ({ page }, use) => { await use('OLD'); },\n});\n"


def typescript(test, helper=PAGE, others=None):
    return suite("pages/cart.page.ts", helper, "tests/NAME.spec.ts", test, others)


def python(test, helper=FUNCTION, path="tests/helpers.py", others=None):
    return suite(path, helper, "tests/test_NAME.py", test, others)


CALLED = {
    "an instance": typescript(IMPORT + "test('a', () => { const c = new CartPage(page); c.clear(); });"),
    "a variable set in a hook": typescript(
        IMPORT + "let cart;\nbeforeEach(() => { cart = new CartPage(page); });\ntest('a', () => { cart.clear(); });"
    ),
    "a page object from a fixture": typescript(
        "import { test } from './fixtures';\ntest('a', ({ cartPage }) => { cartPage.clear(); });",
        others={"tests/fixtures.ts": IMPORT + "export const test = base.extend({ cartPage: ({}, use) => use(1) });"},
    ),
    "a constructor": typescript(
        IMPORT + "test('a', () => { new CartPage(page); });", PAGE.replace("'OLD'", "").replace("= page", "= OLD")
    ),
    "an alias": typescript(
        "import { open as go } from '../pages/cart.page';\ntest('a', () => { go(); });",
        "export const open = () => 'OLD';",
    ),
    "CommonJS": typescript(
        "const cart = require('../pages/cart.page');\ntest('a', () => { cart.open(); });",
        "module.exports = { open() { return 'OLD'; } };",
    ),
    "a Playwright fixture": typescript(
        "import { test } from '../pages/cart.page';\ntest('a', ({ cart }) => {});", EXTENDED
    ),
    "a Cypress command": suite(
        "cypress/support/commands.js",
        "Cypress.Commands.add('login', () => { cy.visit('OLD'); });",
        "cypress/e2e/NAME.cy.js",
        "it('a', () => { cy.login(); });",
    ),
    "an imported function": python("from tests.helpers import login\ndef test_a():\n    login(1)\n"),
    "a module's function": python("from tests import helpers\ndef test_a():\n    helpers.login(1)\n"),
    "a pytest fixture": python("def test_a(user):\n    pass\n", FIXTURE, "tests/conftest.py"),
    "a fixture's fixture": python(
        "def test_a(admin):\n    pass\n", FIXTURE + "@pytest.fixture\ndef admin(user):\n    pass\n", "tests/conftest.py"
    ),
    "an automatic fixture": python(
        "def test_a():\n    pass\n", FIXTURE.replace("fixture", "fixture(autouse=True)"), "tests/conftest.py"
    ),
    "another helper": python(
        "from tests.flows import buy\ndef test_a():\n    buy()\n",
        others={"tests/flows.py": "from tests.helpers import login\ndef buy():\n    login(1)\n"},
    ),
    "a base class's set-up": python(
        "from tests.helpers import Base\nclass TestNAME(Base):\n    def test_a(self):\n        pass\n",
        "import unittest\nclass Base(unittest.TestCase):\n    def setUp(self):\n        self.user = 'OLD'\n",
    ),
    "Java": suite(
        "src/test/java/shop/CartPage.java",
        'package shop;\nclass CartPage { void clear() { click("OLD"); } }',
        "src/test/java/shop/NAMETest.java",
        "package shop;\nclass NAMETest { private CartPage screen; @Test void a() { screen.clear(); } }",
    ),
    "Kotlin": suite(
        "src/test/kotlin/shop/Logins.kt",
        'package shop\nfun login(): String {\n    return "OLD"\n}\n',
        "src/test/kotlin/shop/NAMETest.kt",
        "package shop\nclass NAMETest {\n    @Test\n    fun a() {\n        login()\n    }\n}\n",
    ),
    "Go": suite(
        "shop/helpers_test.go",
        'package shop\nfunc newCart(t *testing.T) string { return "OLD" }\n',
        "shop/NAME_test.go",
        "package shop\nfunc TestNAME(t *testing.T) { newCart(t) }\n",
    ),
    "a method in Go": suite(
        "shop/helpers_test.go",
        'package shop\ntype server struct{}\nfunc (s *server) start() string { return "OLD" }\n',
        "shop/NAME_test.go",
        "package shop\nfunc TestNAME(t *testing.T) { s := &server{}; s.start() }\n",
    ),
    "C#": suite(
        "Shop.Tests/Support/Some.cs",
        'namespace Shop.Tests;\nstatic class Some { public static string User() { return "OLD"; } }',
        "Shop.Tests/NAMETests.cs",
        "namespace Shop.Tests;\npublic class NAMETests { [Fact] public void A() { Some.User(); } }",
    ),
    "Ruby": suite(
        "spec/support/sessions.rb",
        "module Sessions\n  def sign_in(user)\n    visit 'OLD'\n  end\nend\n"
        "RSpec.configure { |c| c.include Sessions }\n",
        "spec/NAME_spec.rb",
        "describe 'NAME' do\n  it 'works' do\n    sign_in(1)\n  end\nend\n",
    ),
    "Rust": suite(
        "tests/common/mod.rs",
        'pub fn setup() -> &\'static str { "OLD" }\n',
        "tests/NAME.rs",
        "mod common;\n#[test]\nfn a() { common::setup(); }\n",
    ),
    "PHP": suite(
        "tests/Support/ShopCase.php",
        "<?php\nnamespace Tests\\Support;\n"
        "abstract class ShopCase extends TestCase { function login() { return 'OLD'; } }",
        "tests/NAMETest.php",
        "<?php\nuse Tests\\Support\\ShopCase;\n"
        "class NAMETest extends ShopCase { function testA() { $this->login(); } }",
    ),
}
NOT_CALLED = {
    "a comment or a string": typescript(IMPORT + "// cart.clear()\ntest('clear', () => { log('clear()'); });"),
    "another object's method": typescript(
        IMPORT + "test('a', ({ page }) => { page.getByLabel('x').clear(); set.clear(); });"
    ),
    "another class's method": typescript("class Cart { clear() {} }\ntest('a', () => { new Cart().clear(); });"),
    "a function of the product": python("from shop import login\ndef test_a():\n    login(1)\n"),
    "a function of its own": python("def login(c):\n    pass\ndef test_a():\n    login(1)\n"),
    "an import alone": python("from tests.helpers import login\ndef test_a():\n    pass\n"),
    "a fixture that is overridden": python(FIXTURE + "def test_a(user):\n    pass\n", FIXTURE, "tests/conftest.py"),
    "a fixture of another folder": python("def test_a(user):\n    pass\n", FIXTURE, "tests/api/conftest.py"),
    "product code": python("from shop.auth import login\ndef test_a():\n    login(1)\n", path="shop/auth.py"),
    "another package in Go": suite(
        "shop/helpers_test.go",
        'package shop\nfunc newCart(t *testing.T) string { return "OLD" }\n',
        "mall/NAME_test.go",
        "package mall\nfunc TestNAME(t *testing.T) { newCart(t) }\n",
    ),
}


@pytest.mark.parametrize("way", CALLED)
def test_callers_are_found_through(way):
    files = CALLED[way]
    assert callers(files) == sorted(list(files)[1:4])


@pytest.mark.parametrize("way", NOT_CALLED)
def test_no_caller_is(way):
    assert callers(NOT_CALLED[way]) == []


SHARED = CALLED["an imported function"]


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ({"tests/helpers.py": FUNCTION + "    client.wait()\n"}, WARNED),
        ({"tests/helpers.py": FUNCTION.replace("client)", "client, role)")}, WARNED),
        ({"tests/helpers.py": ""}, WARNED),
        ({"tests/helpers.py": None}, WARNED),
        ({"tests/helpers.py": FUNCTION + "def logout(client):\n    pass\n"}, []),
        ({"tests/helpers.py": 'def login(client):\n    # Signs in.\n    client.post(\n        "OLD",\n    )\n'}, []),
        ({"tests/helpers.py": 'def login(client):\n    """Signs in."""\n    client.post("OLD")\n'}, []),
        ({"tests/helpers.py": FUNCTION.replace("client)", "client, role=None)")}, []),
        ({"tests/helpers.py": FUNCTION.replace("client)", "client: Client) -> None")}, []),
        ({"tests/helpers.py": "from tests.auth import login\n", "tests/auth.py": FUNCTION}, []),
    ],
)
def test_what_counts_as_an_edit(head, expected):
    assert found(gate(SHARED, head), "additive") == expected


def test_the_number_of_callers_and_the_preset_decide():
    def under(config):
        files = {**SHARED, ".github/truegreen.yml": config}
        return found(gate(files, edited(files, "tests/helpers.py", "OLD", "NEW")), "additive")

    assert under("additive: {min_callers: 4}") == []
    assert under("preset: pipeline") == ["error additive.shared-modified"]


def test_a_constructor_that_only_gains_a_field_does_not_block():
    files = {**CALLED["an instance"], ".github/truegreen.yml": "preset: pipeline"}
    head = edited(files, "pages/cart.page.ts", "= page; }", "= page; this.total = page.getByTestId('total'); }")
    assert found(gate(files, head), "additive") == WARNED
