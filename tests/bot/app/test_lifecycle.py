"""Starting, stopping, dying and catching up. Each test has a server process of its own."""

import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.standin import App, eventually
from tests.standin.server import Reply, post
from tests.standin.shop import CLEAN, CONFIG, FILES, SKIP, cart_tests, run_report


@pytest.fixture
def github(own_github):
    return own_github


def test_after_a_kill_at_any_point_every_accepted_event_ends_in_one_verdict_and_one_comment(github, tmp_path):
    points = [
        ("GET /repos/{}/pulls/1$", False),
        ("POST /repos/{}/check-runs", True),
        ("/git/{}", False),
        ("PATCH /repos/{}/check-runs", False),
        ("PATCH /repos/{}/check-runs", True),
        ("POST /repos/{}/pulls/1/reviews", True),
    ]
    github.fail("/app/installations$|/pulls$", 404, times=1000)  # no catching up: the stored events alone must do it
    with App(github, tmp_path / "data", GITHUB_TIMEOUT_SECONDS=120) as app:  # each request stays held until the kill
        pulls, faults = [], []
        for pattern, after in points:
            shop = github.repository(FILES)
            faults.append(github.hold(pattern.format(shop.full_name), after=after))
            pulls.append(shop.open(SKIP))
        waived = github.repository(FILES).open(SKIP)
        waived.verdict("failure")
        for fault in faults:
            fault.reached()
        waived.comment("/waive masking.skip-added intended", by="max")
        app.kill()
        for fault in faults:
            fault.end()
        app.start()
        waived.verdict("success")
        eventually(lambda: all(pull.review_comments for pull in pulls))
        eventually(lambda: all(run["conclusion"] == "failure" for pull in pulls for run in pull.runs))
        assert [len(pull.review_comments) for pull in pulls] == [1] * len(points)
        assert [len(pull.runs[-1]["annotations"]) for pull in pulls] == [1] * len(points)


def test_a_waiver_does_not_cover_a_run_that_a_kill_kept_from_being_shown(github, tmp_path):
    with App(github, tmp_path / "data") as app:
        pull = github.repository(FILES).open(SKIP)
        pull.verdict("failure")
        app.settle()
        publishing = github.hold("PATCH .*/check-runs")
        publishing.reply = Reply({}, 502)  # it never takes effect
        pull.push(cart_tests(["total", "count"]))
        publishing.reached()
        app.kill()
        publishing.end()
        with pull.repo.withholding() as late:
            pull.comment("/waive masking.skip-added intended", by="max")
        time.sleep(1)  # so that the next run is of a later second than the comment
        app.start()
        github.send(late[0])
        app.settle()
        assert "1 error, 1 waived" in pull.runs[-1]["output"]["title"]


def test_sigterm_drains(github, tmp_path):
    (key := tmp_path / "app.pem").write_text(github.private_key)
    with App(github, tmp_path / "data", PRIVATE_KEY=None, PRIVATE_KEY_FILE=key) as app, ThreadPoolExecutor() as threads:
        shop = github.repository(FILES)
        fetch = github.hold(f"/git/{shop.full_name}")
        pulls = [shop.open(SKIP, message=str(number)) for number in range(6)]
        fetch.reached()
        family = app.family()
        status = threads.submit(app.kill, signal.SIGTERM)
        eventually(lambda: app.get("/readyz")[0] == 503)
        assert github.send(github.deliveries[0], f"{app.url}/webhook") == 503
        fetch.end()
        assert status.result() == 0
        assert [(pull.runs[-1]["conclusion"], len(pull.review_comments)) for pull in pulls] == [("failure", 1)] * 6
        eventually(lambda: not any(process.is_running() and process.status() != "zombie" for process in family))


