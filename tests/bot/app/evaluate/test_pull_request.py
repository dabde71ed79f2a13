"""From a signed webhook to a check run, through the real server process."""

import time

import pytest

from tests.standin import eventually
from tests.standin.shop import CLEAN, CONFIG, FILES, SKIP, TESTS, cart_tests


def test_a_weakened_test_fails_is_rechecked_and_passes_once_fixed(app, shop):
    pull = shop.open(SKIP)
    run = pull.verdict()
    assert (run["name"], run["conclusion"]) == ("truegreen", "failure")
    assert run["output"]["title"].startswith("CHANGES_REQUESTED")
    assert f"{TESTS}:6" in run["output"]["summary"]
    [note] = run["annotations"]
    assert (note["path"], note["start_line"], note["annotation_level"]) == (TESTS, 6, "failure")
    assert run["details_url"].startswith("https://gate.example/runs/")
    [comment] = eventually(lambda: pull.review_comments)
    assert (comment["path"], comment["line"], comment["side"]) == (TESTS, 6, "RIGHT")

    assert pull.command("/recheck", by="wes") == "+1"
    assert pull.verdict()["conclusion"] == "failure"

    pull.push(cart_tests())
    assert pull.verdict()["output"]["title"].startswith("APPROVED")
    eventually(lambda: "Fixed" in comment["body"])
    assert (len(pull.reviews), len(pull.review_comments)) == (1, 1)


def test_a_clean_pull_request_gets_a_check_and_not_a_word_in_few_calls(app, shop):
    shop.open(CLEAN).verdict()
    app.settle()
    before = len(shop.github.requests)
    pull = shop.open({f"src/file{number}.py": "x = 1\n" for number in range(400)})
    run = pull.verdict()
    app.settle()
    assert run["conclusion"] == "success"
    assert "Nothing to check for:" in run["output"]["summary"]
    assert pull.said() == []
    calls = [call for call in shop.github.requests[before:] if not call.path.startswith("/git/")]
    assert [call.method for call in calls] == ["GET", "POST", "GET", "PATCH"]


def test_the_check_is_in_progress_before_the_code_is_fetched(github, shop):
    fetch = github.hold(f"/git/{shop.full_name}")
    pull = shop.open(CLEAN)
    fetch.reached()
    assert [run["status"] for run in pull.runs] == ["in_progress"]
    fetch.end()
    assert pull.verdict()["conclusion"] == "success"


def test_each_event_and_button_gates_again(shop):
    pull = shop.open(SKIP, fork=True)
    pull.verdict("failure")
    for act in (lambda: pull.describe("More words."), pull.mark_ready, pull.rerun, lambda: pull.rerun("check_suite")):
        act()
        pull.verdict("failure")
    pull.close()
    pull.reopen()
    pull.verdict("failure")
    assert shop.github.calls("someone/fork") == []


def test_rerun_finds_a_pull_request_that_the_app_has_never_seen(shop):
    with shop.withholding():
        pull = shop.open(SKIP, fork=True)
    shop.emit("check_suite", {"action": "rerequested", "check_suite": {"head_sha": pull.head, "pull_requests": []}})
    pull.verdict("failure")


@pytest.mark.parametrize(
    ("protocol", "upload"),
    [(2, {}), (0, {}), (0, {"allowFilter": "true"})],
    ids=["no filters", "old protocol", "filters but no single blobs"],
)
def test_a_plain_git_server_will_do(shop, protocol, upload):
    shop.protocol, shop.upload = protocol, upload
    assert "skip-added" in shop.open(SKIP).verdict("failure")["output"]["summary"]


def test_odd_files_neither_crash_it_nor_hide_a_finding(github):
    odd = 'tests/-a b/"é" :(x)*\t/test_odd.py'
    wide = "tests/test_wide.py"
    text, skipped = cart_tests()[TESTS], SKIP[TESTS]
    shop = github.repository(
        {"cart.py": FILES["cart.py"], odd: text.replace("\n", "\r\n"), wide: text.encode("utf-16")}
    )
    changes = {
        odd: b"\xef\xbb\xbf" + skipped.replace("\n", "\r\n").encode(),
        wide: skipped.encode("utf-16"),
        ".gitattributes": "* -diff\n",
        "tests/test_link.py": ("120000", "elsewhere.py"),
        "tests/vendor": ("160000", "1" * 40),
        "tests/test_\udcff.py": b"\0\xff\xfe" * 50,
        "signal.py": "raise SystemExit\n",
    }
    run = shop.open(changes).verdict("failure")
    assert {note["path"] for note in run["annotations"] if "skip-added" in note["title"]} == {odd, wide}


