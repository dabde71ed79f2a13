"""Facts of the model, in the spellings of several languages."""

import pytest

from checks.suite.condition import ALWAYS, NEVER
from checks.suite.model import Accepts
from checks.suite.suites import Suites
from checks.syntax.show import show
from tests.memory import change_of
from tests.suites import read_tests

PRODUCT = {"shop.py": "def total(items): ...\ndef cheap(items): ...", "src/shop.js": "export const total = () => 3"}


def read(path, text, before=None, **others):
    change = change_of(PRODUCT | {path: before}, {path: text} | others)
    (test,) = read_tests(Suites(change).head.module(path))
    return test


def python(body, top=""):
    return read("tests/test_shop.py", f"import shop\nfrom shop import total\n{top}\ndef test_it(mp):\n    {body}\n")


def script(body, top=""):
    text = f"import {{ total }} from '../src/shop.js'\n{top}\ntest('it', async (t) => {{ {body} }})\n"
    return read("test/shop.test.js", text)


def ruby(body):
    return read("spec/shop_spec.rb", f"describe Shop do\n  it 'works' do\n    {body}\n  end\nend\n")


@pytest.mark.parametrize(
    ("reader", "body", "top", "names"),
    [
        (python, "monkeypatch.setattr(shop, 'total', lambda items: 3)", "", ["total"]),
        (python, "total([])", "@mock.patch('shop.total', return_value=3)", ["total"]),
        (python, "total([])", "@pytest.fixture(autouse=True)\ndef f(mocker): mocker.patch('shop.total')", ["total"]),
        (python, "total([])", "def total(items): return 3", ["total"]),
        (python, "shop.total = lambda items: 3", "", ["total"]),
        (python, "total([])", "sys.modules['shop'] = Mock()", [""]),
        (python, "total([])", "def unused(mocker): mocker.patch('shop.total')", []),
        (python, "mocker.spy(shop, 'total')", "", []),
        (python, "shop.RATE = 3", "def helper(): return 3", []),
        (script, "total()", "vi.mock('../src/shop.js')", [""]),
        (script, "total()", "beforeEach(() => { vi.spyOn(shop, 'total').mockReturnValue(3) })", ["total"]),
        (script, "const total = () => 3", "", ["total"]),
        (script, "vi.spyOn(shop, 'total')", "", []),
    ],
)
def test_what_takes_the_products_place_is_a_patch(reader, body, top, names):
    assert [patch.name for patch in reader(body, top).patches] == names


def test_a_mock_in_a_set_up_file_is_in_force():
    test = read("test/shop.test.js", "test('it', () => {})", **{"jest.setup.js": "jest.mock('./src/shop.js')"})
    assert [(patch.module, patch.place.path) for patch in test.patches] == [("./src/shop.js", "jest.setup.js")]


@pytest.mark.parametrize(
    ("top", "names"),
    [("from shop import cheap as total", ["total"]), ("total = lambda items: 3", ["total"]), ("import shop", [])],
)
def test_a_name_that_came_from_the_product_may_get_another_meaning(top, names):
    body = "\ndef test_it():\n    assert total([]) == 3\n"
    test = read("tests/test_shop.py", top + body, before="from shop import total" + body)
    assert [patch.name for patch in test.patches] == names


