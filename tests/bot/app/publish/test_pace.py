"""Keeping below GitHub's limit on new content, through the real server process."""

import time

from bot.app.store.posts import PACE
from tests.standin import eventually
from tests.standin.shop import FILES, SKIP


def test_reviews_and_answers_wait_for_room_and_hold_up_no_check_and_no_other_installation(app, github, shop):
    def paced(job):
        return any((log["event"], log.get("job"), log.get("repository")) == ("paced", job, name) for log in app.logs)

    name = shop.full_name
    posts = ", ".join([f"({shop.installation}, {shop.id}, {time.time()})"] * PACE[3600])
    app.rows(f"INSERT INTO posts VALUES {posts}")
    pull = shop.open(SKIP)
    pull.verdict("failure")
    recheck = pull.comment("/recheck", by="wes")
    pull.verdict("failure")
    eventually(lambda: paced("Review") and paced("Answer"))
    other = github.repository(FILES).open(SKIP)
    eventually(lambda: other.review_comments)
    assert shop.calls("/(reviews|comments)") == []

    for table, column in (("posts", "sent"), ("inbox", "due")):  # time passes
        app.rows(f"UPDATE {table} SET {column} = {column} - 7200 WHERE installation = {shop.installation}")
    app.settle()
    assert (len(pull.review_comments), recheck["emoji"]) == (1, ["+1"])
    assert app.rows(f"SELECT count(*) FROM posts WHERE installation = {shop.installation}") == [(2,)]
