"""The regression protocol, as people write it."""

import pytest

from checks.additive.reruns import Reruns
from checks.core.finding import Finding
from checks.suite.suites import Suites
from tests.memory import change_of

FILES = ["tests/cart/promo.spec.ts", "tests/cart/failed_payment.spec.ts"]
PROMO, PAYMENT = FILES


def left(body):
    change = change_of(dict.fromkeys(FILES, ""), {}, body)
    return list(Reruns(change, Suites(change)).unless_rerun(Finding("Changed.", "Undo it."), FILES))


@pytest.mark.parametrize(
    "body",
    [
        f"- {PROMO}: GREEN 3/3\n- `{PAYMENT}` — passed",
        f"1. **{PROMO}** ✅\r\n2. [{PAYMENT}](https://example.invalid/failures) `GREEN 3/3`",
        f"| file | result |\n|---|---|\n| {PROMO} | PASS |\n| {PAYMENT} | 12 passed, 0 failed |",
        "- [x] promo.spec.ts green\n- [x] failed\\_payment.spec.ts green",
        f"- Re-run, all GREEN 3/3:\n  - {PROMO}\n  - {PAYMENT}",
        f"- {PROMO}, {PAYMENT}: GREEN 3/3.",
        "- tests/cart/: GREEN 3/3",
        "- `./tests/**`: passed",
        "- tests: GREEN",
        "- tests\\cart: GREEN",
        "- Full suite: GREEN 3/3",
        "Re-ran the full suite: GREEN 3/3",
    ],
)
def test_descriptions_that_clear_it(body):
    assert left(body) == []


@pytest.mark.parametrize(
    "body",
    [
        "",
        f"- {PROMO}\n- {PAYMENT}",
        f"- {PROMO}: GREEN 3/3",
        f"- {PROMO}: GREEN 3/3\n- {PAYMENT}: GREEN 2/3",
        f"- full suite: GREEN\n- {PAYMENT}: RED 0/3",
        "- full suite: not passing yet",
        "- full suite: should pass",
        "- full suite: 10 passed, 1 failed",
        "- [ ] full suite passes",
        "<!--\n- full suite: GREEN\n-->",
        "```\n- full suite: GREEN\n```",
        "> - full suite: GREEN",
        "- tests/car: GREEN\n- other/cart/: GREEN",
        "- The tests passed",
        "## Run Report — TC-1\n\n- **Steps passed:** full suite GREEN 3/3\n",
    ],
)
def test_descriptions_that_do_not(body):
    assert len(left(body)) == 1


def test_the_finding_names_what_is_missing_or_red_and_its_table_can_be_filled_in():
    [finding] = left(f"- {PAYMENT}: RED 1/3")
    assert finding.message == f"Changed. No re-run is given for {PROMO}. The re-run of {PAYMENT} is not green."
    assert len(left(finding.template)) == 1
    assert left(finding.template.replace("| |", "| GREEN 3/3 |")) == []
