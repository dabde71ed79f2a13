"""GitHub's failures, through the real server process."""

import time
from urllib.parse import urlsplit

import pytest

from tests.standin.shop import CLEAN, FILES, SKIP


@pytest.mark.parametrize("status", [500, 520, None])
def test_each_request_may_fail_once(app, github, shop, status):
    steps = [
        "access_tokens",
        "GET .*/pulls/1$",
        "POST .*/check-runs",
        "PATCH .*/check-runs",
        "info/refs",
        "upload-pack",
    ]
    faults = [github.fail(step, status) for step in steps]
    pull = shop.open(SKIP)
    assert "skip-added" in pull.verdict("failure")["output"]["summary"]
    app.settle()
    assert [fault.hits for fault in faults] == [1] * len(steps)
    assert len(pull.runs) == len(pull.review_comments) == 1


def test_a_lost_answer_leaves_no_second_check_run(github, shop):
    github.fail(f"POST /repos/{shop.full_name}/check-runs", after=True)
    pull = shop.open(CLEAN)
    pull.verdict("success")
    assert len(pull.runs) == 1


def test_a_run_whose_every_answer_was_lost_keeps_its_page_and_can_be_waived_by_id(app, github, shop):
    shop.facts["private"] = False
    outage = github.fail(f"(PATCH|GET) /repos/{shop.full_name}/check-runs/", times=1000, after=True)
    retry = github.hold(f"GET /repos/{shop.full_name}/commits/.*/check-runs")
    pull = shop.open(SKIP)
    page = urlsplit(pull.verdict("failure")["details_url"]).path
    retry.reached()
    assert app.get(page)[0] == 200
    pull.comment(f"/waive {pull.ids()[0]} intended", by="max")
    outage.end()
    retry.end()
    app.settle()
    assert pull.runs[-1]["conclusion"] == "success"


@pytest.mark.parametrize("status", [404, 501])
def test_no_verdict_or_command_depends_on_an_optional_route(app, github, shop, status):
    github.fail(f"GET /repos/{shop.full_name}/.*(check-runs|comments|reviews)|/reactions", status, times=1000)
    github.fail(f"POST /repos/{shop.full_name}/check-runs")
    pull = shop.open(SKIP)
    pull.verdict("failure")
    pull.comment("/waive masking.skip-added intended", by="max")
    pull.verdict("success")
    app.settle()
    assert len(pull.review_comments) == 1


def test_a_request_that_hangs_is_given_up_and_sent_again(github, shop):
    github.hold(f"GET /repos/{shop.full_name}/pulls/1$")
    assert shop.open(CLEAN).verdict()["conclusion"] == "success"


@pytest.mark.parametrize("first", ["API", "git"])
def test_an_expired_token_is_replaced(github, shop, first):
    shop.open(CLEAN).verdict()
    fetch = github.hold(f"/git/{shop.full_name}", times=first == "git")
    if first == "git":
        pull = shop.open(SKIP)
        fetch.reached()
    for grant in github.tokens.values():
        grant["expires"] = 0 if grant["installation"] == shop.installation else grant["expires"]
    fetch.end()
    pull = pull if first == "git" else shop.open(SKIP)
    assert "skip-added" in pull.verdict("failure")["output"]["summary"]
    assert 401 in [call.status for call in shop.calls()]


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (403, lambda: {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + 5}),
        (403, lambda: {"Retry-After": 4, "X-RateLimit-Remaining": 4000}),
        (429, lambda: {"Retry-After": 4}),
    ],
    ids=["primary", "secondary", "429"],
)
def test_a_rate_limit_is_waited_out_and_holds_up_nobody_else(github, shop, status, headers):
    limit = github.fail(f"/repos/{shop.full_name}/", status, headers=headers(), message="API rate limit exceeded")
    limited = shop.open(CLEAN)
    limit.reached()
    also_limited = shop.open(SKIP)
    github.repository(FILES).open(CLEAN).verdict("success")
    assert limited.verdict()["conclusion"] == "success"
    assert also_limited.verdict()["conclusion"] == "failure"
    refused, following = shop.calls()[:2]
    assert following.at - refused.at >= 3.9


def test_a_repository_whose_git_hangs_holds_up_no_other(github, shop):
    fetch = github.hold(f"/git/{shop.full_name}", times=100)
    stuck = [shop.open({"n.md": str(number)}) for number in range(10)]
    fetch.reached()
    github.repository(FILES).open(CLEAN).verdict("success")
    github.repository(FILES, "other", beside=shop).open(CLEAN).verdict("success")
    assert not any(run["conclusion"] for run in shop.check_runs)
    fetch.end()
    assert {pull.verdict()["conclusion"] for pull in stuck} == {"success"}


@pytest.mark.parametrize(("what", "cause"), [("/git/{}", "git cannot fetch"), ("GET /repos/{}/pulls/1$", "500")])
def test_a_lasting_fault_fails_the_check_once_with_its_cause_and_mends_itself(app, github, shop, what, cause):
    outage = github.fail(what.format(shop.full_name), 500, times=1000)
    pull = shop.open(CLEAN)
    assert cause in pull.verdict("failure")["output"]["summary"]
    outage.end()
    pull.verdict("success")
    assert len(pull.runs) == 2


def test_a_renamed_repository_is_followed_on_the_same_host(github, shop):
    moved = {"Location": f"{github.api_url}/repos/{shop.full_name}/check-runs?moved"}
    github.fail(f"POST /repos/{shop.full_name}/check-runs", 301, headers=moved)
    assert shop.open(CLEAN).verdict()["conclusion"] == "success"


def test_a_worker_that_dies_costs_nothing(app, github, shop):
    shop.open(CLEAN).verdict()
    for process in app.family()[0].children():
        if "worker" in " ".join(process.cmdline()):
            process.kill()
    assert "skip-added" in shop.open(SKIP).verdict()["output"]["summary"]
