import pytest

from checks.markdown import parse as markdown
from checks.specs.clarifications import clarifications_in
from checks.specs.files import clarifications
from tests.repo import changing


def read(text):
    return [each for each in clarifications_in(markdown.parse(text), None) if each.tickets]


@pytest.mark.parametrize(
    "text",
    [
        'CLARIFICATION CART-7: "the total is rounded" follows the product.',
        "- **Clarification** (#7): The total is rounded, by design.",
        "CLARIFICATION:\n\n- test_the_total_is_rounded follows the product\n- ticket CART-7",
        "## Clarifications\n\n1. `theTotalIsRounded` is stale, see [here](https://example.invalid/browse/CART-7).",
        "| Test | Note |\n|---|---|\n| the total is rounded | CLARIFICATION CART-7 |",
        "> **CLARIFICATION** CART-7: the total is rounded",
    ],
)
def test_each_spelling_names_its_test(text):
    assert any(each.names_test("the total is rounded @smoke") for each in read(text))
    assert any(each.names_test("test_the_total_is_rounded") for each in read(text))
    assert not any(each.names_test("the total is shown") for each in read(text))


@pytest.mark.parametrize(
    "text",
    [
        "CLARIFICATION",
        "CLARIFICATION: the total is rounded",
        "CLARIFICATION #TBD: the total is rounded",
        "<!-- CLARIFICATION CART-7: the total is rounded -->",
        "```\nCLARIFICATION CART-7: the total is rounded\n```",
        "No CLARIFICATION is needed for CART-7: the total is rounded",
        "I asked for clarification in CART-7: the total is rounded",
        "CLARIFICATION CART-7: the tax shows\nCLARIFICATION: the total is rounded",
        "CLARIFICATION CART-7: the tax shows\n\nAlso, the total is rounded",
    ],
)
def test_these_clarify_nothing(text):
    assert not any(each.names_test("the total is rounded") for each in read(text))


def test_one_word_must_be_quoted():
    assert not read("CLARIFICATION CART-7: it works now")[0].names_test("works")
    assert read("CLARIFICATION CART-7: 'works' is stale")[0].names_test("works")
    assert read("CLARIFICATION CART-7: test_total is stale")[0].names_test("test_total")


def test_a_step_is_named_by_number_or_else_by_its_words():
    [numbered] = read("CLARIFICATION CART-7: steps 2-3 and 5 are stale. Open the cart instead.")
    assert [n for n in range(1, 7) if numbered.names_step(n, "Open the cart")] == [2, 3, 5]
    assert numbered.names_marker("Step 5: Pay")
    [worded] = read('CLARIFICATION CART-7: "Open the cart" is stale.')
    assert worded.names_marker("Step 4: Open the cart")
    assert not worded.names_marker("Step 5: Open the wishlist")


def test_they_come_from_the_description_and_from_changed_specs_only():
    spec = "# Pay\n\n**Status:** blocked\n\nCLARIFICATION {}: step 2 is stale.\n"
    base = {"test-specs/cart/l2_old_CART-1.md": spec.format("CART-10")}
    head = {f"test-specs/cart/l2_new_CART-{n}.md": spec.format(ticket) for n, ticket in ((2, "CART-20"), (3, "CART-3"))}
    with changing(base, head, "CLARIFICATION CART-30: step 1") as change:
        found = [(each.path, each.line, each.tickets) for each in clarifications(change)]
    assert found == [(None, 1, ("CART-30",)), ("test-specs/cart/l2_new_CART-2.md", 5, ("CART-20",))]


def test_a_crafted_document_gives_a_bounded_amount_to_compare():
    assert len(read("## Clarifications CART-7\n\n" + "a\n\n" * 5_000)) == 500
    repeated = read("## Clarifications CART-7 " + "word " * 6_000 + "\n\n" + "a\n\n" * 400)
    assert 0 < sum(len(each.text) for each in repeated) <= 200_000
