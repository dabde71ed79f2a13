import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.suite.condition import atom, both, condition_of, either, implies, negation, possible
from checks.suite.readers import language_of


def read(code):
    return condition_of(language_of("a.py").parse("a.py", code).root.kids[0])


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        ("a and b", "a"),
        ("a", "b or a"),
        ("version < (3, 8)", "version <= (3, 8)"),
        ("version < (3, 8)", "not version >= (3, 9)"),
        ("count == 4", "count > 3"),
        ('sys.platform == "darwin"', 'not os.name == "nt"'),
        ('mode == "a"', 'mode in ("a", "b")'),
    ],
)
def test_the_narrow_implies_the_wide_and_not_the_reverse(narrow, wide):
    assert implies(read(narrow), read(wide))
    assert not implies(read(wide), read(narrow))


@pytest.mark.parametrize("code", ['os.name == "nt"', "IS_WINDOWS", 'sys.platform.startswith("win")', "on_windows()"])
def test_windows_has_many_spellings(code):
    assert read(code) == read('sys.platform == "win32"')


FORMULAS = st.recursive(
    st.sampled_from("abcd").map(lambda name: (atom(name), name)),
    lambda inner: st.one_of(
        inner.map(lambda one: (negation(one[0]), f"(not {one[1]})")),
        st.tuples(inner, inner).map(lambda two: (both(two[0][0], two[1][0]), f"({two[0][1]} and {two[1][1]})")),
        st.tuples(inner, inner).map(lambda two: (either(two[0][0], two[1][0]), f"({two[0][1]} or {two[1][1]})")),
    ),
)


@given(FORMULAS)
def test_possible_agrees_with_trying_every_case(formula):
    condition, code = formula
    cases = (dict(zip("abcd", values, strict=True)) for values in itertools.product([True, False], repeat=4))
    assert possible(condition) == any(eval(code, case) for case in cases)