def test_a_broken_configuration_fails_the_check_with_its_cause_and_a_repair_can_merge(github):
    shop = github.repository({**FILES, CONFIG: "presett: standard\n"})
    run = shop.open(CLEAN).verdict("failure")
    assert "Did you mean" in run["output"]["summary"]
    assert "could not check" in run["output"]["title"]
    shop.open({CONFIG: "preset: auto\n"}).verdict("success")


def test_unrelated_histories_fail_the_check_with_the_cause(shop):
    pull = shop.open(head=shop.commit(None, CLEAN))
    assert "share no history" in pull.verdict("failure")["output"]["summary"]


def test_many_annotations_go_in_batches_and_a_lost_answer_doubles_none(github):
    def suite(mark):
        tests = (f"{mark}def test_{n}():\n    assert f({n}) == {n}\n" for n in range(120))
        return {TESTS: "import pytest\n" + "".join(tests)}

    shop = github.repository(suite(""))
    github.fail(f"PATCH /repos/{shop.full_name}/check-runs", after=True, times=2)
    run = shop.open(suite("@pytest.mark.skip\n")).verdict("failure")
    assert len(run["annotations"]) == len({note["title"] for note in run["annotations"]}) == 120


def test_the_conclusion_gets_through_when_github_refuses_the_output(github, shop):
    github.fail(f"PATCH /repos/{shop.full_name}/check-runs", 422, times=2)
    assert shop.open(SKIP).verdict()["conclusion"] == "failure"


def test_a_retarget_replaces_the_old_green(shop):
    shop.push({CONFIG: "rules: {masking: off}\n"}, branch="lax")
    pull = shop.open(base="lax", head=shop.commit(shop.branches["main"], SKIP))
    pull.verdict("success")
    pull.retarget("main")
    assert pull.verdict()["conclusion"] == "failure"


def test_a_retarget_during_an_evaluation_is_never_shown_green(github, shop):
    shop.push({CONFIG: "rules: {masking: off}\n"}, branch="lax")
    fetch = github.hold(f"/git/{shop.full_name}")
    pull = shop.open(base="lax", head=shop.commit(shop.branches["main"], SKIP))
    fetch.reached()
    with shop.withholding():
        pull.retarget("main")
    fetch.end()
    pull.verdict()
    assert [run["conclusion"] for run in pull.runs] == ["failure"]


def test_two_pull_requests_on_one_commit_show_the_worse_verdict_until_it_leaves(app, shop):
    shop.push({CONFIG: "rules: {masking: off}\n"}, branch="lax")
    strict = shop.open(SKIP)
    lax = shop.open(base="lax", head=strict.head)
    app.settle()
    assert lax.verdict()["conclusion"] == "failure"
    lax.command("/recheck", by="wes")
    assert "that of #1" in lax.verdict("failure")["output"]["summary"]
    assert lax.said() == []
    strict.close()
    lax.verdict("success")


def test_coming_back_to_a_commit_replaces_the_green_that_another_left_there(app, github, shop):
    shop.push({CONFIG: "rules: {masking: off}\n"}, branch="lax")
    strict = shop.open(SKIP)
    strict.verdict("failure")
    opened = github.deliveries[-1]
    strict.close()
    app.settle()
    shop.open(base="lax", head=strict.head).verdict("success")
    with shop.withholding():
        strict.reopen()
    github.send(opened)
    app.settle()
    assert strict.runs[-1]["conclusion"] == "failure"


def test_a_force_push_during_an_evaluation_ends_both_commits_checks(app, github, shop):
    fetch = github.hold(f"/git/{shop.full_name}")
    pull = shop.open(SKIP)
    fetch.reached()
    pull.force_push(shop.commit(shop.branches["main"], CLEAN))
    fetch.end()
    pull.verdict("success")
    app.settle()
    assert [run["conclusion"] for run in shop.check_runs] == ["cancelled", "success"]
    assert pull.said() == []


def test_late_doubled_and_reordered_deliveries_cost_one_evaluation_of_the_present(app, github, shop):
    with shop.withholding() as deliveries:
        pull = shop.open(CLEAN)
        for number in range(8):
            pull.push({"notes.md": str(number)})
        pull.push(SKIP)
    for delivery in deliveries[::-1] + deliveries:
        assert github.send(delivery) == 202
    pull.verdict("failure")
    app.settle()
    assert len(shop.check_runs) == len(pull.review_comments) == 1


def test_a_burst_of_pushes_is_not_judged_push_by_push(app, github, shop):
    fetch = github.hold(f"/git/{shop.full_name}")
    pull = shop.open(CLEAN)
    fetch.reached()
    with shop.withholding() as deliveries:
        for number in range(10):
            pull.push({"notes.md": str(number)})
    for delivery in deliveries:
        github.send(delivery)
    fetch.end()
    pull.verdict("success")
    app.settle()
    assert [run["conclusion"] for run in shop.check_runs] == ["cancelled", "success"]


