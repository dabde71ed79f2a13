import pytest

from checks.masking.matching.claim import Profile
from checks.masking.matching.successors import propose_successors
from tests.checks.masking.profiles import in_file


def with_inputs(name, kept):
    """A test with twenty inputs, so many of which are those of every other."""
    inputs = ", ".join(str(n if n < kept else 500 + n) for n in range(20))
    return [Profile(test) for test in in_file(f"def {name}():\n    assert price({inputs})")]


@pytest.mark.parametrize(
    ("name", "kept", "is_proposed"),
    [("test_cost", 12, True), ("test_cost", 11, False), ("test_Fare", 1, True), ("test_Fare", 0, False)],
)
def test_a_successor_has_to_be_alike_or_related_under_the_same_title(name, kept, is_proposed):
    assert bool(propose_successors(with_inputs("test_fare", 20), with_inputs(name, kept)).pairs) is is_proposed
