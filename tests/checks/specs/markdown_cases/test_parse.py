import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.core.cases import Step
from checks.specs.cases.steps import named_steps, own_steps
from checks.specs.cases.text import scenario_of, steps_of
from checks.specs.markdown_cases.parse import parse_case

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


@given(
    st.lists(st.sampled_from(["1. ", "Step ", "2", "-", " ", "\n", "When ", "Then ", "→", "x", "٣", "## Steps\n", "|"]))
)
def test_any_text_can_be_read(parts):
    text = "".join(parts)
    assert all(isinstance(step, Step) for step in (*steps_of(text, text), *scenario_of(text)[1]))
    assert all(0 <= number < 1000 for number in (*own_steps(text).numbers, *named_steps(text)))
    assert parse_case("A-1", "A-1.md", text).id == "A-1"
