"""`/waive`, `/unwaive` and `/recheck`, through the real server process."""

import pytest

from tests.standin import eventually
from tests.standin.shop import CLEAN, CONFIG, FILES, SKIP, TESTS, cart_tests, run_report

RULE = "masking.skip-added"


@pytest.fixture
def pull(shop):
    pull = shop.open(SKIP)
    pull.verdict("failure")
    return pull


def still(app, pull, conclusion):
    app.settle()
    return pull.runs[-1]["conclusion"] == conclusion


def test_a_maintainer_waives_and_takes_it_back(pull):
    [finding] = pull.ids()
    assert pull.command(f"Looks intended.\n/WAIVE {finding} flaky, see CART-9", by="max") == "+1"
    assert "Waived by max: flaky, see CART-9" in pull.verdict("success")["output"]["summary"]
    eventually(lambda: "Waived by max" in pull.review_comments[0]["body"])
    assert pull.command(f"/unwaive {RULE}", by="wes") == "+1"
    pull.verdict("failure")


def test_a_reply_to_a_findings_comment_needs_only_the_reason(shop):
    pull = shop.open(cart_tests(["total", "count"]))
    pull.verdict()
    first, second = eventually(lambda: pull.review_comments)
    assert "needs a reason" in pull.command("/waive", by="max", reply_to=first)
    assert pull.command("/waive cart.total is being rewritten", by="max", reply_to=first) == "+1"
    assert "1 error, 1 waived" in pull.verdict()["output"]["title"]
    pull.command("/waive so is this", by="max", reply_to=second)
    pull.verdict("success")


def test_a_command_counts_in_a_reviews_summary(pull):
    pull.review(f"/waive {RULE} intended", by="max")
    pull.verdict("success")


