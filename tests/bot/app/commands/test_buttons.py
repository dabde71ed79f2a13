"""An admin's waiver on their own pull request, and the button that confirms it, through the real server process."""

import pytest

from tests.standin import eventually
from tests.standin.shop import CONFIG, FILES, SKIP, cart_tests


@pytest.fixture
def pull(shop):
    """An admin's pull request with two findings, the first of which they have waived."""
    pull = shop.open(cart_tests(["total", "count"]), by="ada")
    pull.verdict()
    pull.first, pull.second = pull.ids()
    assert pull.command(f"/waive {pull.first} the first", by="ada") == "+1"
    pull.offer = pull.verdict("failure")
    return pull


def waived(app, pull):
    app.settle()
    return pull.runs[-1]["output"]["summary"].count("Waived by ada")


def test_it_takes_effect_when_they_press_the_button_and_not_on_a_re_run(app, pull):
    pull.command(f"/waive {pull.second} the second", by="ada")
    summary = pull.verdict("action_required")["output"]["summary"]
    assert summary.startswith("**Waiting for ada") and f"`{pull.second}`: the second" in summary
    pull.rerun()  # a token can do this
    assert pull.verdict()["conclusion"] == "action_required"
    pull.press("confirm", by="ada")
    run = pull.verdict()
    assert (run["conclusion"], run.get("actions")) == ("success", None)
    assert "2 self-waived" in run["output"]["title"]
    pull.command(f"/unwaive {pull.first}", by="max")
    assert pull.verdict()["conclusion"] == "failure"


def test_a_press_covers_only_what_its_check_showed(app, pull):
    pull.command(f"/waive {pull.second} slipped in", by="ada")
    pull.verdict()
    pull.press("confirm", by="ada", run=pull.offer)
    assert pull.verdict()["conclusion"] == "action_required"
    assert waived(app, pull) == 1


def test_a_press_does_not_bring_back_what_was_taken_back(app, pull):
    pull.command(f"/unwaive {pull.first}", by="max")
    assert "actions" not in pull.verdict()
    pull.press("confirm", by="ada", run=pull.offer)
    assert waived(app, pull) == 0


@pytest.mark.parametrize(("by", "access"), [("max", "admin"), ("ada", "write")])
def test_only_the_giver_confirms_and_only_as_an_admin(app, pull, by, access):
    pull.repo.people[by] = access
    press = pull.press("confirm", by=by)
    eventually(lambda: any("Only the admin who gave" in comment["body"] for comment in pull.comments))
    app.github.send(press)
    assert waived(app, pull) == 0
    assert sum("to no effect" in comment["body"] for comment in pull.comments) == 1


def test_only_a_confirmed_waiver_outlives_the_merge(app, pull):
    shop = pull.repo
    shop.set_branch("release", shop.branches["main"])
    pull.press("confirm", by="ada")
    pull.verdict()
    pull.command(f"/waive {pull.second} never confirmed", by="ada")
    pull.verdict()
    pull.merge()
    app.settle()
    backport = shop.open(cart_tests(["total", "count"]), base="release", by="ada")
    assert "actions" not in backport.verdict("failure")
    assert waived(app, backport) == 1


def test_where_the_base_says_admin_no_press_is_needed_until_a_retarget(shop):
    shop.push({CONFIG: "waivers: {author: admin}\n"}, branch="lax")
    pull = shop.open(base="lax", head=shop.commit(shop.branches["main"], SKIP), by="ada")
    pull.verdict()
    pull.command(f"/waive {pull.ids()[0]} mine", by="ada")
    assert pull.verdict()["conclusion"] == "success"
    pull.retarget("main")
    assert pull.verdict()["conclusion"] == "action_required"


def test_passing_ones_own_commit_unchecked_needs_the_press_too(github):
    pull = github.repository({**FILES, CONFIG: "mode: [\n"}).open(SKIP, by="ada")
    pull.verdict("failure")
    pull.command("/waive unchecked the configuration is broken", by="ada")
    assert "This commit, unchecked" in pull.verdict("failure")["output"]["summary"]
    pull.press("confirm", by="ada")
    assert pull.verdict()["conclusion"] == "success"
