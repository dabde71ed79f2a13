import pytest

from tests.checks.tdd.rules.fees import PLAN, plan
from tests.repo import found, gate


@pytest.mark.parametrize(
    ("levels", "in_order"),
    [
        (["1 (degenerate)", "Constant", "constant+", "2 (Scalar)", "scalar", "recursion"], True),
        (["L4", "Happy", "1", "unconditional", "constant"], True),
        (["constant+", "constant"], False),
        (["collection", "Boundary", "conditional"], False),
    ],
)
def test_the_order_of_cycles(levels, in_order):
    assert found(gate({}, {PLAN: plan(*levels)}), "tdd") == ([] if in_order else ["warning tdd.tpp-order"])


def test_an_old_disorder_is_not_the_changes():
    old = plan("scalar", "constant")
    assert found(gate({PLAN: old}, {PLAN: "# Fees\n" + old}), "tdd") == []
