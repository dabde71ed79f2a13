"""The independent verdict: who gave it, and for which diff. Through the real server process."""

import time

import pytest

from tests.standin.shop import CLEAN, CONFIG, FILES, SOURCE, run_report

GREEN = "GREEN 3/3"
CHANGE = {"cart.py": SOURCE + "\n\ndef is_empty(prices):\n    return not prices\n"}


def repository(github, gate="second-person"):
    return github.repository({**FILES, CONFIG: f"report: {{gate: {gate}}}\n"})


@pytest.fixture
def pull(github):
    pull = repository(github).open(CHANGE, body=run_report())
    assert "gate-pending" in pull.verdict("action_required")["output"]["summary"]
    return pull


def now(app, pull):
    app.settle()
    return pull.runs[-1]["conclusion"]


def test_a_second_person_fills_it_by_editing_the_description(pull):
    pull.describe(run_report(GREEN), by="max")
    pull.verdict("success")


def test_an_authors_later_edit_of_other_words_does_not_make_it_theirs(app, pull):
    pull.describe(run_report(GREEN), by="max")
    pull.describe("More context.\n\n" + run_report(GREEN), by="wes")
    assert now(app, pull) == "success"


def test_the_authors_own_is_self_filled_until_a_valid_gate_command(app, pull):
    pull.describe(run_report(GREEN), by="wes")
    assert "gate-self-filled" in pull.verdict("failure")["output"]["summary"]
    pull.describe("A reviewer's note.\n\n" + run_report(GREEN), by="max")
    assert "other than the author" in pull.command(f"/gate {GREEN}", by="wes")
    assert "write access" in pull.command(f"/gate {GREEN}", by="rita")
    assert "no verdict" in pull.command("/gate fine", by="max")
    assert now(app, pull) == "failure"
    assert pull.command("/gate green 3/3", by="max") == "+1"
    pull.verdict("success")


@pytest.mark.parametrize("gate", ["second-person", "filled"])
def test_a_row_that_came_filled_is_self_filled(github, gate):
    run = repository(github, gate).open(CHANGE, body=run_report(GREEN)).verdict()
    assert (run["conclusion"], "gate-self-filled" in run["output"]["summary"]) == ("failure", True)


def test_a_row_that_was_filled_before_the_apps_first_look_came_filled_until_the_edit_is_heard_of(github):
    shop = repository(github, "filled")
    with shop.withholding() as late:
        pull = shop.open(CHANGE, body=run_report())
        pull.describe(run_report(GREEN))
    github.send(late[0])
    assert "gate-self-filled" in pull.verdict("failure")["output"]["summary"]
    github.send(late[1])
    pull.verdict("success")


def test_a_team_on_one_account_may_fill_it_after_opening(github):
    pull = repository(github, "filled").open(CHANGE, body=run_report())
    pull.verdict("action_required")
    pull.describe(run_report(GREEN), by="wes")
    output = pull.verdict("success")["output"]
    assert "self-attested" in (output["summary"] + output["text"]).lower().replace("\\", "")


def test_blanking_the_row_brings_back_no_older_gate_command(app, pull):
    pull.command(f"/gate {GREEN}", by="max")
    time.sleep(1)
    pull.describe(run_report("RED 1/3"), by="ada")
    pull.describe(run_report(), by="wes")
    assert now(app, pull) == "action_required"


def test_an_author_without_write_access_cannot_overrule_a_gate_command(app, github):
    pull = repository(github, "filled").open(CHANGE, body=run_report(), by="rita")
    pull.verdict()
    pull.command("/gate RED 1/3", by="max")
    time.sleep(1)
    pull.describe(run_report(GREEN), by="rita")
    assert now(app, pull) == "failure"


def test_filling_one_report_does_not_vouch_for_another(app, github):
    first = run_report(GREEN).replace("CART-1", "CART-2")
    pull = repository(github).open(CHANGE, body=first + run_report())
    pull.verdict()
    pull.describe(first + run_report(GREEN), by="max")
    assert now(app, pull) == "action_required"


@pytest.mark.parametrize("gate", ["second-person", "filled"])
def test_a_bots_edit_does_not_count(app, github, gate):
    pull = repository(github, gate).open(CHANGE, body=run_report())
    pull.verdict()
    pull.describe(run_report(GREEN), by="helper[bot]")
    assert now(app, pull) == "action_required"


def test_the_author_cannot_overwrite_a_red_verdict(app, pull):
    pull.command("/gate RED 1/3", by="max")
    assert "gate-red" in pull.verdict("failure")["output"]["summary"]
    pull.describe(run_report(GREEN), by="wes")
    assert now(app, pull) == "failure"


def test_an_edit_that_was_never_delivered_is_nobodys(app, pull):
    pull.describe(run_report("RED 1/3"), by="max")
    with pull.repo.withholding():
        pull.describe(run_report(GREEN), by="wes")
    pull.command("/recheck", by="wes")
    assert now(app, pull) == "action_required"


def test_one_that_nobody_was_seen_to_write_goes_stale_too(github):
    pull = repository(github, "filled").open(CHANGE, body=run_report())
    pull.verdict()
    with pull.repo.withholding():
        pull.describe(run_report(GREEN))
    pull.rerun()
    pull.verdict("success")
    pull.push({"more.py": "x = 1\n"})
    assert pull.verdict()["conclusion"] == "action_required"


@pytest.mark.parametrize("way", ["command", "edit"])
def test_it_holds_through_a_rebase_and_a_base_merge_and_goes_stale_with_the_diff(app, pull, way):
    shop = pull.repo
    pull.comment(f"/gate {GREEN}", by="max") if way == "command" else pull.describe(run_report(GREEN), by="max")
    assert now(app, pull) == "success"
    shop.push({"cart.py": '"""The same file, further up."""\n\n' + SOURCE})
    pull.rebase()
    assert now(app, pull) == "success"
    shop.push({"other.py": "x = 1\n"})
    pull.force_push(shop.combine(pull.head, shop.branches["main"], "Merge main", merge=True))
    assert now(app, pull) == "success"
    text = shop.git("show", f"{pull.head}:cart.py")
    pull.push({"cart.py": text.replace("    return not", "        return not") + "\n"})
    assert now(app, pull) == "action_required"


@pytest.mark.parametrize("way", ["command", "edit"])
def test_a_push_between_the_verdict_and_its_handling_leaves_it_stale(app, github, pull, way):
    with pull.repo.withholding() as late:
        pull.comment(f"/gate {GREEN}", by="max") if way == "command" else pull.describe(run_report(GREEN), by="max")
    pull.push({"more.py": "x = 1\n"})
    pull.verdict()
    github.send(late[0])
    assert now(app, pull) == "action_required"
    assert "edited since" in pull.runs[-1]["output"]["summary"]


def test_no_edit_quote_or_bot_gives_a_gate_command(app, github):
    shop = github.repository({**FILES, CONFIG: "report: {gate: second-person}\n"})
    shop.people["helper[bot]"] = "admin"
    pull = shop.open(CLEAN, body=run_report())
    waiting = pull.verdict()["conclusion"]
    pull.edit_comment(pull.comment("Let me look.", by="max"), "/gate GREEN 3/3", by="wes")
    pull.comment("> /gate GREEN 3/3", by="max")
    pull.comment("/gate GREEN 3/3", by="helper[bot]")
    app.settle()
    assert [run["conclusion"] for run in pull.runs] == [waiting] != ["success"]
    pull.command("/gate GREEN 3/3", by="max")
    pull.verdict("success")