def test_it_catches_up_at_the_start_without_a_comment(github, tmp_path):
    shop = github.repository(FILES)
    gated = github.repository({**FILES, CONFIG: "report: {gate: second-person}\n"})
    with App(github, tmp_path / "data") as app:
        settled, pushed, waived, forged = (shop.open(SKIP, message=str(number)) for number in range(4))
        ruled = github.repository(FILES).open(SKIP)
        attested = gated.open(CLEAN, body=run_report())
        app.settle()
        said = sum(len(pull.said()) for pull in shop.pulls.values())
        app.kill()

        missed = shop.open(SKIP, message="While it was down")
        pushed.push(FILES)
        waived.comment("/waive masking.skip-added intended", by="max")
        waived.comment("/waive masking.skip-added me too", by="rita")
        innocent = forged.comment("Hello.", by="max")
        time.sleep(1)
        forged.edit_comment(innocent, "/waive masking.skip-added fine", by="wes")
        ruled.repo.push({CONFIG: "mode: observe\n"})
        attested.describe(run_report("GREEN 3/3"), by="max")
        group = shop.queue([pushed])
        github.webhook_url = f"{app.url}/webhook"
        app.start(int(app.url.rpartition(":")[2]))

        missed.verdict("failure")
        for commit in (pushed, waived, ruled, attested, group):
            commit.verdict("success")
        app.settle()
        assert (len(settled.runs), len(forged.runs)) == (1, 1)
        assert sum(len(pull.said()) for pull in shop.pulls.values()) == said


def test_a_command_in_a_reviews_summary_whose_delivery_failed_is_asked_for_again(github, tmp_path):
    with App(github, tmp_path / "data", CATCH_UP_SECONDS=1):
        pull = github.repository(FILES).open(SKIP)
        pull.verdict("failure")
        pull.command("/waive masking.skip-added intended", by="max")
        pull.verdict("success")
        time.sleep(1)  # a review and a comment of the same second have no order
        with pull.repo.withholding() as lost:
            pull.review("/unwaive masking.skip-added", by="ada")
        github.deliveries.append({**lost[0], "id": next(github.ids), "status_code": 502})
        pull.verdict("failure")


def test_it_catches_up_on_a_timer(github, tmp_path):
    with App(github, tmp_path / "data", CATCH_UP_SECONDS=1) as app:
        shop = github.repository(FILES)
        eventually(lambda: shop.calls("/pulls$"))
        with shop.withholding():
            pull = shop.open(SKIP)
        pull.verdict("failure")
        rounds = len(shop.calls("/pulls$"))
        eventually(lambda: len(shop.calls("/pulls$")) >= rounds + 2)
        assert (len(pull.runs), pull.said()) == (1, [])
        del github.installations[shop.installation]
        eventually(lambda: not (app.data_dir / f"git/{shop.installation}").exists(), "an unannounced uninstall")


def test_with_the_database_down_it_answers_503_and_then_recovers(github, tmp_path):
    with App(github, tmp_path / "data") as app:
        shop = github.repository(FILES)
        eventually(lambda: github.calls("/app/hook/deliveries"))
        app.settle()
        with shop.withholding() as deliveries:
            pull = shop.open(CLEAN)
        with closing(sqlite3.connect(app.data_dir / "truegreen.sqlite", isolation_level=None)) as db:
            db.execute("BEGIN EXCLUSIVE")
            assert github.send(deliveries[0]) == 503
            status, text = app.get("/readyz")
            assert (status, '"database": "down"' in text, app.get("/healthz")[0]) == (503, True, 200)
        assert github.send(deliveries[0]) == 202
        pull.verdict("success")

        second = App(github, app.data_dir)
        assert (second.launch().wait(60), "Another truegreen" in second.output) == (2, True)


def test_without_credentials_it_runs_and_refuses_webhooks(github, tmp_path):
    with App(github, tmp_path / "data", credentials=False) as app:
        assert app.get("/healthz")[0] == 200
        assert post(github.webhook_url, b"{}", {"X-GitHub-Event": "ping", **github.signature(b"{}")}) == 503
        assert app.kill(signal.SIGTERM) == 0


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"WEBHOOK_SECRET": ""}, "Set TRUEGREEN_WEBHOOK_SECRET"),
        ({"CLIENT_ID": "Iv23test"}, "Set both, or neither"),
        ({"PRIVATE_KEY": "not a key"}, "no RSA private key"),
        ({"PRIVATE_KEY": None, "PRIVATE_KEY_FILE": "missing.pem"}, "cannot be read"),
        ({"GITHUB_API_URL": "ftp://127.0.0.1"}, "TRUEGREEN_GITHUB_API_URL"),
        ({"DATABASE_URL": "mysql://127.0.0.1/x"}, "postgresql://"),
        ({"MAX_CACHE_BYTES": "lots"}, "whole number"),
    ],
)
def test_a_bad_setting_stops_it_with_the_cause(github, tmp_path, variables, message):
    app = App(github, tmp_path / "data", **variables)
    assert app.launch().wait(60) == 2
    assert message in app.output
    assert "Traceback" not in app.output
