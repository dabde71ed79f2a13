import pytest

from tests.checks.specs.rules.specs import TABLE, lint
from tests.shop import ROWS


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (("total text | asserted", "total text | "), "coverage-map Step 1: Open the cart"),
        (("total text | asserted", "total text | TBD"), "coverage-map Step 1: Open the cart"),
        (("total text | asserted", "— | asserted"), "coverage-map Step 1: Open the cart"),
        (("total text | asserted", "total text | we will see"), "coverage-map Step 1: Open the cart?"),
        (("total text | asserted", "— | out-of-scope"), "coverage-map Step 1: Open the cart?"),
    ],
)
def test_each_fault(edit, fault):
    assert lint(edit) == [fault]


@pytest.mark.parametrize(
    "edit",
    [
        ("| asserted |", "| ✅ Pass |"),
        ("| asserted |", "| **covered** *(twice)* |"),
        (ROWS[0], f"| Precondition: signed in | — | fixture | n/a | covered |\n| **Part A** | | | | |\n{ROWS[0]}"),
        (TABLE, "| Case element | Coverage |\n|-|-|\n| Open the cart | asserted in step 1 |\n"),
        (
            TABLE,
            "| Step # | Case text | AFS Status | Assertion | Notes |\n|-|-|-|-|-|\n| 1 | Open | asserted | total | |\n",
        ),
        (TABLE, "1. Open the cart → step 1 → asserted\n"),
    ],
)
def test_each_spelling_is_clean(edit):
    assert lint(edit) == []
