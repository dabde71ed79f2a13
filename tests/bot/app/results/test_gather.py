"""Which runs and artifacts are compared, through the real server process."""

import pytest

from tests.bot.app.results.ci import (
    ALL,
    BUMP,
    WORKFLOW,
    junit,
    on_main,
    opened_after_ci,
    project,
    started,
    summary,
    waiting,
    workflow,
)
from tests.standin import eventually
from tests.standin.actions import WorkflowRun
from tests.standin.shop import CLEAN, SKIP, TESTS, cart_tests, run_report
from tests.standin.world import Commit

FILTERED = "on: {pull_request: {paths-ignore: ['**.md']}, push: {branches: [main], paths-ignore: ['**.md']}}"


def test_from_a_waiting_check_to_a_test_that_stopped_running_to_its_repair(app, github):
    shop = project(github)
    pull = shop.open(BUMP, fork=True)
    check = waiting(pull)
    assert check["conclusion"] is None
    started(pull).upload("results", junit("total", "count", skipped=["empty"])).end()
    text = summary(pull, "failure")
    assert "results.test-stopped" in text and "test_empty" in text
    assert pull.runs == [check], "the check that waited is the one that concludes"

    pull.push({"requirements.txt": "house-plugin==3\n"})
    waiting(pull)
    started(pull).upload("results", junit(*ALL)).end()
    assert "test-stopped" not in summary(pull, "success")
    assert "| head | 1 | 3 |" in pull.runs[-1]["output"]["text"]

    downloads = shop.calls("/storage/")
    assert len(downloads) == 4 and not any("Authorization" in request.headers for request in downloads)
    assert {tuple(request.token["permissions"]) for request in shop.calls("/actions/")} == {("actions",)}
    assert "ecret" not in app.output
    app.settle()
    assert not list((app.data_dir / "artifacts").iterdir())


def test_a_repository_without_the_key_asks_nothing_and_is_told_nothing(app, github, shop):
    github.unaccepted[shop.installation] = "actions"
    pull = shop.open(CLEAN)
    assert "actions" not in summary(pull, "success")
    app.settle()
    before = len(shop.calls())
    started(pull).end()
    app.settle()
    assert len(shop.calls()) == before
    shop.catch_up()
    app.settle()
    assert not shop.calls("/actions/") and len(pull.runs) == 1


def test_an_error_in_the_text_is_published_at_once_and_waiving_it_does_not_skip_the_wait(github):
    pull = project(github).open(SKIP)
    text = summary(pull, "failure")
    assert "masking.skip-added" in text and "judged again once the test results of ci.yml are in" in text
    pull.command("/waive masking.skip-added intended", by="max")
    assert "Waived by max" in waiting(pull)["output"]["summary"]
    started(pull).upload("results", junit("count", "empty", skipped=["total"])).end()
    summary(pull, "success")


def test_shards_and_matrix_jobs_count_together(github):
    shop = project(github, with_base=False)
    base = on_main(shop).upload("linux-1", junit("total")).upload("linux-2", junit("count", "empty"))
    base.upload("windows", junit("total", "count", skipped=["empty"])).end()
    jobs = {"linux-1": junit("total", "empty"), "windows": junit("total", skipped=["count", "empty"])}
    pull, _ = opened_after_ci(shop, BUMP, **jobs, **{"linux-2": junit("count")}, wheels={"a.whl": "", "b.xml": "<b/>"})
    summary(pull, "success")
    pull, _ = opened_after_ci(shop, BUMP, **jobs)
    assert "test_count" in summary(pull, "failure")


def test_of_re_run_attempts_the_latest_counts(github):
    shop = project(github)
    pull, run = opened_after_ci(shop, BUMP, results=junit("count", "empty", failed=["total"]))
    assert "results.failure-ignored" in summary(pull, "failure")
    run.rerun()
    waiting(pull)
    run.upload("results-2", junit("total")).end()  # named for its attempt, so the failure is still listed
    summary(pull, "success")
    run.rerun()
    waiting(pull)
    run.upload("results", junit("total", "count")).end()
    assert "test_empty" in summary(pull, "failure")
    run.rerun(all_jobs=True)
    waiting(pull)
    run.upload("results", junit(*ALL)).end()
    summary(pull, "success")