@pytest.mark.parametrize(
    ("command", "by", "why"),
    [
        ("/waive {id} fine", "rita", "write access"),
        ("/waive {id} fine", "stranger", "write access"),
        ("/waive {id} fine", "helper[bot]", "A bot"),
        ("/waive {id} fine", "wes", "Only an admin"),
        ("/waive {id}", "max", "needs a reason"),
        ("/waive 00000000 fine", "max", "No finding"),
        ("/waive masking.test-removed in advance", "max", "No finding"),
        ("/waive everything please", "max", "neither"),
        ("/waive unchecked fine", "ada", "could not run"),
        ("/unwaive {id}", "rita", "write access"),
        ("/recheck", "stranger", "author"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(app, pull, command, by, why):
    pull.repo.people["helper[bot]"] = "admin"
    assert why in pull.command(command.format(id=pull.ids()[0]), by=by)
    app.settle()
    assert len(pull.runs) == 1


def test_an_admin_waives_their_own_by_id_alone_and_the_title_counts_it(shop):
    pull = shop.open(SKIP, by="ada")
    pull.verdict()
    assert "by its id" in pull.command(f"/waive {RULE} mine", by="ada")
    pull.command(f"/waive {pull.ids()[0]} mine", by="ada")
    pull.verdict("action_required")
    pull.press("confirm", by="ada")
    assert "1 self-waived" in pull.verdict("success")["output"]["title"]


def test_nobody_waives_their_own_where_the_base_says_never(github):
    pull = github.repository({**FILES, CONFIG: "waivers: {author: never}\n"}).open(SKIP, by="ada")
    pull.verdict()
    assert "Nobody" in pull.command(f"/waive {pull.ids()[0]} mine", by="ada")


def test_a_self_waiver_under_a_lax_base_does_not_follow_a_retarget(shop):
    shop.push({CONFIG: "waivers: {author: write}\n"}, branch="lax")
    pull = shop.open(base="lax", head=shop.commit(shop.branches["main"], SKIP))
    pull.verdict()
    pull.command(f"/waive {pull.ids()[0]} mine", by="wes")
    pull.verdict("success")
    pull.retarget("main")
    assert pull.verdict()["conclusion"] == "failure"


def test_a_waiver_survives_a_rebase_and_other_pushes_and_lapses_with_the_code(github):
    pull = (shop := github.repository(FILES)).open(SKIP)
    pull.verdict()
    pull.command(f"/waive {RULE} intended", by="max")
    pull.verdict("success")
    shop.push(CLEAN)
    pull.rebase()
    assert pull.verdict()["conclusion"] == "success"
    pull.push(cart_tests(["total"], top="# The lines shift.\n"))
    assert pull.verdict()["conclusion"] == "success"
    pull.push({TESTS: SKIP[TESTS].replace("mark.skip", "mark.skipif(SLOW, reason='slow')")})
    assert pull.verdict()["conclusion"] == "failure"


def test_a_push_between_a_command_and_its_handling_is_not_covered(github, pull):
    with pull.repo.withholding() as late:
        pull.comment(f"/waive {RULE} this one is fine", by="max")
    pull.push(cart_tests(["total", "count"]))
    pull.verdict()
    github.send(late[0])
    assert "1 error, 1 waived" in pull.verdict("failure")["output"]["title"]


def test_edits_quotes_and_code_are_no_commands(app, pull):
    command = f"/waive {RULE} fine"
    pull.edit_comment(pull.comment("Let me look.", by="max"), command, by="wes")
    for text in (f"> {command}", f"```\n{command}\n```", f"<!--\n{command}\n-->", f"Say `{command}`."):
        pull.comment(text, by="max")
    assert still(app, pull, "failure")
    assert len(pull.runs) == 1


def test_editing_a_command_afterwards_takes_nothing_back(app, pull):
    comment = pull.comment(f"/waive {RULE} intended", by="max")
    pull.edit_comment(comment, f"/unwaive {RULE}", by="wes")
    assert still(app, pull, "success")


def test_commands_count_in_the_order_written_however_they_arrive(app, github, pull):
    with pull.repo.withholding() as late:
        pull.comment(f"/waive {RULE} fine", by="max")
        pull.comment(f"/unwaive {RULE}", by="ada")
    for delivery in [*reversed(late), late[0]]:
        github.send(delivery)
        app.settle()
    assert still(app, pull, "failure")


def test_an_outage_loses_no_command_and_doubles_no_reply(app, github, pull):
    github.fail(f"{pull.repo.full_name}/collaborators", times=5)
    github.fail(f"POST /repos/{pull.repo.full_name}/issues/1/comments", after=True)
    pull.comment(f"/waive {RULE} intended\n/waive 00000000 and this", by="max")
    assert still(app, pull, "success")
    assert len(pull.comments) == 2


def test_a_stranger_cannot_make_it_reply_without_end(app, pull):
    for _ in range(12):
        pull.comment("/recheck", by="stranger")
    app.settle()
    assert len(pull.comments) == 12 + 10


def test_only_an_admin_passes_a_commit_that_could_not_be_checked_and_only_that_commit(github):
    pull = github.repository({**FILES, CONFIG: "mode: nonsense\n"}).open(CLEAN)
    pull.verdict("failure")
    assert "Only an admin" in pull.command("/waive unchecked urgent", by="max")
    pull.command("/waive unchecked urgent", by="ada")
    assert "Waived by ada: urgent" in pull.verdict("success")["output"]["summary"]
    pull.push(SKIP)
    assert pull.verdict()["conclusion"] == "failure"


@pytest.mark.parametrize(("setting", "conclusion"), [("true", "success"), ("false", "failure")])
def test_a_trailer_is_shown_and_counts_where_configured(github, setting, conclusion):
    shop = github.repository({**FILES, CONFIG: f"waivers: {{trailers: {setting}}}\n"})
    run = shop.open(SKIP, message=f"Skip\n\nTruegreen-Waive: {RULE} it hangs").verdict()
    assert run["conclusion"] == conclusion
    assert "it hangs" in run["output"]["text"]


class TestAfterAMerge:
    def test_a_waiver_holds_for_a_backport_until_it_is_taken_back(self, app, shop, pull):
        shop.set_branch("stable", shop.branches["main"])
        pull.command(f"/waive {RULE} intended", by="max")
        pull.verdict("success")
        backport = shop.open(SKIP, base="stable", message="Backport")
        backport.verdict("failure")
        pull.merge()
        assert "Waived by max, in" in backport.verdict("success")["output"]["summary"]
        pull.command(f"/unwaive {RULE}", by="max")
        backport.verdict("failure")

    def test_a_waiver_of_a_pull_request_that_was_only_closed_holds_nowhere_else(self, app, shop, pull):
        pull.command(f"/waive {RULE} intended", by="max")
        pull.close()
        app.settle()
        assert shop.open(SKIP, message="Again").verdict()["conclusion"] == "failure"

    def test_a_waiver_about_a_description_does_not_spread(self, app, github):
        shop = github.repository({**FILES, CONFIG: "report: {required: always}\n"})
        pull = shop.open(CLEAN)
        pull.verdict("failure")
        pull.command("/waive report.missing only docs", by="max")
        pull.verdict("success")
        pull.merge()
        app.settle()
        assert shop.open({"other.md": "x"}).verdict()["conclusion"] == "failure"

    @pytest.mark.parametrize("method", ["merge", "squash", "rebase"])
    def test_commits_that_merged_green_are_not_judged_again_in_a_release(self, app, github, method):
        shop = github.repository({**FILES, CONFIG: "report: {required: always}\n"})
        shop.set_branch("develop", shop.branches["main"])
        head = shop.commit(shop.commit(shop.branches["main"], CLEAN, "One"), {"two.md": "2"}, "Two")
        feature = shop.open(base="develop", head=head, body=run_report())
        feature.verdict("success")
        feature.merge(method)
        app.settle()
        release = shop.open(head=shop.branches["develop"])
        assert release.verdict()["conclusion"] == "success"
        release.push({"three.md": "3"})
        assert release.verdict()["conclusion"] == "failure"

    @pytest.mark.parametrize(("status", "times", "release"), [(502, 4, "success"), (403, 1000, "failure")])
    def test_a_squash_is_known_only_from_the_pull_requests_events(self, app, github, status, times, release):
        shop = github.repository({**FILES, CONFIG: "report: {required: always}\n"})
        shop.set_branch("develop", shop.branches["main"])
        feature = shop.open(SKIP, base="develop", body=run_report())
        feature.verdict("failure")
        feature.command("/waive masking.skip-added intended", by="max")
        feature.verdict("success")
        github.fail(f"/repos/{shop.full_name}/issues/{feature.number}/events", status, times=times)
        feature.merge("squash")
        eventually(lambda: app.rows(f"SELECT 1 FROM standing_waivers WHERE repo = {shop.id}"))
        assert "Waived by max" in shop.open(head=shop.branches["develop"]).verdict(release)["output"]["summary"]

    def test_a_commits_phase_is_not_judged_again_in_a_release(self, app, shop):
        shop.set_branch("develop", shop.branches["main"])
        feature = shop.open({"fees.py": "FEE = 1\n"}, base="develop", message="feat: charge a fee [TDD:GREEN]")
        assert "tdd.order" in feature.verdict("failure")["output"]["summary"]
        feature.command("/waive tdd.order the RED came earlier", by="max")
        feature.verdict("success")
        feature.merge()
        app.settle()
        run = shop.open(head=shop.branches["develop"]).verdict()
        assert run["conclusion"] == "success"
        assert "tdd.order" not in run["output"]["summary"]

    def test_a_spec_that_a_description_clarified_is_not_judged_again_in_a_release(self, app, github):
        config = "report: {required: never, gate: off}\nrules: {spec.missing-section: off}\n"
        case = "# CART-7\n\n## Steps\n1. Open the cart\n2. Apply the coupon\n"
        spec = "test-specs/cart/l2_coupon_CART-7.md"
        dropped = "**Status**: ready-for-automation\n## Coverage Map\n1. Open the cart → step 1 → asserted\n"
        shop = github.repository({CONFIG: config, "test-specs/cases/CART-7.md": case})
        shop.set_branch("develop", shop.branches["main"])
        feature = shop.open({spec: dropped}, base="develop", body="CLARIFICATION CART-90: step 2 is stale.")
        assert feature.verdict()["conclusion"] == "success"
        feature.merge()
        app.settle()
        release = shop.open(head=shop.branches["develop"])
        assert "case-drift" not in release.verdict()["output"]["summary"]
        release.push(CLEAN)
        assert release.verdict()["conclusion"] == "success"
        release.push({spec: dropped + "\nMore words.\n"})
        assert "case-drift" in release.verdict("failure")["output"]["summary"]

    def test_a_commit_is_not_spared_without_those_that_it_was_judged_with(self, app, github):
        shop = github.repository({**FILES, CONFIG: "report: {required: always}\n"})
        shop.set_branch("scratch", shop.branches["main"])
        first = shop.commit(shop.branches["main"], CLEAN)
        undone = shop.open(base="scratch", head=shop.commit(first, dict.fromkeys(CLEAN)), body=run_report())
        undone.verdict("success")
        undone.merge()
        app.settle()
        assert shop.open(head=first).verdict()["conclusion"] == "failure"

    def test_commits_that_merged_under_a_lax_branchs_own_rules_are_judged_again(self, app, github):
        strict = "report: {required: always}\n"
        shop = github.repository({**FILES, CONFIG: strict})
        shop.push({CONFIG: "report: {required: never}\n"}, branch="lax")
        feature = shop.open(base="lax", head=shop.commit(shop.branches["main"], CLEAN))
        feature.verdict("success")
        feature.merge()
        app.settle()
        assert shop.open(head=feature.head).verdict("failure")


def test_help_and_near_misses_are_answered(app, shop):
    pull = shop.open(SKIP)
    pull.verdict("failure")
    assert "| `/unwaive <id or rule>` |" in pull.command("/truegreen help", by="max")
    assert "can ask for that" in pull.command("/truegreen help", by="stranger")
    for near in ("/waive skip-added it hangs", "/waive masking.skip-add it hangs"):
        assert "Did you mean masking.skip-added?" in pull.command(near, by="max")
    assert "Did you mean `/waive?`" in pull.command("/wave masking.skip-added it hangs", by="max")
    app.settle()
    assert [run["conclusion"] for run in pull.runs] == ["failure"]
