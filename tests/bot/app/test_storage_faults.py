"""A damaged git cache, a full disk and a read-only database, through the real server process."""

import sys
import time

import psycopg
import pytest

from tests.standin import App, eventually, postgres
from tests.standin.damage import CLONE_DAMAGE, full_disk, read_only
from tests.standin.shop import CLEAN, FILES, SKIP, cart_tests


@pytest.mark.parametrize("damage", CLONE_DAMAGE)
def test_a_damaged_clone_is_made_again_and_never_shows(app, shop, damage):
    pull = shop.open(SKIP)
    first = pull.verdict("failure")["output"]["summary"]
    app.settle()
    CLONE_DAMAGE[damage](app.clone_of(shop))
    pull.rerun()
    assert pull.verdict()["output"]["summary"] == first


def test_an_outage_of_git_costs_no_clone(app, github, shop):
    shop.open(CLEAN).verdict()
    (kept := app.clone_of(shop) / "kept").touch()
    outage = github.fail(f"/git/{shop.full_name}", times=9)
    shop.open(SKIP).verdict("failure")
    assert (outage.hits, kept.exists()) == (9, True)


def test_no_file_of_jobs_is_needed(own_github, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/jobs.sqlite").write_text("not a database" * 100)
    with App(own_github, tmp_path / "data"):
        own_github.repository(FILES).open(CLEAN).verdict("success")


def survives(app, outage):
    """A job ends during the outage, and a delivery is refused. Neither may leave its old green."""
    github = app.github
    running, refused = (github.repository(FILES).open(CLEAN) for _ in range(2))
    app.settle()
    reading = github.hold(f"GET /repos/{running.repo.full_name}/pulls/1$")
    running.push(SKIP)
    reading.reached()
    with refused.repo.withholding() as deliveries:
        refused.push(cart_tests(["count"]))
    with outage:
        reading.end()
        assert github.send(deliveries[0]) == 503
        assert app.get("/readyz")[0] == 503
        time.sleep(3)
    running.verdict("failure")
    refused.verdict("failure")
    eventually(lambda: app.get("/readyz")[0] == 200)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can set another process's limits")
def test_a_full_disk_during_a_job_wedges_nothing(own_github, tmp_path):
    with App(own_github, tmp_path / "data") as app:
        survives(app, full_disk(app))


@pytest.mark.skipif(not postgres.SERVER, reason=postgres.MISSING)
def test_a_read_only_postgresql_during_a_job_wedges_nothing(own_github, tmp_path):
    with postgres.fresh_database() as url, App(own_github, tmp_path / "data", DATABASE_URL=url) as app:
        survives(app, read_only(url))


@pytest.mark.skipif(not postgres.SERVER, reason=postgres.MISSING)
def test_a_job_whose_end_was_never_recorded_is_freed(own_github, tmp_path):
    """An outage leaves such a job only by chance, as DBOS retries after a random wait. So it is made by hand."""
    with postgres.fresh_database() as url, App(own_github, tmp_path / "data", DATABASE_URL=url) as app:
        pull = own_github.repository(FILES).open(CLEAN)
        pull.verdict("success")
        app.settle()
        with psycopg.connect(url, autocommit=True) as database:
            ended = "UPDATE dbos.workflow_status SET status = 'PENDING' WHERE status = 'SUCCESS'"
            eventually(lambda: database.execute(ended).rowcount)
        pull.push(SKIP)
        pull.verdict("failure")
        eventually(lambda: "freed stuck jobs" in app.output)