def test_where_the_base_moved_on_the_run_that_the_trial_merge_held_is_compared(github):
    shop = project(github)
    head = shop.commit(shop.branches["main"], {"setup.cfg": "[metadata]\n"})
    shop.push(BUMP)
    on_main(shop, ago=300).upload("results", junit("total", "count")).end()  # main itself stopped a test
    WorkflowRun(shop, head, ago=200).upload("results", junit("total", "count")).end()
    shop.push({"requirements.txt": "house-plugin==3\n"})
    on_main(shop, ago=100).upload("results", junit(*ALL)).end()
    pull = shop.open(head=head)
    assert "test-stopped" not in summary(pull, "success")
    assert "| base | 1 | 2 |" in pull.runs[-1]["output"]["text"]


def test_a_base_that_the_filter_left_out_is_spoken_for_by_the_commit_before(github):
    shop = project(github, FILTERED)
    shop.push(CLEAN)
    shop.push({"docs/a.md": "a\n"})
    pull, _ = opened_after_ci(shop, BUMP, results=junit("total", "count"))
    assert "test_empty" in summary(pull, "failure")
    shop.push(cart_tests(without=["empty"]))  # this one should have had a run, so no earlier one will do
    pull, _ = opened_after_ci(shop, BUMP, results=junit("total", "count"))
    assert "no test results of the base" in summary(pull, "success")


def test_a_forks_branch_named_main_is_not_taken_for_the_base(github):
    shop = project(github)
    WorkflowRun(shop, shop.branches["main"], branch="main", ago=60).upload("results", junit("total")).end()
    pull, _ = opened_after_ci(shop, BUMP, results=junit("total"))
    assert "results.test-stopped" in summary(pull, "failure")


def test_a_run_of_the_base_that_has_not_ended_is_waited_for(github):
    shop = project(github, with_base=False)
    base = on_main(shop)
    pull, _ = opened_after_ci(shop, BUMP, results=junit("total", "count"))
    waiting(pull, "ci.yml on the base")
    base.upload("results", junit(*ALL)).end()
    shop.catch_up()
    assert "test_empty" in summary(pull, "failure")


def test_a_workflow_that_a_filter_leaves_out_is_not_waited_for(github):
    assert "ci.yml does not run for this change" in summary(project(github, FILTERED).open(CLEAN), "success")
    shop = project(github, "on: {pull_request: {branches: ['release/**']}}")
    pull = shop.open(BUMP)
    summary(pull, "success")
    started(pull)  # one that runs after all is waited for
    waiting(pull)


def test_a_change_cannot_filter_its_own_workflow_out(github):
    pull = project(github).open({WORKFLOW: workflow("on: {pull_request: {paths: [nothing]}}")})
    assert "ci.yml does not run, since this change edits or removes it" in summary(pull, "failure")


def test_of_two_runs_on_a_commit_the_one_that_was_not_cut_short_counts(github):
    shop = project(github)
    head = shop.commit(shop.branches["main"], BUMP)
    WorkflowRun(shop, head, "push").upload("results", junit(*ALL)).end()
    WorkflowRun(shop, head).end("skipped")
    WorkflowRun(shop, head, file="deploy.yml")
    summary(shop.open(head=head), "success")


def test_a_merge_group_waits_and_each_entry_answers_for_its_own_run(github):
    shop = project(github)
    first, _ = opened_after_ci(shop, BUMP, results=junit(*ALL))
    second, _ = opened_after_ci(shop, {"setup.cfg": "[metadata]\n"}, results=junit(*ALL))
    group = shop.queue([first, second])
    ahead = started(Commit(shop, shop.git("rev-parse", f"{group.head}^")), "merge_group")
    waiting(group)
    ahead.upload("results", junit(*ALL)).end()
    run = started(group, "merge_group").upload("results", junit("total", "count")).end()
    text = summary(group, "failure")
    assert f"Pull request {second.number}:" in text and f"Pull request {first.number}:" not in text
    run.rerun(all_jobs=True)
    waiting(group)
    run.upload("results", junit(*ALL)).end()
    summary(group, "success")


