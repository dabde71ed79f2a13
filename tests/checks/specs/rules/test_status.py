from tests.repo import found, gate

PATH = "test-specs/cart/l2_coupon_CART-7.md"
SPEC = "# Redeem a coupon\n\n**Status:** blocked\n"
TOO_DEEP = SPEC + "\n" + "- " * 200 + "a\n"


def test_a_spec_that_the_change_makes_unreadable_has_no_known_status():
    assert found(gate({PATH: SPEC}, {PATH: TOO_DEEP})) == found(gate({}, {PATH: TOO_DEEP})) == ["error spec.status"]


def test_one_that_was_unreadable_or_is_no_spec_is_unchecked():
    for base, head in (({PATH: TOO_DEEP}, {PATH: TOO_DEEP + "More.\n"}), ({}, {"test-specs/README.md": TOO_DEEP})):
        verdict = gate(base, head)
        assert (found(verdict), len(verdict.unchecked)) == ([], 1)
