"""A changed helper is judged through a few of its callers. These are the limits on the search for them."""

import pytest

from checks.suite.suites import Suites
from tests.memory import change_of

HELPER = "tests/helpers.py"
STRICT = {HELPER: "def check_total(cart):\n    assert cart.total == 3\n"}
LOOSE = {HELPER: "def check_total(cart):\n    assert cart.total\n"}


def callers(*carts):
    tests = (f"def test_{n}():\n    check_total({cart})\n" for n, cart in enumerate(carts))
    return "from helpers import check_total\n" + "".join(tests)


def files_read(base, head):
    return [test.path for test in Suites(change_of(STRICT | base, LOOSE | head)).affected.after]


def test_a_file_whose_tests_were_all_read_does_not_count_among_the_few():
    unedited = {f"tests/test_{name}.py": callers("full()") for name in "abcde"}
    edited = "tests/test_edited.py"
    read = files_read(unedited | {edited: callers(*["full()"] * 6)}, {edited: callers(*["empty()"] * 6)})
    assert read == [edited] * 6 + list(unedited)[:3]


def test_a_file_with_an_unedited_caller_counts_among_the_few():
    unedited = {f"tests/test_{name}.py": callers("full()") for name in "abcde"}
    edited = "tests/test_edited.py"
    read = files_read(unedited | {edited: callers(*["full()"] * 6)}, {edited: callers("full()", *["empty()"] * 5)})
    assert read == [edited] * 6 + list(unedited)[:2]


@pytest.mark.parametrize(("shorter", "tests_read"), [(19, 2), (20, 1)])
def test_twenty_edited_files_are_searched_for_unedited_callers(shorter, tests_read):
    paths, longest = [f"tests/test_{n}.py" for n in range(shorter)], "tests/test_longest.py"
    base = dict.fromkeys(paths, callers("full()")) | {longest: callers("full()", "full()")}
    head = dict.fromkeys(paths, callers("empty()")) | {longest: callers("empty()", "full()")}
    assert files_read(base, head).count(longest) == tests_read