def test_the_results_are_the_independent_verdict_in_a_queue_that_runs_no_workflow_too(github):
    shop = project(github, "on: [pull_request, push]", "report: {required: always, gate: ci}")
    pull = shop.open(BUMP, body=run_report())
    waiting(pull)
    run = started(pull).upload("results", junit("count", "empty", failed=["total"])).end("failure")
    assert "report.gate-red" in summary(pull, "failure")
    run.rerun(all_jobs=True)
    waiting(pull)
    run.upload("results", junit(*ALL)).end()
    summary(pull, "success")
    summary(shop.queue([pull]), "success")


def test_a_run_report_is_held_against_the_results(github):
    shop = project(github, config="report: {required: always}")
    results = junit("count", "empty", failed=["total"])
    pull, _ = opened_after_ci(shop, cart_tests(total="1 + 2"), "failure", run_report(), results=results)
    assert "report.contradicted" in summary(pull, "failure")


def test_a_storage_that_fails_is_tried_again(github):
    shop = project(github)
    outage = github.fail(f"/storage/{shop.full_name}/", 503, times=1000)
    pull, _ = opened_after_ci(shop, BUMP, results=junit(*ALL))
    assert "storage answered 503" in summary(pull, "failure")
    outage.end()
    eventually(lambda: pull.runs[-1]["conclusion"] == "success")


def test_an_error_that_the_results_can_clear_takes_nothing_out_of_the_queue(github):
    shop = project(github, config="additive: {min_callers: 1}\nrules: {additive: error}", with_base=False)
    helper = "def prices():\n    return [1, 2]\n"
    tests = cart_tests(top="from tests.helpers import prices\n")[TESTS].replace("[1, 2]", "prices()")
    shop.push({"tests/helpers.py": helper, TESTS: tests})
    on_main(shop).upload("results", junit(*ALL)).end()
    pull, _ = opened_after_ci(shop, {"tests/helpers.py": helper.replace("1, 2", "2, 1")}, results=junit(*ALL))
    summary(pull, "success")
    group = shop.queue([pull])
    assert "additive." in waiting(group)["output"]["summary"]
    started(group, "merge_group").upload("results", junit(*ALL)).end()
    summary(group, "success")


def test_re_running_one_job_does_not_mend_the_failure_of_another(github):
    shop = project(github, with_base=False)
    on_main(shop).upload("py-3.11", junit(*ALL)).upload("py-3.12", junit(*ALL)).end()
    jobs = {"py-3.11": junit("count", "empty", failed=["total"]), "py-3.12": junit(*ALL)}
    pull, run = opened_after_ci(shop, BUMP, **jobs)
    assert "results.failure-ignored" in summary(pull, "failure")
    run.rerun()
    waiting(pull)
    run.upload("py-3.12", junit(*ALL)).end()
    assert "results.failure-ignored" in summary(pull, "failure")


def test_where_the_nearest_runs_of_the_base_have_expired_the_newest_is_compared(github):
    shop = project(github, with_base=False)
    head = shop.commit(shop.branches["main"], BUMP)
    WorkflowRun(shop, head, ago=500).upload("results", junit("total", "count")).end()
    for day in range(4):
        shop.push({"notes.txt": str(day)})
        on_main(shop, ago=400 - day).upload("results", junit(*ALL), expired=day < 3).end()
    assert "test_empty" in summary(shop.open(head=head), "failure")


def test_a_run_that_someone_started_by_hand_does_not_displace_the_bases_own(github):
    shop = project(github)
    by_hand = WorkflowRun(shop, shop.branches["main"], "workflow_dispatch", branch="main", ago=60)
    by_hand.upload("results", junit("total")).end()
    pull, _ = opened_after_ci(shop, BUMP, results=junit("total"))
    assert "results.test-stopped" in summary(pull, "failure")