def test_a_push_that_the_api_does_not_show_yet_is_still_judged(app, github, shop):
    pull = shop.open(CLEAN)
    pull.verdict()
    old = pull.head
    with shop.withholding() as deliveries:
        pull.push(SKIP)
    new, pull.head = pull.head, old
    github.send(deliveries[0])
    app.settle()
    pull.head = new
    pull.verdict("failure")


def test_a_change_to_the_bases_configuration_gates_its_pull_requests_again(app, shop):
    pull = shop.open(SKIP)
    pull.verdict("failure")
    shop.push(CLEAN)
    app.settle()
    assert len(pull.runs) == 1
    shop.push({CONFIG: "rules: {masking.skip-added: warning}\n"})
    assert pull.verdict()["conclusion"] == "success"


def test_so_does_a_folder_of_specs_that_switches_the_preset_on(shop):
    pull = shop.open({"e2e/test_home.py": "def test_title(page):\n    assert page.title() == 'Shop'\n"})
    pull.verdict("success")
    shop.push({"e2e/test-specs/_notes.md": "# Notes\n"})
    assert "report.missing" in pull.verdict("failure")["output"]["summary"]


def test_observe_mode_reports_everything_blocks_nothing_and_posts_no_comment(app, github):
    pull = github.repository({**FILES, CONFIG: "mode: observe\n"}).open(SKIP)
    run = pull.verdict("success")
    app.settle()
    assert "skip-added" in run["output"]["summary"]
    assert pull.said() == []


def test_overrides_apply_to_their_paths_alone(github):
    config = "overrides:\n  - {paths: [legacy/], rules: {masking: warning}}\n"
    shop = github.repository({**FILES, "legacy/test_old.py": "def test_old():\n    assert f() == 1\n", CONFIG: config})
    skipped = "import pytest\n\n@pytest.mark.skip\ndef test_old():\n    assert f() == 1\n"
    shop.open({"legacy/test_old.py": skipped}).verdict("success")
    shop.open(SKIP).verdict("failure")


class TestOwnerWideConfiguration:
    def test_it_is_read_with_a_read_only_token_of_its_own_and_followed(self, github, shop):
        owners = github.repository({CONFIG: "rules: {masking: warning}\n"}, ".github", beside=shop)
        pull = shop.open(SKIP)
        assert pull.verdict()["conclusion"] == "success"
        [call] = owners.calls("contents")
        assert (call.token["repositories"], call.token["permissions"]) == ([owners.full_name], {"contents": "read"})
        owners.push({CONFIG: "preset: standard\n"})
        assert pull.verdict()["conclusion"] == "failure"

    def test_the_repositorys_own_file_outranks_it(self, github):
        shop = github.repository({**FILES, CONFIG: "preset: standard\n"})
        github.repository({CONFIG: "rules: {masking: off}\n"}, ".github", beside=shop)
        assert shop.open(SKIP).verdict()["conclusion"] == "failure"

    def test_a_repository_without_the_file_means_there_is_none(self, github, shop):
        github.repository(CLEAN, ".github", beside=shop)
        assert shop.open(CLEAN).verdict()["conclusion"] == "success"

    def test_an_outage_is_retried_and_never_means_the_defaults(self, github, shop):
        owners = github.repository({CONFIG: "report: {required: always}\n"}, ".github", beside=shop)
        outage = github.fail(f"{owners.full_name}/contents", 503, times=1000)
        pull = shop.open(CLEAN)
        assert "503" in pull.verdict("failure")["output"]["summary"]
        outage.end()
        assert "report.missing" in pull.verdict()["output"]["summary"]


def test_a_run_that_adds_to_a_rule_is_published_in_a_later_second_than_the_push(shop):
    pull = shop.open(SKIP)
    pull.verdict()
    time.sleep(1 - time.time() % 1)
    pushed = time.time()
    pull.push(cart_tests(["total", "count"]))
    assert int(pull.verdict()["finished"]) > int(pushed)


def test_it_catches_up_on_a_new_installation_past_the_first_page(github, shop):
    with shop.withholding():
        for _ in range(100):
            shop.open(head=shop.branches["main"])
        pull = shop.open(SKIP)
    # Only the last is still open when it is read, which keeps this test quick.
    listing = [each.json() for each in shop.pulls.values()]
    for each in list(shop.pulls.values())[:-1]:
        each.state = "closed"
    github.add_route("GET", f"/repos/{shop.full_name}/pulls", lambda request: request.page(listing))
    github.emit("installation", {"action": "created", "installation": {"id": shop.installation}})
    pull.verdict("failure")
    del github.installations[shop.installation]
    github.emit("installation", {"action": "deleted", "installation": {"id": shop.installation}})
    assert pull.said() == []
