from checks.specs.cases.automation import Automation
from checks.specs.markdown_cases.files import cases_in_git
from tests.repo import changing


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
