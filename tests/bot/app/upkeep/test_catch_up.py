"""What catching up costs and what it puts right, through the real server process."""

import time

import pytest

from tests.standin import App, eventually
from tests.standin.shop import CLEAN, FILES


def test_an_idle_round_costs_nothing_of_the_rate_limit_and_a_deleted_check_run_comes_back(own_github, tmp_path):
    github, shop = own_github, own_github.repository(FILES)
    for name in "abc":
        github.repository(FILES, name, beside=shop)
    with App(github, tmp_path / "data", CATCH_UP_SECONDS=1):
        pull = shop.open(CLEAN)
        pull.verdict("success")
        eventually(lambda: any(call.status == 304 for call in shop.calls("/check-runs$")), "a second look")
        before, rounds = len(github.requests), len(shop.calls("/pulls$"))
        eventually(lambda: len(shop.calls("/pulls$")) >= rounds + 2)
        counted = [call for call in github.requests[before:] if call.token and not call.path.startswith("/git/")]
        assert {call.status for call in counted} - {None} == {304}
        shop.check_runs.clear()
        pull.verdict("success")
        assert pull.said() == []


def test_a_lost_delivery_is_found_behind_any_number_and_later_rounds_read_only_the_new(own_github, tmp_path):
    github, shop = own_github, own_github.repository(FILES)
    group = shop.queue([shop.open(CLEAN)])
    github.deliveries[-1]["at"] = time.time() - 7200
    arrived = {"event": "ping", "payload": {}, "status_code": 202, "at": time.time() - 3600}
    github.deliveries += [{**arrived, "id": next(github.ids), "guid": str(number)} for number in range(700)]
    with App(github, tmp_path / "data", CATCH_UP_SECONDS=1):
        group.verdict("success")

        def last_rounds_read_one_page():
            return not any("page" in call.query for call in github.calls("GET /app/hook/deliveries")[-2:])

        eventually(last_rounds_read_one_page)


@pytest.mark.parametrize(
    ("route", "message"),
    [
        ("POST {}/check-runs", "Repository was archived so is read-only."),
        ("POST {}/check-runs", "Repository has been locked for migration."),
        ("GET {}/pulls/1$", "Pull requests are disabled for this repository."),
    ],
)
def test_a_lasting_refusal_is_not_retried_and_catching_up_judges_once_it_ends(app, github, shop, route, message):
    refusal = github.fail(route.format(f"/repos/{shop.full_name}"), 403, times=1000, message=message)
    pull = shop.open(CLEAN)
    refusal.reached()
    app.settle()
    assert refusal.hits == 1
    refusal.end()
    shop.catch_up()
    pull.verdict("success")


def test_a_missing_permission_is_retried_until_it_is_granted(github, shop):
    message = "Resource not accessible by integration"
    github.fail(f"POST /repos/{shop.full_name}/check-runs", 403, times=5, message=message)
    shop.open(CLEAN).verdict("success")


@pytest.mark.parametrize("facts", [{"archived": True}, {"disabled": True}, {"has_pull_requests": False}])
def test_a_repository_that_takes_no_pull_requests_is_left_alone(app, github, shop, facts):
    shut = github.repository(FILES, "shut", beside=shop)
    shut.facts |= facts
    shop.catch_up()
    app.settle()
    assert shop.calls("/pulls$") and not shut.calls()


def test_a_repository_that_was_added_since_the_last_round_is_found(app, github, shop):
    shop.catch_up()
    app.settle()
    added = github.repository(FILES, "added", beside=shop)
    with added.withholding():
        pull = added.open(CLEAN)
    shop.catch_up()
    pull.verdict("success")
