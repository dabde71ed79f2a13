import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.cases import Step
from checks.documents.case.automation import Automation
from checks.documents.case.files import cases_in_git
from checks.documents.case.ids import id_key, keys_in
from checks.documents.case.parse import parse_case
from checks.documents.case.steps import named_steps, own_steps
from checks.documents.case.text import scenario_of, steps_of
from tests.repo import changing

STEPS = (Step("Open the cart", "It is empty"), Step("Add a lamp", "It shows 1"))


@pytest.mark.parametrize(
    "text",
    [
        "## Steps\n1. Open the cart\n2. Add a lamp\n## Expected results\n1. It is empty\n2. It shows 1",
        "## Test Steps\n1. Open the cart\n1. Add a lamp\n## Expected\n- It is empty\n- It shows 1",
        "## Steps\n1. Open the cart\n   - **Expected:** It is empty\n2. Add a lamp → It shows 1",
        "## Steps\n| # | Action | Expected Result |\n|-|-|-|\n|1|Open the cart|It is empty|\n|2|Add a lamp|It shows 1|",
        "## Steps\n| Step | Result |\n|-|-|\n|1. Open the cart|It is empty|\n|2. Add a lamp|It shows 1|",
        "### Step 1 — Open the cart\n**Expected:** It is empty\n### Step 2: Add a lamp\nExpected result: It shows 1",
        "## Scenario\n```gherkin\nWhen Open the cart\nThen It is empty\nWhen Add a lamp\nThen It shows 1\n```",
        "**Steps:**\n1. Open the cart\n2. Add a lamp\n\n**Expected results:**\n1. It is empty\n2. It shows 1",
    ],
)
def test_each_way_to_write_steps(text):
    case = parse_case("CART-1", "tasks/CART-1.md", f"# CART-1: Steps to a lamp\n\n{text}\n")
    assert (case.name, case.steps) == ("Steps to a lamp", STEPS)


def test_a_case_is_found_by_name_or_front_matter_and_read_from_the_base():
    one, two = "## Steps\n1. Open\n", "## Steps\n1. Open\n2. Add\n"
    base = {
        "test-specs/cart/CART-1_add.md": two,
        "test-specs/cart/CART-12.md": one,
        "test-specs/cart/l2_add_CART-1.md": f"**Status:** blocked\n{one}",
        "test-specs/cart/remove.md": f"---\nid: CART-2\nstatus: draft\n---\n{two}",
        "elsewhere/CART-4.md": one,
    }
    with changing(base, {"test-specs/cart/CART-1_add.md": one, "test-specs/CART-3.md": one}) as change:
        cases = [cases_in_git(change, Automation()).fetch_case(f"CART-{n}") for n in (1, 2, 3, 4)]
    assert [case and len(case.steps) for case in cases] == [2, 2, 1, None]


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


@pytest.mark.parametrize(
    ("title", "numbers"),
    [
        ("Step 2: Pay", (2,)),
        ("2. Pay", (2,)),
        ("4-5 click Run", (4, 5)),
        ("Part A steps 1–3 (pay)", (1, 2, 3)),
        ("Steps 2 and 4", (2, 4)),
        ("Step 2 - 3 rows show", (2,)),
        ("7 Repeat 4-6 for a lamp", (7,)),
        ("Repeat steps 4-6", ()),
        ("Result (restates step 3)", ()),
        ("32-character names", ()),
    ],
)
def test_a_title_gives_its_own_numbers(title, numbers):
    assert own_steps(title)[0] == numbers


@given(
    st.lists(st.sampled_from(["1. ", "Step ", "2", "-", " ", "\n", "When ", "Then ", "→", "x", "٣", "## Steps\n", "|"]))
)
def test_any_text_can_be_read(parts):
    text = "".join(parts)
    assert all(isinstance(step, Step) for step in (*steps_of(text, text), *scenario_of(text)[1]))
    assert all(0 <= number < 1000 for number in (*own_steps(text)[0], *named_steps(text)))
    assert parse_case("A-1", "A-1.md", text).id == "A-1"