def test_of_two_branches_on_one_commit_each_pull_request_is_judged_by_its_own_run(github):
    shop = project(github)
    ours = shop.open(BUMP, branch="ours")
    waiting(ours)
    theirs = shop.open(head=ours.head, branch="theirs")
    own = started(ours, branch="ours")
    started(theirs, branch="theirs").upload("results", junit(*ALL)).end()
    own.upload("results", junit("total", "count")).end()
    eventually(lambda: "test_empty" in str(ours.runs[-1]["output"]).replace("\\", ""))
    assert f"that of #{ours.number}" in ours.runs[-1]["output"]["summary"]
    assert "success" not in [run["conclusion"] for run in ours.runs]
    ours.close()
    eventually(lambda: theirs.runs[-1]["conclusion"] == "success")


def test_two_pull_requests_of_one_branch_answer_for_both_runs(app, github):
    shop = project(github)
    shop.set_branch("release", shop.branches["main"])
    ours = shop.open(BUMP, branch="topic")
    waiting(ours)
    twin = shop.open(head=ours.head, base="release", branch="topic")
    app.settle()
    older, newer = started(ours), started(twin)
    newer.upload("results", junit(*ALL)).end()
    older.upload("results", junit("total", "count")).end()
    eventually(lambda: ours.runs[-1]["conclusion"] == "failure")
    assert "which of CI's runs is whose" in ours.runs[-1]["output"]["summary"]
    assert "success" not in [run["conclusion"] for run in ours.runs]
    older.rerun(all_jobs=True).upload("results", junit(*ALL)).end()
    eventually(lambda: ours.runs[-1]["conclusion"] == "success")


def test_the_run_of_a_pull_request_that_was_closed_before_does_not_count_against_its_successor(app, github):
    shop = project(github)
    first = shop.open(BUMP, branch="topic")
    started(first).upload("results", junit("total")).end()
    first.close()
    app.settle()
    started(first, ago=-5).upload("results", junit(*ALL)).end()
    second = shop.open(head=first.head, branch="topic")
    eventually(lambda: second.runs and second.runs[-1]["conclusion"] == "success")


def test_expired_results_of_the_base_are_said_and_a_new_run_mends_that(github):
    shop = project(github, with_base=False)
    on_main(shop).upload("results", junit(*ALL), expired=True).upload("coverage", {"a.txt": ""}).end()
    pull, _ = opened_after_ci(shop, BUMP, results=junit("total", "count"))
    text = summary(pull, "success")
    assert "has expired" in text and "Run the tests on the base branch, then comment `/recheck`" in text
    by_hand = WorkflowRun(shop, shop.branches["main"], "workflow_dispatch", branch="main")
    by_hand.upload("results", junit(*ALL)).end()
    pull.comment("/recheck", by="max")
    assert "test_empty" in summary(pull, "failure")


def test_a_later_run_of_a_base_that_has_changed_its_set_up_only_warns(github):
    shop = project(github, with_base=False)
    on_main(shop).upload("results", junit("total", "count"), expired=True).end()
    head = shop.commit(shop.branches["main"], {"setup.cfg": "[metadata]\n"})
    WorkflowRun(shop, head, ago=500).upload("results", junit("total", "count")).end()
    shop.push(BUMP)  # which makes one more test run
    on_main(shop, ago=400).upload("results", junit(*ALL)).end()
    assert "results.test-stopped" in summary(shop.open(head=head), "success")


def test_one_workflows_results_of_the_base_do_not_hide_that_another_has_none(github):
    shop = project(github, workflows="ci.yml, e2e.yml")
    head = shop.commit(shop.branches["main"], BUMP)
    WorkflowRun(shop, head).upload("results", junit(*ALL)).end()
    WorkflowRun(shop, head, file="e2e.yml").upload("results", junit("pay")).end()
    assert "no test results of the base for e2e.yml" in summary(shop.open(head=head), "success")


@pytest.mark.parametrize(("pushed", "conclusion"), [(BUMP, "success"), ({"notes.txt": "a"}, "failure")])
def test_an_earlier_run_that_stands_in_for_a_cancelled_one_blocks_only_with_the_same_set_up(github, pushed, conclusion):
    shop = project(github)
    head = shop.commit(shop.branches["main"], {"setup.cfg": "[metadata]\n"})
    shop.push(pushed)
    on_main(shop, ago=400).end("cancelled")
    WorkflowRun(shop, head, ago=300).upload("results", junit("total", "count")).end()
    assert "results.test-stopped" in summary(shop.open(head=head), conclusion)
