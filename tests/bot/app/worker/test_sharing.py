"""Slow evaluations beside quick ones, through the real server process. An evaluation is slow while its blob is held."""

import signal
import time

import pytest

from bot.app.worker.pool import QUICK_SECONDS
from tests.standin import App, eventually
from tests.standin.shop import CLEAN, FILES, SKIP, TESTS

SOON = 30  # seconds; well before git gives a silent server up by itself


@pytest.fixture
def github(own_github):
    return own_github


def stuck(github, beside=None):
    """A pull request whose evaluation has begun, and what holds it up."""
    shop = github.repository(FILES, f"shop{len(github.repositories)}", beside=beside and beside.repo)
    hold = shop.hold_blob(SKIP[TESTS])
    pull = shop.open(SKIP)
    hold.reached()
    return pull, hold


def ends(pull, conclusion):
    return eventually(lambda: pull.runs and pull.runs[-1]["conclusion"], "a verdict", SOON) == conclusion


def test_an_installations_slow_evaluations_hold_up_none_of_its_quick_ones(github, tmp_path):
    with App(github, tmp_path / "data"):
        first, _ = stuck(github)
        stuck(github, beside=first)
        assert ends(first.repo.open(CLEAN), "success")


def test_a_slow_evaluation_keeps_the_last_worker_while_nobody_needs_it(github, tmp_path):
    with App(github, tmp_path / "data", WORKERS=2):
        stuck(github)
        pull, hold = stuck(github)
        time.sleep(QUICK_SECONDS + 1)
        hold.end()
        assert ends(pull, "failure")


def test_one_that_gives_way_leaves_no_git_behind_and_ends_in_one_verdict_and_one_comment(github, tmp_path):
    with App(github, tmp_path / "data", WORKERS=2) as app:
        first, first_hold = stuck(github)
        second, second_hold = stuck(github)
        assert app.gits(second.repo)
        assert ends(second.repo.open(CLEAN), "success")
        eventually(lambda: not app.gits(second.repo), "its fetch to end", SOON)
        second_hold.end()
        first_hold.end()
        app.settle()
        for pull in (first, second):
            assert ([run["conclusion"] for run in pull.runs], len(pull.review_comments)) == (["failure"], 1)


def test_with_one_worker_nothing_is_stopped_and_all_end(github, tmp_path):
    with App(github, tmp_path / "data", WORKERS=1) as app:
        slow, hold = stuck(github)
        waiting = [slow.repo.open(CLEAN), github.repository(FILES).open(CLEAN)]
        time.sleep(QUICK_SECONDS + 1)
        hold.end()
        app.settle()
        assert [pull.runs[-1]["conclusion"] for pull in (slow, *waiting)] == ["failure", "success", "success"]
        assert not any("gives way" in log["event"] for log in app.logs)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_no_fetch_and_no_worker_outlives_the_server(github, tmp_path, number):
    with App(github, tmp_path / "data", DRAIN_SECONDS=1) as app:
        in_worker, _ = stuck(github)
        shop = github.repository(FILES)
        in_server = github.hold(f"/git/{shop.full_name}", times=1000)
        shop.open(SKIP)
        in_server.reached()
        family = app.family()
        assert app.gits(shop)
        app.process.send_signal(number)
        eventually(lambda: app.process.poll() is not None, "the server to end", SOON)
        assert app.process.returncode == (0 if number == signal.SIGTERM else -number)
        eventually(lambda: not (app.gits(shop) or app.gits(in_worker.repo)), "the fetches to end", SOON)
        eventually(lambda: not any(each.is_running() and each.status() != "zombie" for each in family), seconds=SOON)
