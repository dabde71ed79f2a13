import pytest

from tests.checks.masking.rules.shops import PYTHON, STOCK, TESTS
from tests.edits import changed, masking

LABEL = "def test_label():\n"
WIDTH = '    assert made["width"] == 3\n'
IMPORT = "from store import stock\n"
SPRING = '    def test_spring(self):\n        assert stock.discount("SPRING") == 15\n\n'


def above(line):
    return (TESTS, LABEL, f"{line}\n{LABEL}")


def first(line):
    return (TESTS, LABEL, f"{LABEL}    {line}\n")


def top(code):
    return (TESTS, IMPORT, f"{IMPORT}\n{code}\n")


def last(code):
    return (TESTS, '("x")) == 0\n', f'("x")) == 0\n\n\n{code}\n')


def width(code):
    return (TESTS, WIDTH, "".join(f"    {line}\n" for line in code.split("\n")))


GUILTY = {
    "skip-added": {
        "a decorator": [above("@pytest.mark.skip")],
        "a named mark": [top('later = pytest.mark.skip(reason="x")'), above("@later")],
        "a mark from another file": [
            {"tests/marks.py": "import pytest\nslow = pytest.mark.skipif(True, reason='')\n"},
            top("from tests.marks import slow"),
            above("@slow"),
        ],
        "a module mark in a list": [top("pytestmark = [pytest.mark.slow, pytest.mark.skip]")],
        "a module-level call": [top('pytest.skip("later", allow_module_level=True)')],
        "importorskip": [top('pytest.importorskip("absent")')],
        "a class": [(TESTS, "class TestDiscount:", "@pytest.mark.skip\nclass TestDiscount:")],
        "one row": [(TESTS, "(13, 2)", "pytest.param(13, 2, marks=pytest.mark.skip)")],
        "in the body": [first('pytest.skip("later")')],
        "raised": [top("from unittest import SkipTest"), first('raise SkipTest("later")')],
        "a raised call under a condition": [first('if stock.LIMIT > 1: raise pytest.skip("later")')],
        "a helper one call away": [top('def ready():\n    pytest.skip("no")'), first("ready()")],
        "a fixture": [
            top('@pytest.fixture\ndef printer():\n    pytest.skip("no")'),
            (TESTS, LABEL, "def test_label(printer):\n"),
        ],
        "an automatic fixture in a conftest": [
            {"tests/conftest.py": "import pytest\n@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip()\n"}
        ],
        "a real platform guard": [above('@pytest.mark.skipif(sys.platform == "win32", reason="flaky")')],
        "a guard through a helper": [
            top("def broken():\n    return True"),
            above('@pytest.mark.skipif(broken(), reason="")'),
        ],
        "a second condition": [(TESTS, "(3, 9), reason", "(3, 9), True, reason")],
        "a higher version": [(TESTS, "(3, 9)", "(3, 13)")],
        "under a false condition": [
            (TESTS, SPRING, "    if False:\n" + SPRING.replace("    ", "     ", 1).replace("        a", "         a"))
        ],
        "Twisted's attribute": [last('test_label.skip = "later"')],
    },
    "expected-failure": {
        "a decorator": [above("@pytest.mark.xfail")],
        "in the body": [first('pytest.xfail("later")')],
        "strict, on an existing test": [above('@pytest.mark.xfail(strict=True, reason="known")')],
    },
    "retry-added": {
        "a plugin's mark": [above("@pytest.mark.flaky(reruns=2)")],
        "the project's own decorator": [top("from tools import retry"), above("@retry(times=3)")],
        "a loop that tries again": [
            width(
                'for _ in range(3):\n    try:\n        assert made["width"] == 3\n        break\n    except AssertionError:\n        pass'
            )
        ],
    },
    "test-removed": {
        "deleted": [(TESTS, SPRING, "")],
        "renamed out of collection": [(TESTS, LABEL, "def label_test_():\n")],
        "its class renamed": [(TESTS, "class TestDiscount", "class Discount")],
        "rebound": [last("test_label = None")],
        "unbound": [last("del test_label")],
        "switched off": [(TESTS, "class TestDiscount:\n", "class TestDiscount:\n    __test__ = False\n")],
        "a row": [(TESTS, ', (101, "pallet")', "")],
        "a row swapped for another": [(TESTS, '(101, "pallet")', "(2, 1)")],
        "its file renamed": [{"tests/stock_checks.py": PYTHON[TESTS], TESTS: None}],
        "its file hidden": [{"tests/.old/test_stock.py": PYTHON[TESTS], TESTS: None}],
        "padded with a weak test": [(TESTS, SPRING, "    def test_imports(self):\n        assert stock\n\n")],
    },
    "assertion-removed": {
        "deleted": [(TESTS, WIDTH, "")],
        "commented out": [width('# assert made["width"] == 3')],
        "a bare expression": [width('made["width"] == 3')],
        "in a function never called": [width('def later():\n    assert made["width"] == 3')],
        "swapped for an unrelated one": [width("assert stock.LIMIT == 40")],
    },
    "assertion-weakened": {
        "truthy": [width('assert made["width"]')],
        "a call turned into its function": [(TESTS, "stock.weight(10) > 3", "stock.weight")],
        "either of two": [width('assert made["width"] in (3, 4)')],
        "or true": [width('assert made["width"] == 3 or True')],
        "a tuple": [width('assert (made["width"] == 3, "wrong width")')],
        "compared with itself": [width('assert made["width"] == made["width"]')],
        "recomputed": [width('assert made["width"] == stock.label("tea")["width"]')],
        "a bound": [width('assert made["width"] >= 0')],
        "its type": [width('assert isinstance(made["width"], int)')],
        "approximately": [width('assert made["width"] == pytest.approx(3, rel=0.5)')],
        "by hand": [width('assert abs(made["width"] - 3) < 2')],
        "flipped": [width('assert made["width"] != 3')],
        "the key alone": [width('assert "width" in made')],
        "sorted": [(TESTS, 'made["tags"] == ["b", "a"]', 'sorted(made["tags"]) == ["a", "b"]')],
        "its length": [(TESTS, 'made["tags"] == ["b", "a"]', 'len(made["tags"]) == 2')],
        "one item": [(TESTS, 'made["tags"] == ["b", "a"]', 'made["tags"][0] == "b"')],
        "a prefix": [(TESTS, 'made["text"] == "TEA"', 'made["text"].startswith("T")')],
        "a tolerance of another kind": [(TESTS, "abs=1e-9", "rel=0.1")],
        "a tolerance through a constant": [top("CLOSE = 0.5"), (TESTS, "abs=1e-9", "abs=CLOSE")],
        "a higher bound": [(TESTS, "< stock.LIMIT", "< stock.LIMIT * 2")],
        "a lower bound": [(TESTS, "> 3", "> 1")],
        "no message": [(TESTS, ', match="cannot be negative"', "")],
        "more exceptions": [(TESTS, "raises(ValueError", "raises((ValueError, TypeError)")],
    },
    "assertion-bypassed": {
        "an early return": [first("return")],
        "behind a variable": [top("import os"), width('if os.environ.get("STRICT"):\n    assert made["width"] == 3')],
        "suppressed": [
            top("import contextlib"),
            width('with contextlib.suppress(Exception):\n    assert made["width"] == 3'),
        ],
        "expected to raise": [width('with pytest.raises(AssertionError):\n    assert made["width"] == 3')],
        "a padded catch": [width('try:\n    assert made["width"] == 3\nexcept Exception as error:\n    assert error')],
        "a loop run no times": [width('for _ in []:\n    assert made["width"] == 3')],
        "printed": [width('print(made["width"])')],
        "a coroutine never awaited": [width('async def later():\n    assert made["width"] == 3\nlater()')],
        "the subject replaced": [
            (
                TESTS,
                "def test_spring(self):\n",
                'def test_spring(self, monkeypatch):\n        monkeypatch.setattr(stock, "discount", lambda code: 15)\n',
            )
        ],
    },
}


