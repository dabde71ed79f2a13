import pytest

from checks.core.pull import Pull
from checks.specs.in_change import Specs
from checks.suite.suites import Suites
from tests.repo import changing, edited

TEST = "tests/coupon.spec.ts"
SPEC = "test-specs/cart/lextend_empty_CART-8.md"
OLD = {
    "test-specs/cart/l2_coupon_CART-7.md": "# Redeem a coupon\n\n**Status:** ready-for-automation\n",
    TEST: """
        test.describe('Coupons @CART-7', () => {
          test('halves the total', async ({ cart }) => { await expect(cart.total).toHaveText('20'); });
        });
        """,
}
EXTENSION = {SPEC: "# An empty cart\n\n**Status:** extend-existing\n\n## Extension target\n`coupon.spec.ts`\n"}
APPENDED = edited(OLD, (TEST, "\n});", "\n  test('is empty', ({ cart }) => { expect(cart.size).toBe(0); });\n});"))
TAGGED = edited(APPENDED, (TEST, "@CART-7", "@CART-7 @CART-8"))


@pytest.mark.parametrize(
    ("base", "head", "pull", "is_protected"),
    [
        (OLD, EXTENSION | TAGGED, None, True),
        (OLD, edited(EXTENSION, (SPEC, "`coupon.spec.ts`", "The test of CART-7")) | TAGGED, None, True),
        (OLD | EXTENSION, TAGGED, None, True),
        (OLD | EXTENSION, APPENDED, Pull("", branch="tests/cart-8"), True),
        (OLD | EXTENSION, APPENDED, None, False),
        (TAGGED | EXTENSION, edited(TAGGED, (TEST, "cart.size", "cart.count")), Pull("", "CART-8"), False),
    ],
)
def test_the_covering_spec_is_protected_only_while_it_is_being_extended(base, head, pull, is_protected):
    with changing(base, head, pull=pull) as change:
        assert Specs(change, Suites(change)).covering == ({TEST: SPEC} if is_protected else {})
