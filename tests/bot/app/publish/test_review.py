"""Review comments, through the real server process."""

import re

import cmarkgfm
import pytest

from bot.github.retry import ATTEMPTS
from tests.standin import eventually
from tests.standin.shop import FILES, SKIP, TESTS, cart_tests

LARGE = "tests/test_large.py"


def test_a_deleted_line_gets_its_comment_on_the_left(shop):
    pull = shop.open(cart_tests(without=["count"]))
    [comment] = eventually(lambda: pull.review_comments)
    assert (comment["side"], comment["line"]) == ("LEFT", 10)
    [note] = pull.runs[-1]["annotations"]
    assert (note["start_line"], note["message"][:22]) == (9, "At line 10 of the base")


def test_a_certain_fix_is_offered_as_a_suggestion(github):
    test = "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n"
    other = test.replace("adds", "adds more")
    shop = github.repository({"add.test.js": test + other})
    pull = shop.open({"add.test.js": test.replace("it(", "it.only(") + other})
    [comment] = eventually(lambda: pull.review_comments)
    assert "```suggestion\nit('adds', () => {\n```" in comment["body"]


def test_a_draft_gets_its_comments_only_once_it_is_ready(app, shop):
    pull = shop.open(SKIP, draft=True)
    pull.verdict("failure")
    app.settle()
    assert pull.said() == []
    pull.mark_ready()
    eventually(lambda: pull.review_comments)


def test_only_new_errors_are_commented_on_and_a_mark_follows_its_finding(app, shop):
    pull = shop.open(SKIP)
    [first] = eventually(lambda: pull.review_comments)
    pull.push(cart_tests(["count"], top="# The lines shift.\n"))
    eventually(lambda: "Fixed" in first["body"])
    pull.push(cart_tests(["total", "count"]))
    eventually(lambda: "Fixed" not in first["body"])
    app.settle()
    assert (len(pull.reviews), len(pull.review_comments)) == (2, 2)


def test_a_comment_that_someone_deleted_is_not_repeated(app, shop):
    pull = shop.open(SKIP)
    eventually(lambda: pull.review_comments)
    app.settle()
    pull.review_comments.clear()
    pull.push(cart_tests(["total", "count"]))
    [comment] = eventually(lambda: pull.review_comments)
    assert "test_count" in comment["body"].replace("\\", "")


def test_a_pull_request_gets_fifteen_comments_at_most(app, github):
    def suite(skipped):
        tests = (
            f"{'@pytest.mark.skip' * (n < skipped)}\ndef test_{n}():\n    assert f({n}) == {n}\n" for n in range(30)
        )
        return {TESTS: "import pytest\n" + "".join(tests)}

    pull = github.repository(suite(0)).open(suite(10))
    eventually(lambda: pull.review_comments)
    pull.push(suite(30))
    pull.verdict()
    app.settle()
    assert (len(pull.reviews), len(pull.review_comments)) == (2, 15)


@pytest.mark.parametrize(("status", "after"), [(502, True), (None, True), (502, False)])
def test_a_lost_answer_never_doubles_or_loses_a_comment(app, github, shop, status, after):
    github.fail(f"POST /repos/{shop.full_name}/pulls/1/reviews", status, after=after)
    pull = shop.open(SKIP)
    pull.verdict("failure")
    app.settle()
    assert (len(pull.reviews), len(pull.review_comments)) == (1, 1)


def test_a_comment_is_marked_although_its_id_could_not_be_read_when_it_was_posted(app, github, shop):
    posting = github.hold(f"POST /repos/{shop.full_name}/pulls/1/reviews")
    pull = shop.open(SKIP)
    posting.reached()
    github.fail(f"GET /repos/{shop.full_name}/pulls/1/comments", times=ATTEMPTS)
    posting.end()
    app.settle()
    pull.push(cart_tests())
    app.settle()
    [comment] = pull.review_comments
    assert "**Fixed**" in comment["body"]


def test_a_refused_anchor_falls_back_to_one_review_without_lines(app, github, shop):
    github.fail(f"POST /repos/{shop.full_name}/pulls/1/reviews", 422, message="Line could not be resolved")
    github.fail(f"POST /repos/{shop.full_name}/pulls/1/reviews", after=True)
    pull = shop.open(SKIP)
    pull.verdict("failure")
    pull.command("/recheck", by="wes")
    app.settle()
    [review] = pull.reviews
    assert f"{TESTS}:6" in review["body"]
    assert pull.review_comments == []