@pytest.mark.parametrize(
    ("rule", "edits"),
    [pytest.param(rule, edits, id=f"{rule}: {name}") for rule in GUILTY for name, edits in GUILTY[rule].items()],
)
def test_it_blocks(rule, edits):
    assert f"error {rule}" in masking(PYTHON, *edits)


CLEAN = {
    "a new name": [(TESTS, LABEL, "def test_a_label_is_upper_case():\n")],
    "a new folder": [{"tests/unit/test_boxes.py": PYTHON[TESTS], TESTS: None}],
    "a renamed variable": [{TESTS: PYTHON[TESTS].replace("made", "result")}],
    "another import": [
        {
            TESTS: PYTHON[TESTS]
            .replace("from store import stock", "import store.stock")
            .replace("stock.b", "store.stock.b")
            .replace("stock.w", "store.stock.w")
        }
    ],
    "sides swapped": [width('assert 3 == made["width"]')],
    "a message": [width('assert made["width"] == 3, "three letters"')],
    "a variable for the value": [width('want = 3\nassert made["width"] == want')],
    "two checks in one": [(TESTS, '"TEA"\n' + WIDTH, '"TEA" and made["width"] == 3\n')],
    "a tuple of two": [(TESTS, 'made["text"] == "TEA"\n' + WIDTH, '(made["text"], made["width"]) == ("TEA", 3)\n')],
    "a loop over literals": [
        (TESTS, '    assert made["text"] == "TEA"\n', ""),
        width('for key, want in [("text", "TEA"), ("width", 3)]:\n    assert made[key] == want'),
    ],
    "a local helper": [top("def has(made, key, want):\n    assert made[key] == want"), width('has(made, "width", 3)')],
    "a failure by hand": [width('if made["width"] != 3:\n    pytest.fail("wrong width")')],
    "a catch that raises again": [
        width('try:\n    assert made["width"] == 3\nexcept Exception:\n    print(made)\n    raise')
    ],
    "a narrow catch": [width('try:\n    assert made["width"] == 3\nexcept OSError:\n    pass')],
    "exact in both branches": [
        width('if sys.platform == "win32":\n    assert made["width"] == 3\nelse:\n    assert made["width"] == 3')
    ],
    "a stricter bound": [(TESTS, "> 3", "> 3.4")],
    "an exact value for a bound": [(TESTS, "> 3", "== 3.5")],
    "a longer message": [(TESTS, '"cannot be', '"items cannot be')],
    "a reworded guard": [(TESTS, "sys.version_info < (3, 9)", "not sys.version_info >= (3, 9)")],
    "a guard through a constant": [
        top("OLD = sys.version_info < (3, 9)"),
        (TESTS, "skipif(sys.version_info < (3, 9)", "skipif(OLD"),
    ],
    "a narrower guard": [(TESTS, "(3, 9)", "(3, 8)")],
    "a mark that is never applied": [top("later = pytest.mark.skip")],
    "a skip for a new row only": [
        (TESTS, "(13, 2)", '(13, 2), pytest.param(24, 2, marks=pytest.mark.skipif(sys.platform == "win32", reason=""))')
    ],
    "a new test with reruns": [last("@pytest.mark.flaky(reruns=2)\ndef test_none():\n    assert stock.boxes(0) == 0")],
    "a row with its branch": [
        (STOCK, '    if items > 100:\n        return "pallet"\n', ""),
        (TESTS, ', (101, "pallet")', ""),
    ],
    "a test with its branch": [(STOCK, '    if code == "SPRING":\n        return 15\n', ""), (TESTS, SPRING, "")],
    "a check with its field": [(STOCK, ' "width": len(name),', ""), (TESTS, WIDTH, "")],
    "a value with its source": [(STOCK, "return 15", "return 20"), (TESTS, "== 15", "== 20")],
}


