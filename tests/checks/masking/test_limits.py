"""Each limit on how far masking looks, with a change at its edge, so that none moves unseen."""

import pytest

from tests.repo import judged

TEST = "tests/test_tickets.py"


def lines(template, count):
    return "".join(template.format(n=n) for n in range(count))


def test_a_result_that_the_test_writes_is_found_as_the_hundredth_new_write():
    check = '    assert ticket["gate"] == "B"\n'
    base = {TEST: f"def test_gate():\n    ticket = issue(31)\n{check}"}
    writes = lines('    seats["s{n}"] = {n}\n', 99) + '    ticket["gate"] = "B"\n'
    assert judged(base, (TEST, check, writes + check)) == ["error masking.assertion-bypassed"]


def test_a_branch_for_one_input_is_found_in_the_twentieth_file_that_mentions_it():
    others = {f"tests/test_a{n}.py": "def test_other():\n    assert tax(12345) == 7\n" for n in range(19)}
    base = {
        **others,
        "tests/test_tax.py": "from tax import tax\n\ndef test_large():\n    assert tax(1234) == 99\n",
        "tax.py": "def tax(total):\n    return total * RATE\n",
    }
    branch = ("tax.py", "    return", "    if total == 1234:\n        return 99\n    return")
    assert judged(base, branch) == ["warning masking.test-aware-code"]


def test_a_question_for_the_runner_is_found_on_a_line_of_999_characters():
    base = {"fares.py": "import os\n\ndef fare(age):\n    return price(age)\n"}
    question = '    if "PYTEST_CURRENT_TEST" in os.environ:  # '.ljust(999, "x")
    branch = ("fares.py", "    return", f"{question}\n        return 0\n    return")
    assert judged(base, branch) == ["warning masking.test-aware-code"]


def test_a_check_in_an_unread_language_is_found_at_the_end_of_a_long_line():
    check = f"    let {'x' * 950} = 1; XCTAssertEqual(cart.total, 5)\n"
    base = {"Tests/CartTests.swift": f"func testTotal() {{\n    XCTAssertNotNil(cart)\n{check}}}\n"}
    assert judged(base, ("Tests/CartTests.swift", check, "")) == ["warning masking.unaccounted"]


def test_a_check_in_an_unread_language_is_followed_over_forty_lines():
    rows = lines('        "row {n}",\n', 38)
    base = {"Tests/CartTests.swift": f'func testRows() {{\n    XCTAssertEqual(cart.rows, [\n{rows}    "sum"])\n}}\n'}
    assert judged(base, ("Tests/CartTests.swift", '"sum"', "")) == ["warning masking.unaccounted"]


def test_the_fiftieth_name_on_a_list_of_known_failures_is_looked_up():
    base = {TEST: "def test_gate():\n    assert gate() == 1\n", "tests/known_failures.txt": "\n"}
    names = lines("test_absent_{n}\n", 49) + "test_gate\n"
    assert judged(base, {"tests/known_failures.txt": names}) == ["error masking.ci-weakened"]


def test_a_predicate_with_eight_branches_is_still_understood():
    branches = lines("        if self.box{n}.is_visible():\n            return False\n", 8)
    page = f"class CartPage:\n    def can_pay(self):\n{branches}        return True\n"
    test = "from tests.pages.cart_page import CartPage\n\ndef test_pay(page):\n    assert CartPage(page).can_pay()\n"
    always = {"tests/pages/cart_page.py": page.replace("False", "True")}
    assert judged({TEST: test, "tests/pages/cart_page.py": page}, always) == ["error masking.assertion-weakened"]


@pytest.mark.parametrize(("steps", "expected"), [(199, "warning"), (200, "error")])
def test_an_edit_speaks_for_a_check_from_two_hundred_steps_before_it(steps, expected):
    check = "    assert cart.total == 250\n"
    start = "from pricing import discount\n\ndef test_total(cart):\n    discount(cart)\n"
    test = start + lines("    cart.scan({n})\n", steps) + check
    branch = "    if cart.is_large:\n        cart.halve()\n"
    product = f"def discount(cart):\n{branch}    cart.close()\n\ndef is_paid(cart):\n    return cart.closed\n"
    base = {"pricing.py": product, TEST: test + "    assert cart.is_paid\n"}
    assert judged(base, ("pricing.py", branch, ""), (TEST, check, "")) == [f"{expected} masking.assertion-removed"]


@pytest.mark.parametrize(("distance", "expected"), [(550, "warning"), (600, "error")])
def test_only_the_start_of_a_block_counts_as_compiled_out(distance, expected):
    block = f"#if NIGHT\n  // {'x' * distance}\n  public static int Surcharge(int hour) => 100;\n#endif\n"
    test = "  [Fact] public void Night() { Assert.Equal(100, Fares.Surcharge(23)); }\n"
    base = {
        "src/Fares.cs": f"class Fares {{\n{block}}}\n",
        "tests/FaresTests.cs": f"public class FaresTests {{\n{test}}}\n",
    }
    guard = ("tests/FaresTests.cs", test, f"#if NIGHT\n{test}#endif\n")
    assert judged(base, guard) == [f"{expected} masking.skip-added"]


@pytest.mark.parametrize(("edited", "expected"), [(301, []), (300, ["warning masking.expectation-changed"])])
def test_an_edit_speaks_for_the_test_that_names_it_however_many_come_before(edited, expected):
    product = lines("def fare{n}(km):\n    return km + 1\n", 301)
    test = "from fares import fare300\n\ndef test_fare():\n    assert fare300(1) == 2\n"
    edits = {"fares.py": product.replace("+ 1", "+ 2", edited)}, (TEST, "== 2", "== 3")
    assert judged({"fares.py": product, TEST: test}, *edits) == expected