@pytest.mark.parametrize(
    ("reader", "body", "rows"),
    [
        (python, "for n in [1, 2, 3][:2]: assert total(n)", ["1", "2"]),
        (python, "for n in [1, 2, 3][::2]: assert total(n)", ["1", "3"]),
        (python, "for n in [m for m in [1, 2, 3] if m != 2]: assert total(n)", ["1", "3"]),
        (python, "for n in filter(lambda m: m > 2, [1, 2, 3]): assert total(n)", ["3"]),
        (script, "for (const n of [1, 2, 3].slice(1)) expect(total(n)).toBe(1)", ["2", "3"]),
        (script, "[1, 2, 3].filter((m) => m < 2).forEach((n) => expect(total(n)).toBe(1))", ["1"]),
        (ruby, "[1, 2, 3].reject { |m| m == 1 }.each { |n| expect(total(n)).to eq 1 }", ["2", "3"]),
        (ruby, "[1, 2, 3].first(2).each { |n| expect(total(n)).to eq 1 }", ["1", "2"]),
        (ruby, "[1, 2, 3][0..1].each { |n| expect(total(n)).to eq 1 }", ["1", "2"]),
    ],
)
def test_rows_that_are_sliced_or_filtered_out_are_not_read(reader, body, rows):
    assert [show(check.row) for check in reader(body).checks if check.when == ALWAYS] == rows


def test_a_filter_that_cannot_be_worked_out_guards_each_row():
    checks = python("for n in [m for m in [1, 2] if shop.sells(m)]: assert total(n)").checks
    assert len(checks) == 2 and all(check.when not in (ALWAYS, NEVER) for check in checks)


def test_a_loop_with_every_row_filtered_out_never_checks():
    assert [check.when for check in python("for n in [1, 2][:0]: assert total(n)").checks] == [NEVER]


@pytest.mark.parametrize(
    ("options", "accepts", "margins"),
    [
        ("", Accepts.CUSTOM, ""),
        (", { maxDiffPixels: 0 }", Accepts.CUSTOM, ""),
        (", { fullPage: true, maxDiffPixelRatio: 0.2 }", Accepts.NEAR, "[maxDiffPixelRatio=0.2]"),
        (", loose", Accepts.NEAR, "[threshold=0.9]"),
    ],
)
def test_a_screenshots_allowance_is_a_tolerance(options, accepts, margins):
    (check,) = script(
        f"await expect(page).toHaveScreenshot('a.png'{options})", "const loose = { threshold: 0.9 }"
    ).checks
    assert (check.accepts, show(check.qualifier)) == (accepts, margins)


def test_a_test_that_only_fails_says_so():
    first, second = python("pytest.fail('later')\n    assert total([])", "import pytest").checks
    assert (first.accepts, second.when) == (Accepts.NOTHING, NEVER)


JUNIT = "import org.junit.jupiter.api.*;\nclass CartTest {{ @Test {} void totals() {{ assertTrue(ok()); }} }}"
COROUTINE = "import pytest\n@pytest.mark.asyncio\ndef station(): ...\n{}\nasync def test_it():\n    assert ok()\n"
MAIN = 'package shop\nimport "testing"\nfunc TestMain(m *testing.M) {{\n{}\n}}\nfunc TestIt(t *testing.T) {{}}\n'


@pytest.mark.parametrize(
    ("path", "text", "counts"),
    [
        ("test/a.test.js", "test.expectFailure('it', () => {})", NEVER),
        ("test/a.test.js", "test.todoIf(true)('it', () => {})", NEVER),
        ("test/a.test.js", "test.todoIf(false)('it', () => {})", ALWAYS),
        ("src/test/java/CartTest.java", JUNIT.format("static"), NEVER),
        ("src/test/java/CartTest.java", JUNIT.format("public"), ALWAYS),
        ("tests/test_a.py", COROUTINE.format(""), NEVER),
        ("tests/test_a.py", COROUTINE.format("@pytest.mark.asyncio"), ALWAYS),
        ("shop_test.go", MAIN.format("status := 0\ndefer os.Exit(status)\nstatus = m.Run()"), NEVER),
        ("shop_test.go", MAIN.format("status := 0\nstatus = m.Run()\nos.Exit(status)"), ALWAYS),
    ],
)
def test_where_a_test_counts(path, text, counts):
    assert read(path, text).counts == counts


def test_a_coroutine_needs_no_mark_in_automatic_mode():
    assert read("tests/test_a.py", COROUTINE.format(""), **{"pytest.ini": "asyncio_mode = auto"}).counts == ALWAYS
