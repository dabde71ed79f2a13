"""Two server processes on one real PostgreSQL database."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.standin import App, eventually, postgres
from tests.standin.shop import CLEAN, FILES, SKIP

pytestmark = pytest.mark.skipif(not postgres.SERVER, reason=postgres.MISSING)


@pytest.fixture
def github(own_github):
    return own_github


@pytest.fixture
def database():
    with postgres.fresh_database() as url:
        yield url


@pytest.fixture
def replicas(github, database, tmp_path):
    """Started at the same moment, on an empty database."""
    both = [App(github, tmp_path / name, DATABASE_URL=database, REPLICA_TIMEOUT_SECONDS=6) for name in "ab"]
    try:
        with ThreadPoolExecutor() as threads:
            yield list(threads.map(App.start, both))
    finally:
        for app in both:
            app.kill()


def hold_on_first(github, replicas):
    """A pull request whose job is running, with the replica that runs it and the other one."""
    shop = github.repository(FILES)
    fetch = github.hold(f"/git/{shop.full_name}")
    pull = shop.open(SKIP)
    fetch.reached()
    busy, other = sorted(replicas, key=lambda app: not (app.data_dir / f"git/{shop.installation}").exists())
    github.webhook_url = f"{other.url}/webhook"
    return pull, fetch, busy, other


def test_replicas_share_the_work_and_the_ledger_and_take_over_from_a_dead_one(github, replicas):
    shop = github.repository(FILES)
    with shop.withholding() as deliveries:
        pulls = [shop.open(SKIP, message=str(number)) for number in range(5)]
    for delivery in deliveries:
        assert [github.send(delivery, f"{app.url}/webhook") for app in replicas] == [202, 202]
    replicas[0].settle()
    assert [(len(pull.runs), len(pull.review_comments)) for pull in pulls] == [(1, 1)] * 5
    pulls[0].command("/waive masking.skip-added intended", by="max")
    pulls[0].verdict("success")
    pulls[0].merge()
    pulls[1].verdict("success")

    pull, fetch, busy, other = hold_on_first(github, replicas)
    busy.kill()
    fetch.end()
    pull.verdict("failure")
    other.settle()
    assert (len(pull.runs), len(pull.review_comments)) == (1, 1)

    github.emit("installation", {"action": "deleted", "installation": {"id": shop.installation}})
    eventually(lambda: any(line["event"] == "uninstalled" for line in other.logs))
    assert [line for app in replicas for line in app.logs if line["level"] == "error"] == []


def test_a_frozen_replica_loses_its_jobs_and_doubles_nothing_when_it_thaws(github, replicas):
    pull, fetch, busy, other = hold_on_first(github, replicas)
    busy.process.send_signal(signal.SIGSTOP)
    fetch.end()
    pull.verdict("failure")
    other.settle()
    busy.process.send_signal(signal.SIGCONT)
    eventually(lambda: "lost the database" in busy.output)
    other.kill()
    github.webhook_url = f"{busy.url}/webhook"
    pull.repo.open(CLEAN).verdict("success")
    assert (len(pull.runs), len(pull.review_comments)) == (1, 1)


def test_with_postgresql_down_it_answers_503_and_then_finishes_what_it_had(github, database, tmp_path):
    with postgres.Line(database) as line, App(github, tmp_path / "a", DATABASE_URL=line.url) as app:
        shop = github.repository(FILES)
        fetch = github.hold(f"/git/{shop.full_name}")
        pull = shop.open(SKIP)
        fetch.reached()
        line.cut()
        assert github.send(github.deliveries[0]) == 503
        status, text = app.get("/readyz")
        assert (status, '"database": "down"' in text) == (503, True)
        fetch.end()
        eventually(lambda: "lost the database" in app.output)
        line.up = True
        pull.verdict("failure")
        eventually(lambda: pull.review_comments)
        assert app.get("/readyz")[0] == 200
        assert ":" + database.split(":")[2].partition("@")[0] + "@" not in app.output