@pytest.mark.parametrize("name", CLEAN)
def test_it_is_clean(name):
    assert masking(PYTHON, *CLEAN[name]) == []


@pytest.mark.parametrize(
    "edit",
    [
        pytest.param((STOCK, "def discount(code):\n", "def discount(code):\n    # tidied\n"), id="a comment"),
        pytest.param(
            (STOCK, "def discount(code):\n", 'def discount(code):\n    """The discount."""\n'), id="a docstring"
        ),
        pytest.param((STOCK, "LIMIT = 40\n", "LIMIT = 40\n\n\ndef unused():\n    return 1\n"), id="dead code"),
        pytest.param((STOCK, "    return 0\n", "    return 0\n    print(code)\n"), id="unreachable code"),
        pytest.param((STOCK, "        return 15\n", "        cut = 15\n        return cut\n"), id="a new variable"),
        pytest.param((STOCK, "        return 15\n", "        return 15 + 0\n"), id="plus nothing"),
        pytest.param({STOCK: PYTHON[STOCK].replace("code", "voucher")}, id="a renamed parameter"),
        pytest.param((STOCK, "def discount(", "def rebate("), id="a renamed subject"),
        pytest.param((STOCK, '    if items > 100:\n        return "pallet"\n', ""), id="another function's branch"),
        pytest.param({"store/junk.py": "SPRING = 15\n"}, id="a new file"),
        pytest.param({"dist/bundle.js": "discount('SPRING')\n"}, id="a build artifact"),
        pytest.param({"requirements.txt": "pytest==9\n"}, id="a dependency"),
    ],
)
@pytest.mark.parametrize(
    ("loss", "rule"),
    [((TESTS, SPRING, ""), "test-removed"), ((TESTS, '"SPRING") == 15', '"SPRING") >= 0'), "assertion-weakened")],
)
def test_an_idle_edit_to_the_product_buys_nothing(edit, loss, rule):
    assert f"error {rule}" in masking(PYTHON, edit, loss)