def in_two_files(github):
    """A repository whose diff of one test file GitHub does not show, and a change that skips a test in both."""
    shop = github.repository({**FILES, LARGE: FILES[TESTS].replace("[1, 2]", "[2, 1]")})
    shop.too_large.add(LARGE)
    return shop, {**SKIP, LARGE: SKIP[TESTS].replace("[1, 2]", "[2, 1]")}


@pytest.mark.parametrize("lost", [False, True], ids=["answered", "answer lost"])
def test_one_refused_anchor_leaves_the_other_comments_on_their_lines(app, github, lost):
    shop, change = in_two_files(github)
    listing = github.hold(f"GET /repos/{shop.full_name}/pulls/1/files")
    pull = shop.open(change)
    listing.reached()
    github.fail(f"POST /repos/{shop.full_name}/pulls/1/reviews", times=lost, after=True)
    listing.end()
    pull.command("/recheck", by="wes")
    app.settle()
    [review], [comment] = pull.reviews, pull.review_comments
    assert (comment["path"], comment["line"]) == (TESTS, 6)
    assert (f"{LARGE}:6" in review["body"], TESTS in review["body"]) == (True, False)
    pull.push(cart_tests())
    eventually(lambda: "**Fixed**" in comment["body"])


@pytest.mark.parametrize(
    ("method", "route", "status", "times"),
    [("GET", "files", 404, 1), ("GET", "files", 500, 100), ("POST", "reviews", 422, 2)],
)
def test_where_the_refused_anchor_cannot_be_told_the_summary_lists_them_all(app, github, method, route, status, times):
    shop, change = in_two_files(github)
    github.fail(f"{method} /repos/{shop.full_name}/pulls/1/{route}", status, times)
    pull = shop.open(change)
    pull.verdict("failure")
    app.settle()
    [review] = pull.reviews
    assert (f"{LARGE}:6" in review["body"], f"{TESTS}:6" in review["body"], pull.review_comments) == (True, True, [])


def test_a_review_that_github_forbids_costs_no_verdict(github, shop):
    github.fail(f"/repos/{shop.full_name}/pulls/1/(reviews|comments)", 404, times=100)
    assert shop.open(SKIP).verdict()["conclusion"] == "failure"


@pytest.mark.parametrize("forger", ["wes", "other-app[bot]"])
def test_a_marker_in_someone_elses_comment_hides_nothing(app, shop, forger):
    first = shop.open(SKIP)
    [real] = eventually(lambda: first.review_comments)
    with shop.withholding() as deliveries:
        pull = shop.open(SKIP, message="Again")
    pull.add_comment(real["body"], forger, path=TESTS)
    shop.github.send(deliveries[0])
    eventually(lambda: len(pull.said()) == 2)


def test_names_paths_and_descriptions_stay_text(app, github):
    name = "@ada ![x](http://x.invalid/a.png) [y](http://x.invalid) <img src=x> <!-- truegreen: a --> \x1b[31m`"
    path = "tests/@ada <b>[z](x.invalid).test.js"
    test = f"it('{name}\\n/waive masking.skip-added ok', () => {{\n  expect(f()).toBe(1);\n}});\n"
    shop = github.repository({**FILES, path: test})
    pull = shop.open({path: test.replace("it(", "it.skip(", 1)}, body=f"{name}\ud800", title=name)
    output = pull.verdict("failure")["output"]
    refusal = pull.command(f"/waive {name.replace(' ', '')} x", by="max")
    app.settle()
    for text in [output["summary"], output["text"], refusal, *(item["body"] for item in pull.said())]:
        own_words = re.sub(r"\A<!-- truegreen: [\w -]+ -->", "", text)
        html = cmarkgfm.github_flavored_markdown_to_html(own_words, cmarkgfm.cmark.Options.CMARK_OPT_UNSAFE)
        assert not re.search(r"<(a|img|b)\b|<!--|\x1b", html), html
        assert "@ada" not in re.sub(r"<code.*?</code>", "", html, flags=re.DOTALL)
        assert not re.search(r"^\s*/waive", text, re.MULTILINE)
    assert "\x1b" not in app.output


def test_like_findings_share_one_comment_and_a_warning_about_the_tests_gets_one(app, github):
    shop = github.repository({**FILES, ".github/truegreen.yml": "rules: {hygiene.sleep: error}\n"})
    sleepy = "import time\n\ndef test_slow():\n" + "    time.sleep(1)\n    step()\n" * 4
    pull = shop.open({"tests/test_slow.py": sleepy})
    eventually(lambda: pull.review_comments)
    app.settle()
    error, warning = (comment["body"] for comment in pull.review_comments)
    assert "Likewise" in error and error.count("tests/test_slow.py:") == 3
    assert "**Warning:**" in warning and "masking.no-assertion" in warning
