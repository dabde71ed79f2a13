import pytest

from tests.checks.specs.rules.specs import lint


@pytest.mark.parametrize("name", ["l0_a-b_7.md", "lcritical_a_b_CART-7.md", "lp1_a_CART-T7.md", "lextend_a_ad-hoc.md"])
def test_known_names(name):
    assert lint(path=f"test-specs/cart/{name}") == []
    assert lint(path=f"test-specs/cart/{name.partition('_')[2]}"[:-3] + " copy.md") == ["name"]
