"""No start with the wrong credentials, no reinstall and no move to PostgreSQL loses a waiver."""

import itertools
import os
import time

import pytest

from bot.app.store.schema import DECISION_TABLES
from tests.repo import truegreen
from tests.standin import App, StandIn, eventually, postgres
from tests.standin.shop import CLEAN, FILES, SKIP


@pytest.fixture
def app(own_github, tmp_path):
    """A running server of the test's own, which holds a waiver on `app.pull`."""
    with App(own_github, tmp_path / "data") as app:
        app.pull = own_github.repository(FILES).open(SKIP)
        app.pull.verdict("failure")
        app.pull.command("/waive masking.skip-added a reason to keep", by="max")
        app.pull.verdict("success")
        app.settle()
        yield app


def holds(pull):
    pull.seen = pull.runs[-1]["id"]
    pull.comment("/recheck", by="wes")
    return pull.verdict()["conclusion"] == "success"


def refusal(app):
    before = len(app.output)
    assert app.launch().wait(60) == 2
    return app.output[before:]


def store(app, action):
    variables = {f"TRUEGREEN_{name}": str(value) for name, value in app.variables.items()}
    done = truegreen("store", action, cwd=app.data_dir, env=os.environ | variables)
    return done.returncode, done.stdout + done.stderr


def reinstall(repo):
    github = repo.github
    owner = repo.full_name.partition("/")[0]
    github.installations.pop(repo.installation, None)
    repo.installation = next(github.ids)
    github.installations[repo.installation] = owner


def uninstall(app, repo):
    del app.github.installations[repo.installation]
    app.github.emit("installation", {"action": "deleted", "installation": {"id": repo.installation}})
    app.settle()


@pytest.mark.parametrize("released", [False, True])
def test_another_apps_credentials_are_refused(app, tmp_path, released):
    app.kill()
    if released:  # the first release did not record its App
        app.rows("DELETE FROM app_identity")
    with StandIn(tmp_path) as other:
        other.app_id, other.ids = 777, itertools.count(9000)
        other.repository(FILES, "other")
        said = refusal(App(other, app.data_dir))
    assert "these credentials are of App 777" in said and "truegreen store adopt" in said
    app.start()
    assert holds(app.pull)
    assert app.rows("SELECT app_id FROM app_identity") == [(str(app.github.app_id),)]


def test_a_new_app_can_be_handed_the_waivers(app):
    app.kill()
    app.github.app_id = app.variables["APP_ID"] = 777
    reinstall(app.pull.repo)
    assert store(app, "adopt")[0] == 0
    app.start()
    app.settle()
    assert holds(app.pull)


def test_a_mistyped_id_does_not_claim_an_empty_store(own_github, tmp_path):
    with App(own_github, tmp_path / "data", APP_ID=1):
        pass
    with App(own_github, tmp_path / "data"):
        own_github.repository(FILES).open(CLEAN).verdict("success")


def test_a_reinstall_has_the_waivers_back_and_keeps_them(app):
    uninstall(app, app.pull.repo)
    assert app.rows("SELECT 1 FROM runs") == []
    app.kill()
    app.rows(f"UPDATE departures SET since = {time.time() - 31 * 24 * 3600}")
    reinstall(app.pull.repo)  # while the server is down, so that it hears nothing
    app.start()
    eventually(lambda: not app.rows("SELECT 1 FROM departures"))
    app.settle()
    assert holds(app.pull)


def test_an_uninstalled_repositorys_decisions_go_after_thirty_days(app):
    uninstall(app, app.pull.repo)
    for days, kept in ((29, True), (31, False)):
        app.kill()
        app.rows(f"UPDATE departures SET since = {time.time() - days * 24 * 3600}")
        looks = len(app.github.calls("/app/hook/deliveries"))
        app.start()
        eventually(lambda: len(app.github.calls("/app/hook/deliveries")) > looks)  # noqa: B023
        eventually(lambda: bool(app.rows("SELECT 1 FROM departures")) == kept)  # noqa: B023
        assert any(app.rows(f"SELECT 1 FROM {table}") for table in DECISION_TABLES) == kept
    eventually(lambda: not any(b"a reason to keep" in file.read_bytes() for file in app.data_dir.glob("*.sqlite*")))


@pytest.mark.skipif(not postgres.SERVER, reason=postgres.MISSING)
def test_one_command_copies_the_store_to_postgresql(app):
    assert "Set TRUEGREEN_DATABASE_URL" in store(app, "copy")[1]
    link = app.pull.runs[-1]["details_url"].removeprefix("https://gate.example")
    with postgres.fresh_database() as url:
        app.variables["DATABASE_URL"] = url
        assert "Another truegreen is using" in store(app, "copy")[1]
        app.kill()
        assert "Run `truegreen store copy` first" in refusal(app)
        assert store(app, "copy")[0] == 0
        status, said = store(app, "copy")
        assert (status, "already holds" in said) == (2, True)
        (app.data_dir / "truegreen.sqlite").unlink()
        app.start()
        assert app.get(link)[0] == 200
        assert holds(app.pull)
        app.pull.command("/unwaive masking.skip-added", by="max")
        app.pull.verdict("failure")
        app.kill()
