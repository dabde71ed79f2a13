from collections import Counter

import pytest

from checks.masking.product.callers import Callers
from checks.masking.product.definitions import ProductDefinition

TEST = "tests/test_shop.py"


def definition(name, owner=""):
    return ProductDefinition("lib.py", owner, name, Counter())


def callers(text):
    return Callers(lambda: {"lib.py": text})


@pytest.mark.parametrize(("hops", "is_reached"), [(0, True), (3, True), (4, False)])
def test_a_definition_is_reached_through_three_callers_at_most(hops, is_reached):
    chain = callers("def f0():\n    pass\n" + "".join(f"def f{n + 1}():\n    return f{n}()\n" for n in range(6)))
    assert chain.reaches(TEST, {f"f{hops}"}, definition("f0")) is is_reached
    assert chain.may_reach(TEST, {f"f{hops}"}, definition("f0"))


@pytest.mark.parametrize(("users", "is_reached"), [(60, True), (61, False)])
def test_a_definition_that_everything_calls_says_nothing(users, is_reached):
    text = "".join(f"def user{n}():\n    return log()\n" for n in range(users))
    assert callers(text).reaches(TEST, {"user0"}, definition("log")) is is_reached


def test_a_constructor_is_reached_by_the_name_of_its_class():
    text = "def rate():\n    return 1\nclass Cart:\n    def __init__(self):\n        self.rate = rate()\n"
    assert callers(text).reaches(TEST, {"Cart"}, definition("rate"))
    assert callers(text).reaches(TEST, {"Cart"}, definition("__init__", "Cart"))


def test_the_product_is_not_read_where_the_test_names_the_definition():
    assert Callers(pytest.fail).reaches(TEST, {"total"}, definition("total"))
