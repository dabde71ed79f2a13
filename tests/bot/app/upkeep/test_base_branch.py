"""Pushes to a base branch, through the real server process."""

import pytest

from tests.standin.shop import CLEAN, FILES, SKIP, TESTS, cart_tests


def stacked(shop):
    """A clean pull request on top of a branch that holds a skip."""
    shop.push(SKIP, branch="lower")
    return shop.open(CLEAN, base="lower")


def test_a_force_push_that_leaves_a_skip_to_the_pull_request_above_ends_its_green(shop):
    pull = stacked(shop)
    pull.verdict("success")
    shop.force_push(shop.branches["main"], "lower")
    assert "skip-added" in pull.verdict("failure")["output"]["summary"]


def test_so_does_one_that_comes_after_the_evaluation_has_fetched_the_base(app, github, shop):
    with shop.withholding() as late:
        pull = stacked(shop)
    publishing = github.hold(f"PATCH /repos/{shop.full_name}/check-runs")
    github.send(late[-1])
    publishing.reached()
    shop.force_push(shop.branches["main"], "lower")
    publishing.end()
    pull.verdict("failure")


def test_so_does_one_whose_delivery_is_lost(app, github, shop):
    pull = stacked(shop)
    pull.verdict("success")
    app.settle()
    with shop.withholding():
        shop.force_push(shop.branches["main"], "lower")
    shop.catch_up()
    pull.verdict("failure")


def test_a_base_that_gains_the_test_which_the_pull_request_later_drops_ends_its_green(github):
    shop = github.repository({**FILES, **cart_tests(without=["count"])})
    first = shop.commit(shop.branches["main"], cart_tests())
    pull = shop.open(head=shop.commit(first, {**cart_tests(without=["count"]), **CLEAN}))
    pull.verdict("success")
    shop.force_push(first)
    assert "test-removed" in pull.verdict("failure")["output"]["summary"]


@pytest.mark.parametrize("order", [1, -1], ids=["the mend is older", "the mend is newer"])
def test_a_skip_that_only_one_of_two_merge_bases_shows_is_found_and_commented_on(app, github, order):
    """Both topics edit the test file, so merging the two bases needs blobs that the partial clone lacks."""
    shop = github.repository({**FILES, **SKIP})
    titled_skip = cart_tests(["total"], top="# The cart.\n")
    one, other = (shop.commit(shop.branches["main"], files) for files in (cart_tests(), titled_skip)[::order])
    shop.set_branch("main", shop.combine(one, other, "Merge", merge=True))
    pull = shop.open(head=shop.commit(shop.combine(other, one, "Merge too", merge=True), titled_skip))
    [note] = pull.verdict("failure")["annotations"]
    assert (note["path"], note["start_line"]) == (TESTS, 7)
    app.settle()
    [review] = pull.reviews
    # GitHub's diff has one merge base, and may not show the line. The finding then stands in the review's summary.
    [said] = pull.review_comments or [review]
    assert "test_total" in said["body"].replace("\\", "")
    assert said.get("line", 7) == 7
