import pytest

from checks.masking.product.edits import read_product_change
from tests.memory import change_of

DISCOUNT = 'def discount(code):\n    if code == "SPRING":\n        return 15\n    return 0\n'


def edits(now, was=DISCOUNT, path="shop.py"):
    change = change_of({path: was}, {path: now})
    return read_product_change([path], change.base, change.head).edits


@pytest.mark.parametrize(
    "returned",
    [
        "return 15  # tidied",
        '"""The discount."""\n        return 15',
        "return 15\n        print(code)",
        "cut = 15\n        return cut",
        "return 15 + 0",
        "unused = 1\n        return 15",
        "code = code\n        return 15",
        "if False:\n            log()\n        return 15",
    ],
)
def test_an_idle_edit_is_none(returned):
    assert edits(DISCOUNT.replace("return 15", returned)) == []


def test_a_changed_value_is_no_cut_and_a_lost_branch_is():
    (changed,) = edits(DISCOUNT.replace("15", "20"))
    assert (changed.removed, changed.added, changed.is_cut) == ({"15"}, {"20"}, False)
    (cut,) = edits("def discount(code):\n    return 0\n")
    assert cut.is_cut and not cut.is_gone


def test_code_that_moves_into_a_new_function_is_not_cut():
    moved = DISCOUNT.replace("discount", "lookup") + "def discount(code):\n    return lookup(code)\n"
    assert not any(edit.is_cut for edit in edits(moved))


def test_a_renamed_definition_is_not_gone_and_a_deleted_one_is():
    assert not any(edit.is_gone for edit in edits(DISCOUNT.replace("discount", "rebate")))
    assert [edit.label for edit in edits("RATE = 1\n") if edit.is_gone] == ["discount in shop.py"]


def test_a_binary_file_changes_by_its_bytes():
    assert len(edits(b"\x89PNG\0\xfe", b"\x89PNG\0\xff", "app/logo.png")) == 1


def listing(name, numbers):
    return f"def {name}():\n    return {list(numbers)}\n"


@pytest.mark.parametrize(("length", "is_renamed"), [(89, False), (90, True), (133, True), (134, False)])
def test_a_renamed_definition_keeps_nearly_all_of_the_old_one_and_adds_little(length, is_renamed):
    found = edits(listing("rebates", range(length)), listing("discounts", range(100)))
    assert all(len(edit.removed) < 100 for edit in found) is is_renamed


@pytest.mark.parametrize(("had", "kept", "is_gone"), [(100, 74, True), (100, 75, False), (4, 4, True), (5, 5, False)])
def test_a_definition_is_not_gone_while_most_of_it_turns_up_in_another(had, kept, is_gone):
    found = edits(listing("rebates", [*range(kept), *range(500, 600)]), listing("discounts", range(had)))
    assert any(edit.is_gone for edit in found) is is_gone
