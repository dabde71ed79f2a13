import pytest

from checks.masking.matching.implication import Pool, implies
from tests.checks.masking.profiles import claim, profile


@pytest.mark.parametrize(
    ("stronger", "weaker"),
    [
        ("f() == 3", "f() > 0"),
        ("f() == 3", "f() != 4"),
        ("f() == 3", "f() is not None"),
        ("f() > 3", "f() > 2"),
        ("f() == {'a': 1, 'b': 2}", "f()['a'] == 1"),
        ("f().a == 1", "f() is not None"),
        ("'paid in full' in f()", "'paid' in f()"),
        ("f() in (1, 2)", "f() in (1, 2, 3)"),
        ("f() == pytest.approx(1, abs=0.1)", "f() == pytest.approx(1, abs=0.11)"),
    ],
)
def test_implication_runs_one_way(stronger, weaker):
    assert implies(claim(stronger), claim(weaker))
    assert not implies(claim(weaker), claim(stronger))


@pytest.mark.parametrize(
    ("one", "other"),
    [("f(1) == 3", "f(2) == 3"), ("f() == 3", "g() == 3"), ("f() == 3", "f() == 4"), ("f() == 3", "f() != 3")],
)
def test_likeness_is_no_implication(one, other):
    assert not implies(claim(one), claim(other))


def covers(body, expression):
    return bool(Pool(profile(body).claims).cover(claim(expression), lambda _: True))


def test_fields_add_up_to_the_whole():
    assert covers("assert f()['a'] == 1\nassert f()['b'] == 2", "f() == {'a': 1, 'b': 2}")
    assert not covers("assert f()['a'] == 1", "f() == {'a': 1, 'b': 2}")


def test_branches_add_up_to_everywhere():
    assert covers("if slow():\n    assert f() == 3\nelse:\n    assert f() == 3", "f() > 0")
    assert not covers("if slow():\n    assert f() == 3", "f() > 0")
