import pytest

from checks.specs.cases.ids import id_key, keys_in


@pytest.mark.parametrize(
    ("case_id", "carried", "not_carried"),
    [
        (
            "SHOP-201",
            ["Cart @SHOP-201", "shop_201", "testShop201Saves", "SHOP201"],
            ["SHOP-2010", "201", "WORKSHOP-201"],
        ),
        ("C42", ["C42 saves", "@42", "[TC-042]", "42", "test_42_saves"], ["shows 42 rows", "Step 42: pay", "SHOP-42"]),
        ("A11Y-T7", ["@A11Y-T7", "test_a11y_t7"], ["A11Y-7"]),
    ],
)
def test_an_id_is_known_in_every_spelling(case_id, carried, not_carried):
    assert [label for label in carried + not_carried if id_key(case_id) in keys_in(label)] == carried
