from checks.core.pull import Pull
from checks.specs.in_change import Specs
from checks.suite.suites import Suites
from tests.checks.specs.rules.code import APPEND, EXTEND, EXTENSION, TAG
from tests.repo import changing
from tests.shop import AFS, CASE, CODE, TEST, WHOLE, changed


def test_the_covering_spec_is_protected_only_while_it_is_being_extended():
    extended = changed(CODE, TAG, APPEND)
    by_id = changed(EXTENSION, (EXTEND, "`coupon.spec.ts`", "The test of CART-7"))
    for base, head, pull, covering in (
        (WHOLE, EXTENSION | extended, None, {TEST: EXTEND}),
        (WHOLE, by_id | extended, None, {TEST: EXTEND}),
        (WHOLE | EXTENSION, extended, None, {TEST: EXTEND}),
        (WHOLE | EXTENSION, changed(CODE, APPEND), Pull("", branch="tests/cart-8"), {TEST: EXTEND}),
        (WHOLE | EXTENSION, changed(CODE, APPEND), None, {}),
        (AFS | EXTENSION | extended, changed(extended, (TEST, "cart.open()", "cart.visit()")), Pull("", "CART-8"), {}),
    ):
        with changing(CASE | base, head, pull=pull) as change:
            assert Specs(change, Suites(change)).covering == covering
