"""The merge queue, through the real server process."""

import pytest

from tests.standin.shop import CLEAN, CONFIG, FILES, SKIP, run_report
from tests.standin.world import Commit

GATED = "report: {required: always, gate: second-person}\n"


def three_ready(app, github):
    """Each needs its own description and independent verdict, and the first its waiver too."""
    shop = github.repository({**FILES, CONFIG: GATED})
    changes = [SKIP, {"a.py": "a = 1\n"}, {"b.py": "b = 1\n"}]
    pulls = [shop.open(files, body=run_report(), message=f"Change {n}") for n, files in enumerate(changes)]
    for pull in pulls:
        pull.verdict()
        pull.comment("/gate GREEN 3/3", by="max")
    pulls[0].comment("/waive masking.skip-added intended", by="max")
    app.settle()
    assert [pull.runs[-1]["conclusion"] for pull in pulls] == ["success"] * 3
    return shop, pulls


def test_three_pull_requests_pass_on_their_own_decisions_however_they_are_merged(app, github):
    shop, pulls = three_ready(app, github)
    for method in ("merge", "squash", "rebase"):
        for branches in (False, True):
            shop.push({"tick.md": f"{method} {branches}"})
            run = shop.queue(pulls, method, branches).verdict()
            assert run["conclusion"] == "success", (method, branches, run["output"]["summary"])
            assert "Waived by max" in run["output"]["summary"]


def test_the_commit_in_a_queue_branchs_name_is_not_relied_on(app, github):
    shop, pulls = three_ready(app, github)
    group = shop.queue(pulls, "squash", branches=False, named_after=shop.branches["main"])
    assert group.verdict()["conclusion"] == "success"


def test_any_of_the_three_can_fail_the_group(app, github):
    shop, pulls = three_ready(app, github)
    pulls[0].command("/unwaive masking.skip-added", by="max")
    pulls[1].describe("No report any more.")
    pulls[2].command("/gate RED 1/3", by="max")
    group = shop.queue(pulls)
    summary = group.verdict("failure")["output"]["summary"]
    for number, rule in enumerate(["skip-added", "report.missing", "gate-red"], 1):
        assert any(entry.startswith(f"Pull request {number}:") and rule in entry for entry in summary.split("\n- "))
    group.rerun()
    group.verdict("failure")


@pytest.mark.parametrize("branches", [True, False])
def test_a_rebased_commit_does_not_borrow_the_waivers_of_the_pull_request_that_its_subject_names(shop, branches):
    other = shop.open(SKIP)
    other.verdict("failure")
    other.command("/waive masking.skip-added intended", by="max")
    middle = shop.commit(shop.branches["main"], SKIP, f"Fix the total (#{other.number})")
    pull = shop.open(head=shop.commit(middle, {"notes.txt": "a"}, "Add notes"))
    pull.verdict("failure")
    behind = shop.open(CLEAN)
    behind.verdict("success")
    run = shop.queue([pull, behind], "rebase", branches).verdict()
    assert run["conclusion"] == "failure"
    assert f'Pull request {pull.number}: "test_total"' in run["output"]["summary"]


def test_nor_does_one_that_copies_the_message_of_another_pull_requests_last_commit(shop):
    other = shop.open(SKIP, message="Skip the total")
    other.verdict("failure")
    other.command("/waive masking.skip-added intended", by="max")
    middle = shop.commit(shop.branches["main"], SKIP, "Skip the total")
    pull = shop.open(head=shop.commit(middle, {"notes.txt": "a"}, "Add notes"))
    pull.verdict("failure")
    assert shop.queue([pull], "rebase").verdict()["conclusion"] == "failure"


def test_it_is_the_queued_commit_that_is_judged(shop):
    pull = shop.open({"a.py": "a = 1\n"})
    pull.verdict("success")
    base = shop.branches["main"]
    head = shop.commit(base, {"a.py": "a = 1\n", **SKIP}, "Merge", also=pull.head)
    group = {"head_sha": head, "head_ref": "refs/heads/queue", "base_sha": base, "base_ref": "refs/heads/main"}
    shop.emit("merge_group", {"action": "checks_requested", "merge_group": group})
    assert "skip-added" in Commit(shop, head).verdict("failure")["output"]["summary"]


@pytest.mark.parametrize("fault", ["git", "unknown"])
def test_a_group_that_cannot_be_judged_fails_and_says_why(github, shop, fault):
    head = shop.commit(shop.branches["main"], SKIP)
    outage = github.fail(f"/git/{shop.full_name}", 500, times=1000 * (fault == "git"))
    group = {"head_sha": head, "head_ref": "refs/heads/odd", "base_sha": shop.branches["main"], "base_ref": "main"}
    shop.emit("merge_group", {"action": "checks_requested", "merge_group": group})
    summary = Commit(shop, head).verdict("failure")["output"]["summary"]
    outage.end()
    assert ("git cannot fetch" if fault == "git" else "which pull request") in summary
