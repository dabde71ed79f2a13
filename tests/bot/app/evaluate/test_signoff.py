"""An agent's warnings and behaviour changes wait for a person, through the real server process."""

import time

import pytest

from tests.standin import eventually
from tests.standin.shop import CLEAN, CONFIG, FILES, SKIP, SOURCE, cart_tests

AGENT = "coder[bot]"


def with_fee(fee):
    """The total gains a fee, and its test follows."""
    source = SOURCE.replace("return sum(prices)", f"return sum(prices) + {fee} * bool(prices)")
    return {"cart.py": source, **cart_tests(total=3 + fee)}


def conclusion(app, pull):
    app.settle()
    return pull.runs[-1]["conclusion"]


@pytest.fixture
def pull(shop):
    pull = shop.open(with_fee(1), by=AGENT)
    pull.held = pull.verdict("action_required")
    return pull


def test_only_an_agents_pull_request_with_something_to_look_at_waits(app, shop, pull):
    assert pull.held["output"]["title"] == "WAITING FOR A PERSON: 1 behaviour change to look at"
    assert [action["identifier"] for action in pull.held["actions"]] == ["accept"]
    trailer = "Add a fee\n\nCo-authored-by: Claude <noreply@anthropic.com>"
    others = [shop.open(CLEAN, by=AGENT), shop.open(with_fee(2)), shop.open(with_fee(3), message=trailer)]
    assert [conclusion(app, each) for each in others] == ["success", "success", "action_required"]
    assert others[1].runs[-1]["output"]["title"] == "APPROVED: 1 behaviour change to look at"


def test_an_approval_holds_for_what_its_giver_saw_until_it_is_dismissed(app, pull):
    approval = pull.review("", by="max", state="APPROVED")
    assert "Signed off by max." in pull.verdict("success")["output"]["summary"]
    pull.push(CLEAN)
    assert conclusion(app, pull) == "success"
    pull.dismiss(approval, by="ada")
    assert conclusion(app, pull) == "action_required"
    pull.review("", by="max", state="APPROVED")
    assert conclusion(app, pull) == "success"
    pull.push(with_fee(2))
    assert conclusion(app, pull) == "action_required"


def test_reviews_that_do_not_count(app, pull):
    pull.review("", by="stranger", state="APPROVED")
    pull.review("", by="other[bot]", state="APPROVED")
    pull.review("Looks fine.", by="max")
    pull.review("", by="ada", state="CHANGES_REQUESTED")
    assert conclusion(app, pull) == "action_required"
    assert len(pull.runs) == 1, "a review that changes nothing brings no new run"


def test_an_account_that_is_listed_as_an_agent_neither_approves_nor_waives_for_another(app, github):
    pull = github.repository({**FILES, CONFIG: "signoff: {agents: [Max]}"}).open(with_fee(1), by=AGENT)
    pull.verdict("action_required")
    pull.review("", by="max", state="APPROVED")
    assert "A bot cannot" in pull.command("/waive behaviour.changed it is intended", by="max")
    assert conclusion(app, pull) == "action_required"
    pull.review("", by="ada", state="APPROVED")
    pull.verdict("success")


def test_a_request_for_changes_takes_an_approval_back(app, pull):
    pull.review("", by="max", state="APPROVED")
    pull.verdict("success")
    pull.review("", by="max", state="CHANGES_REQUESTED")
    assert conclusion(app, pull) == "action_required"


def test_an_approval_of_an_earlier_commit_does_not_cover_what_was_pushed_meanwhile(app, pull):
    reviewed = pull.head
    pull.push(with_fee(2))
    pull.verdict("action_required")
    pull.review("", by="max", state="APPROVED", commit=reviewed)
    assert conclusion(app, pull) == "action_required"


def test_an_approval_from_before_the_check_covers_nothing(app, pull):
    pull.review("", by="max", state="APPROVED", at=time.time() - 60)
    assert conclusion(app, pull) == "action_required"


def test_the_button_takes_a_person_with_write_access_and_covers_only_its_own_check(app, pull):
    for who in ("stranger", AGENT):
        pull.press("accept", by=who)
    assert conclusion(app, pull) == "action_required"
    eventually(lambda: len([item for item in pull.said() if "to no effect" in item["body"]]) == 2)
    pull.push(with_fee(2))
    pull.verdict("action_required")
    pull.press("accept", by="max", run=pull.held)
    assert conclusion(app, pull) == "action_required"
    pull.press("accept", by="max")
    assert pull.verdict("success")["output"]["title"] == "APPROVED: 1 behaviour change signed off"


def test_the_author_may_press_the_button_but_it_clears_no_error(app, shop):
    pull = shop.open(with_fee(1), by="ada", message="Add a fee\n\nCo-authored-by: Claude <noreply@anthropic.com>")
    pull.verdict("action_required")
    pull.press("accept", by="ada")
    pull.verdict("success")
    pull.push({"cart.py": SOURCE, **SKIP})
    pull.verdict("failure")
    pull.review("", by="max", state="APPROVED")
    assert conclusion(app, pull) == "failure"


def test_the_merge_queue_asks_for_the_same_signoff(app, shop, pull):
    assert shop.queue([pull]).verdict()["conclusion"] == "action_required"
    pull.review("", by="max", state="APPROVED")
    pull.verdict("success")
    shop.push({"tick.md": "So that the queue makes another commit."})
    assert shop.queue([pull]).verdict()["conclusion"] == "success"
