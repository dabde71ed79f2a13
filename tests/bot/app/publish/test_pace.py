"""Keeping below GitHub's limit on new content, through the real server process."""

import time

import pytest

from bot.app.store.posts import PACE
from tests.standin import Reply, eventually
from tests.standin.shop import FILES, SKIP, cart_tests


def use_up_the_hour(app, shop):
    posts = ", ".join([f"({shop.installation}, {shop.id}, {time.time()})"] * PACE[3600])
    app.rows(f"INSERT INTO posts VALUES {posts}")


def let_time_pass(app, shop):
    for table, column in (("posts", "sent"), ("inbox", "due")):
        app.rows(f"UPDATE {table} SET {column} = {column} - 7200 WHERE installation = {shop.installation}")
    app.settle()


def waits(app, shop, job):
    """Whether such a job has been put off for far longer than a retry is."""
    where = f"installation = {shop.installation} AND kind = '{job}' AND due > {time.time() + 30}"
    return bool(app.rows(f"SELECT id FROM inbox WHERE {where}"))


def test_reviews_and_answers_wait_for_room_and_hold_up_no_check_and_no_other_installation(app, github, shop):
    use_up_the_hour(app, shop)
    pull = shop.open(SKIP)
    pull.verdict("failure")
    recheck = pull.comment("/recheck", by="wes")
    pull.verdict("failure")
    eventually(lambda: waits(app, shop, "Review") and waits(app, shop, "Answer"))
    other = github.repository(FILES).open(SKIP)
    eventually(lambda: other.review_comments)
    assert shop.calls("/(reviews|comments)") == []

    let_time_pass(app, shop)
    assert (len(pull.review_comments), recheck["emoji"]) == (1, ["+1"])
    assert app.rows(f"SELECT count(*) FROM posts WHERE installation = {shop.installation}") == [(2,)]


def test_a_review_that_waits_holds_up_no_mark_on_an_old_comment(app, shop):
    pull = shop.open(SKIP)
    [old] = eventually(lambda: pull.review_comments)
    app.settle()
    use_up_the_hour(app, shop)
    pull.push(cart_tests(["count"]))
    eventually(lambda: waits(app, shop, "Review"))
    body = old["body"]
    let_time_pass(app, shop)
    assert ("**Fixed**" in body, len(pull.review_comments)) == (True, 2)


def test_a_review_that_is_sent_again_waits_for_room_too(app, github, shop):
    first_try = github.hold(f"POST /repos/{shop.full_name}/pulls/1/reviews")
    first_try.reply = Reply({}, 502)
    pull = shop.open(SKIP)
    first_try.reached()
    use_up_the_hour(app, shop)
    first_try.end()
    eventually(lambda: pull.reviews or waits(app, shop, "Review"))
    early = len(pull.reviews)
    let_time_pass(app, shop)
    assert (early, len(pull.reviews)) == (0, 1)


@pytest.mark.parametrize(("job", "route"), [("Review", "pulls/1/reviews"), ("Answer", "issues/1/comments")])
def test_what_github_finds_too_quick_waits_and_is_not_given_up(app, github, shop, job, route):
    refusal = github.fail(f"POST /repos/{shop.full_name}/{route}", 422, times=100, message="was submitted too quickly")
    pull = shop.open(SKIP)
    pull.comment("/waive masking.skip-added please", by="rita")
    eventually(lambda: refusal.hits > 1 or waits(app, shop, job))
    hits = refusal.hits
    refusal.end()
    let_time_pass(app, shop)
    assert (hits, len(pull.review_comments), len(pull.comments)) == (1, 1, 2)
