import pytest

from checks.masking.matching.replacements import propose_replacements
from tests.checks.masking.profiles import claim


def test_the_same_subject_comes_before_the_same_value():
    old, same_value, same_subject = claim("cart.total == 42"), claim("cart.tax == 42"), claim("cart.total > 0")
    assert propose_replacements([old], [same_value, same_subject]) == [(old, same_subject)]


@pytest.mark.parametrize(
    ("old", "new", "is_proposed"),
    [
        ("cart.net.total == 42", "cart.net.tax == 7", True),
        ("cart.net.total == 42", "cart.net.tax.rate == 7", False),
        ("total == 'paid in full'", "label == 'paid in full'", True),
        ("total == 1", "label == 1", False),
    ],
)
def test_checks_of_different_subjects_have_to_be_close(old, new, is_proposed):
    assert bool(propose_replacements([claim(old)], [claim(new)])) is is_proposed