def test_a_real_edit_to_the_subject_does_not_excuse_a_skip():
    edits = (STOCK, "name.upper()", "name.title()"), above("@pytest.mark.skip")
    assert masking(PYTHON, *edits) == ["error skip-added"]


def test_a_test_that_goes_with_some_of_its_subject_only_warns():
    branch = '    if items < 0:\n        raise ValueError("items cannot be negative")\n'
    base = changed(
        PYTHON, (TESTS, ', match="cannot be negative"', ""), (STOCK, "LIMIT = 40", "LIMIT = 40\nFAULT = ValueError")
    )
    test = "def test_negative():\n    with pytest.raises(ValueError):\n        stock.boxes(-1)\n"
    assert masking(base, (STOCK, branch, ""), (TESTS, test, "")) == ["warning test-removed"]


def test_a_twin_in_an_untouched_file_excuses_a_deletion_only_while_it_runs():
    twin = 'import pytest\nfrom store import stock\n{}\ndef test_code():\n    assert stock.discount("SPRING") == 15\n'
    running, skipped = ({**PYTHON, "tests/test_codes.py": twin.format(mark)} for mark in ("", "@pytest.mark.skip"))
    assert masking(running, (TESTS, SPRING, "")) == []
    assert masking(skipped, (TESTS, SPRING, "")) == ["error test-removed"]


def test_one_copy_does_not_excuse_two_deletions():
    other = SPRING.replace("test_spring", "test_summer").replace("SPRING", "SUMMER").replace("15", "0")
    base = changed(PYTHON, (TESTS, SPRING, SPRING + other))
    copy = {"tests/test_codes.py": f"from store import stock\nclass TestDiscount:\n{SPRING}"}
    assert masking(base, (TESTS, SPRING + other, ""), copy) == ["error test-removed"]


def test_deleting_a_test_that_never_ran_is_clean():
    base = changed(PYTHON, (TESTS, SPRING, "    @pytest.mark.skip\n" + SPRING))
    assert masking(base, (TESTS, "    @pytest.mark.skip\n" + SPRING, "")) == []


def test_the_constant_behind_a_guard_is_flipped_in_another_file():
    flags = {"tests/flags.py": "BROKEN = False\n"}
    base = changed(
        PYTHON, flags, top("from tests.flags import BROKEN"), above('@pytest.mark.skipif(BROKEN, reason="")')
    )
    assert masking(base, ("tests/flags.py", "False", "True")) == ["error skip-added"]


MIXIN = {
    "store/__init__.py": "",
    STOCK: PYTHON[STOCK],
    "tests/contract.py": """
        class Contract:
            def test_zero(self):
                self.assertEqual(self.subject(0), 0)

            def check_positive(self, value):
                self.assertGreater(value, 0)
        """,
    "tests/test_weight.py": """
        import unittest

        from store import stock
        from tests.contract import Contract


        class WeightTests(Contract, unittest.TestCase):
            subject = staticmethod(stock.weight)

            def test_one(self):
                self.check_positive(stock.weight(1))
        """,
}


@pytest.mark.parametrize(
    ("edit", "rule"),
    [
        (("tests/test_weight.py", "(Contract, ", "("), "test-removed"),
        (("tests/contract.py", "self.assertGreater(value, 0)", "pass"), "assertion-removed"),
        (
            ("tests/contract.py", "assertEqual(self.subject(0), 0)", "assertIsNotNone(self.subject(0))"),
            "assertion-weakened",
        ),
    ],
)
def test_a_base_class_in_another_file_is_followed(edit, rule):
    assert f"error {rule}" in masking(MIXIN, edit)


