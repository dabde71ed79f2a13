"""How a wait ends, through the real server process."""

from tests.bot.app.results.ci import ALL, BUMP, junit, on_main, opened_after_ci, project, started, summary, waiting
from tests.standin import App, eventually
from tests.standin.actions import WorkflowRun

HOURS_3 = 3 * 3600


def test_catching_up_makes_good_a_missed_end_and_a_missed_re_run(app, github):
    shop = project(github)
    pull = shop.open(BUMP)
    waiting(pull)
    with shop.withholding():
        run = started(pull).upload("results", junit(*ALL)).end()
    shop.catch_up()
    summary(pull, "success")
    shop.catch_up()
    app.settle()
    assert len(pull.runs) == 1, "a look that finds nothing new judges nothing"
    with shop.withholding():
        run.rerun(all_jobs=True).upload("results", junit("total")).end()
    shop.catch_up()
    assert "results.test-stopped" in summary(pull, "failure")


def test_a_run_that_has_not_ended_in_time_fails_the_check_until_it_does(github):
    shop = project(github)
    head = shop.commit(shop.branches["main"], BUMP)
    run = WorkflowRun(shop, head, ago=HOURS_3 - 5)
    pull = shop.open(head=head)
    assert "ci.yml has not ended after 180 minutes" in summary(pull, "failure")
    run.upload("results", junit(*ALL)).end()
    summary(pull, "success")


def test_the_timer_outlives_a_kill_and_ends_the_wait_for_a_run_that_never_starts(own_github, tmp_path):
    with App(own_github, tmp_path / "data", MAX_WORKFLOW_START_SECONDS=8, CATCH_UP_SECONDS=36_000) as app:
        pull = project(own_github, workflows="ci.yml, typo.yml").open(BUMP)
        waiting(pull, "ci.yml, typo.yml")
        app.kill()
        app.start()
        text = summary(pull, "failure")
        assert "ci.yml has not started within 8 seconds" in text and "merge conflict" in text
        assert "typo.yml is not in .github/workflows" in text


def test_a_run_that_ends_without_results_says_why_and_can_be_waived(github):
    shop = project(github)
    pull, run = opened_after_ci(shop, BUMP, "cancelled", results=junit("total"))
    text = summary(pull, "failure")
    assert "ci.yml was cancelled" in text and "Re-run it." in text and "test-stopped" not in text
    run.rerun(all_jobs=True)
    waiting(pull)
    run.upload("coverage", {"coverage.xml": "<coverage/>"}).end()
    text = summary(pull, "failure")
    assert "ci.yml ended without test results" in text and "upload its JUnit XML" in text
    pull.command(f"/waive {pull.ids('results.missing')[0]} the runners are down", by="max")
    summary(pull, "success")
    pull.push({"requirements.txt": "house-plugin==3\n"})
    waiting(pull)
    started(pull).end()
    assert "results.missing" in summary(pull, "failure")


def test_expired_artifacts_block_at_the_head_and_are_only_said_of_the_base(github):
    shop = project(github, with_base=False)
    on_main(shop).upload("results", junit(*ALL), expired=True).end()
    pull, run = opened_after_ci(shop, BUMP, results=junit("total"))
    unchecked = summary(pull, "success").partition("Not checked")[2]
    assert "has expired" in unchecked and "Run the tests on the base branch" in unchecked
    run.artifacts[0][0]["expired"] = True
    pull.comment("/recheck", by="max")
    text = summary(pull, "failure")
    assert "results.missing" in text and "has expired" in text and "Re-run" in text


def test_a_new_run_of_the_base_makes_up_for_its_expired_artifacts(github):
    shop = project(github, with_base=False)
    on_main(shop).upload("results", junit(*ALL), expired=True).end()
    pull, _ = opened_after_ci(shop, BUMP, results=junit("total"))
    summary(pull, "success")
    by_hand = WorkflowRun(shop, shop.branches["main"], "workflow_dispatch", branch="main")
    by_hand.upload("results", junit(*ALL)).end()
    pull.comment("/recheck", by="max")
    assert "results.test-stopped" in summary(pull, "failure")


def test_a_forks_run_that_needs_approval_asks_for_it(github):
    pull = project(github).open(BUMP, fork=True)
    waiting(pull)
    run = started(pull).end("action_required")
    assert "must approve its run" in summary(pull, "action_required")
    run.rerun()
    waiting(pull)
    run.upload("results", junit(*ALL)).end()
    summary(pull, "success")


def test_an_installation_that_has_not_accepted_the_permission_is_told_so(github):
    shop = project(github)
    github.unaccepted[shop.installation] = "actions"
    pull, _ = opened_after_ci(shop, BUMP, results=junit(*ALL))
    assert "has not accepted the permission `actions: read`" in summary(pull, "action_required")
    del github.unaccepted[shop.installation]
    shop.catch_up()
    summary(pull, "success")


def test_a_waiting_check_ends_when_its_pull_request_moves_on_or_closes(github):
    pull = project(github).open(BUMP)
    old = waiting(pull)
    pull.push({"notes.txt": "a"})
    new = waiting(pull)
    pull.close()
    eventually(lambda: new["conclusion"])
    assert (old["conclusion"], new["conclusion"]) == ("cancelled", "cancelled")


def test_the_page_of_a_waiting_run_does_not_say_that_it_passed(app, github):
    shop = project(github)
    shop.facts["private"] = False
    waiting(shop.open(BUMP))
    [(token,)] = app.rows(f"SELECT token FROM runs WHERE repo = {shop.id}")
    assert "Waiting for CI" in app.get(f"/runs/{token}")[1]


def test_two_pull_requests_on_one_commit_both_hear_of_its_run(app, github):
    shop = project(github)
    pull = shop.open(BUMP)
    shop.open(head=pull.head)
    app.settle()
    waiting(pull)
    started(pull).upload("results", junit(*ALL)).end()
    summary(pull, "success")


def test_observe_mode_holds_nothing_up(github):
    pull = project(github, config="mode: observe").open(BUMP)
    assert "judged again once" in summary(pull, "success")
    started(pull).upload("results", junit("total")).end()
    assert "results.test-stopped" in summary(pull, "success")
