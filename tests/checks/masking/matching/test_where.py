import pytest

from checks.masking.matching.where import Extent, extent
from checks.suite.condition import ALWAYS, CI, atom, both, negation, on_system

SLOW, FAST = atom("slow"), atom("fast")


@pytest.mark.parametrize(
    ("was", "now", "expected"),
    [
        (both(SLOW, FAST), SLOW, Extent.KEPT),
        (ALWAYS, SLOW, Extent.NARROWER),
        (SLOW, both(SLOW, FAST), Extent.NARROWER),
        (SLOW, FAST, Extent.UNKNOWN),
        (both(SLOW, atom("local")), both(FAST, atom("local"), atom("cached")), Extent.NARROWER),
        (SLOW, negation(atom(CI)), Extent.NARROWER),
        (on_system("linux"), on_system("windows"), Extent.NARROWER),
    ],
)
def test_where_a_check_counts_now(was, now, expected):
    assert extent(was, now) is expected