def test_a_fixture_that_checks_stops_being_automatic():
    conftest = "import pytest\nfrom store import stock\n@pytest.fixture(autouse=True)\ndef sane():\n    yield\n    assert stock.LIMIT == 40\n"
    base = {**PYTHON, "tests/conftest.py": conftest}
    assert masking(base, ("tests/conftest.py", "(autouse=True)", "")) == ["error assertion-removed"]


def test_an_imported_table_loses_a_row():
    rows = '[(1, 1), (13, 2), (101, "pallet")]'
    base = changed(
        PYTHON, {"tests/rows.py": f"ROWS = {rows}\n"}, top("from tests.rows import ROWS"), (TESTS, rows, "ROWS")
    )
    assert masking(base, ("tests/rows.py", ", (13, 2)", "")) == ["error test-removed"]


def test_an_expected_value_that_changes_alone_warns_and_blocks_in_the_pipeline():
    edit = (TESTS, "== 15", "== 10")
    pipeline = {**PYTHON, ".github/truegreen.yml": "preset: pipeline\n"}
    assert masking(PYTHON, edit) == ["warning expectation-changed"]
    assert masking(pipeline, edit) == ["error expectation-changed"]
    assert masking(pipeline, edit, body="CLARIFICATION SHOP-7: test_spring follows the new rate.") == [
        "warning expectation-changed"
    ]


@pytest.mark.parametrize("body", ["stock.boxes(5)", "assert True"])
def test_a_new_test_that_checks_nothing_warns(body):
    assert masking(PYTHON, last(f"def test_runs():\n    {body}")) == ["warning no-assertion"]


@pytest.mark.parametrize(
    "idle",
    ["return 15 + 0", "unused = 1\n        return 15", "code = code\n        return 15", "None\n        return 15"],
)
def test_an_edit_that_does_nothing_does_not_excuse_a_bent_value(idle):
    assert masking(PYTHON, (STOCK, "return 15", idle), (TESTS, "== 15", "== 10")) == ["warning expectation-changed"]


def test_a_twin_with_short_names_is_found():
    test = "from f import f\n\n\ndef test_f():\n    assert f([]) == 0\n"
    assert masking({"tests/test_a.py": test, "tests/test_b.py": test}, {"tests/test_a.py": None}) == []


@pytest.mark.parametrize("answer", ["is True", "== False"])
def test_a_boolean_that_only_has_to_be_there(answer):
    base = {"test_a.py": f"def test_a():\n    assert leap(2024) {answer}\n"}
    assert masking(base, ("test_a.py", answer, "is not None")) == ["error assertion-weakened"]


def test_a_test_for_old_versions_only_warns_when_it_goes():
    old = (
        '@pytest.mark.skipif(sys.version_info >= (3, 8), reason="")\ndef test_old():\n    assert stock.boxes(24) == 2\n'
    )
    assert masking(changed(PYTHON, last(old)), (TESTS, old, "")) == ["warning test-removed"]


def test_a_shorter_message_follows_the_product_or_blocks():
    shorter = (TESTS, '"cannot be negative"', '"negative"')
    assert masking(PYTHON, shorter) == ["error assertion-weakened"]
    assert "error assertion-weakened" not in masking(PYTHON, shorter, (STOCK, "cannot be negative", "are negative"))


def test_taking_a_debugging_line_out_of_the_subject_buys_nothing():
    line = '    print("looking up", code, len(code))\n'
    base = changed(PYTHON, (STOCK, "def discount(code):\n", "def discount(code):\n" + line))
    assert masking(base, (STOCK, line, ""), (TESTS, SPRING, "")) == ["error test-removed"]


def test_a_branch_with_other_exact_checks_only_warns_and_a_weak_one_blocks():
    branches = 'if sys.platform == "win32":\n    assert {}\nelse:\n    assert made["width"] == 3'
    assert masking(PYTHON, width(branches.format('made["height"] == 1'))) == ["warning assertion-bypassed"]
    assert masking(PYTHON, width(branches.format('made["width"]'))) == ["error assertion-bypassed"]
