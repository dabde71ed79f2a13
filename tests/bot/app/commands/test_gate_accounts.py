"""An orchestrator in `report.gate_accounts` gives the independent verdict. Through the real server process."""

import pytest

from tests.standin.shop import CLEAN, CONFIG, FILES, run_report

GREEN, BOT = "GREEN 3/3", "Conductor[bot]"


def config(gate="second-person", accounts='"conductor[bot]", rita'):
    return {CONFIG: f"report: {{gate: {gate}, gate_accounts: [{accounts}]}}\n"}


def opened(github, body=None, gate="second-person", **options):
    pull = github.repository(FILES | config(gate)).open(CLEAN, body=body or run_report(), **options)
    pull.verdict("action_required")
    return pull


def now(app, pull):
    app.settle()
    return pull.runs[-1]["conclusion"]


@pytest.mark.parametrize("account", [BOT, "rita"], ids=["bot", "reader"])
@pytest.mark.parametrize("way", ["command", "edit"])
def test_a_listed_account_gives_the_verdict_until_it_is_taken_off_the_list(app, github, way, account):
    pull = opened(github)
    pull.comment(f"/gate {GREEN}", by=account) if way == "command" else pull.describe(run_report(GREEN), by=account)
    assert now(app, pull) == "success"
    pull.repo.push(config(accounts=""))
    pull.command("/recheck", by="max")
    assert now(app, pull) == "action_required"


@pytest.mark.parametrize("gate", ["second-person", "filled"])
def test_never_on_its_own_pull_request(app, github, gate):
    pull = opened(github, gate=gate, by=BOT)
    assert "never on its own pull request" in pull.command(f"/gate {GREEN}", by=BOT)
    pull.describe(run_report(GREEN), by=BOT)
    assert now(app, pull) == "action_required"


def test_the_list_gives_nothing_else_and_nothing_to_a_namesake(app, github):
    pull = opened(github)
    assert "A bot cannot" in pull.command("/waive report.gate-pending It ran.", by=BOT)
    assert "write access" in pull.command(f"/gate {GREEN}", by="conductor")
    assert "lists it" in pull.command(f"/gate {GREEN}", by="rita[bot]")
    assert now(app, pull) == "action_required"


def test_a_pull_request_cannot_list_its_own_gate(app, github):
    pull = github.repository(FILES | config(accounts="")).open(CLEAN | config(), body=run_report())
    pull.verdict()
    assert "lists it" in pull.command(f"/gate {GREEN}", by=BOT)
    pull.describe(run_report(GREEN), by=BOT)
    app.settle()
    assert "gate-pending" in pull.runs[-1]["output"]["summary"]


def test_its_verdict_may_be_red_and_goes_stale(app, github):
    pull = opened(github)
    assert pull.command("/gate RED 1/3", by=BOT) == "+1"
    assert now(app, pull) == "failure"
    assert pull.command("/gate GREEN 1/1 ×3 consecutive runs", by=BOT) == "+1"
    assert now(app, pull) == "success"
    pull.push({"more.py": "x = 1\n"})
    assert now(app, pull) == "action_required"


def test_filling_one_report_does_not_vouch_for_the_authors_other(app, github):
    first = run_report(GREEN).replace("CART-1", "CART-2")
    pull = opened(github, first + run_report())
    pull.describe(first + run_report(GREEN), by=BOT)
    assert now(app, pull) == "action_required"


def test_its_command_counts_although_the_delivery_was_lost(github):
    pull = opened(github)
    with pull.repo.withholding():
        pull.comment(f"/gate {GREEN}", by=BOT)
    pull.repo.catch_up()
    pull.verdict("success")
