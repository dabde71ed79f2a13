"""A GitHub that leaves out fields, or serves less than the real one, through the real server process."""

import time

import pytest

from tests.standin import eventually
from tests.standin.shop import CLEAN, SKIP, cart_tests
from tests.standin.waiting import stamp

WAIVE = "/waive masking.skip-added intended"


@pytest.mark.parametrize("writer", ["nobody", "a login without a type"])
def test_it_knows_its_own_comments_in_a_listing_that_names_no_bot(github, shop, writer):
    def listing(request, number):
        named = {} if writer == "nobody" else {"user": {"login": f"{github.slug}[bot]"}}
        comments = shop.pulls[int(number)].review_comments
        return [{**{key: value for key, value in each.items() if key != "user"}, **named} for each in comments]

    github.add_route("GET", f"/repos/{shop.full_name}/pulls/{{number}}/comments", listing)
    pull = shop.open(cart_tests(["total", "count"]))
    pull.verdict("failure")
    eventually(lambda: len(pull.review_comments) == 2)
    total, count = sorted(pull.review_comments, key=lambda comment: comment["line"])
    assert pull.command("/waive it is being rewritten", by="max", reply_to=total) == "+1"
    assert "1 error, 1 waived" in pull.verdict()["output"]["title"]
    pull.push(SKIP)
    eventually(lambda: "**Fixed**" in count["body"], "the comment to be marked")


@pytest.mark.parametrize("written", [{}, {"created_at": "2099-01-01T00:00:00Z"}], ids=["no time", "clock ahead"])
def test_a_waiver_does_not_cover_a_run_that_was_published_just_after_it_arrived(app, github, shop, written):
    pull = shop.open(SKIP)
    pull.verdict("failure")
    app.settle()
    with shop.withholding() as late:
        pull.comment(WAIVE, by="max")
    comment = late[0]["payload"]["comment"]
    del comment["created_at"], comment["updated_at"]
    comment |= written
    publishing = github.hold(f"PATCH /repos/{shop.full_name}/check-runs")
    pull.push(cart_tests(["total", "count"]))
    publishing.reached()
    assert github.send(late[0]) == 202
    time.sleep(0.4)  # inside the second that a time without its fraction leaves open
    publishing.end()
    app.settle()
    assert "1 error, 1 waived" in pull.runs[-1]["output"]["title"]


def test_a_late_waiver_does_not_cover_a_later_run_although_our_clock_is_behind(app, github, shop, monkeypatch):
    monkeypatch.setattr(github, "clock_ahead", 300)
    pull = shop.open(SKIP)
    pull.verdict("failure")
    app.settle()
    with shop.withholding() as late:
        pull.comment(WAIVE, by="max")
    late[0]["payload"]["comment"] |= dict.fromkeys(("created_at", "updated_at"), stamp(time.time() + 300))
    time.sleep(3)  # the Date header gives the lag only to the second
    pull.push(cart_tests(["total", "count"]))
    pull.verdict("failure")
    github.send(late[0])
    app.settle()
    assert "1 error, 1 waived" in pull.runs[-1]["output"]["title"]


def test_catching_up_reads_a_command_that_has_no_time_of_update(app, shop):
    pull = shop.open(SKIP)
    pull.verdict("failure")
    app.settle()
    with shop.withholding():
        del pull.comment(WAIVE, by="max")["updated_at"]
    shop.emit("installation_repositories", {"action": "added", "repositories_added": [shop.json()]})
    app.settle()
    assert pull.runs[-1]["conclusion"] == "success"


def test_a_head_that_only_a_branchs_history_holds_is_fetched(shop):
    shop.protocol, shop.upload = 0, {}
    with shop.withholding() as late:
        pull = shop.open(SKIP)
    (shop.path / f"refs/pull/{pull.number}/head").unlink()
    shop.set_branch(f"topic-{pull.number}", shop.commit(pull.head, CLEAN))
    shop.github.send(late[0])
    assert "skip-added" in pull.verdict("failure")["output"]["summary"]
