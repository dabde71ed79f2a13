"""A data folder that the first release wrote (commit e803474) opens whole, and its waivers still hold.

If a waiver lapses here, a finding's fingerprint has changed: its rule, path, subject, tokens or occurrence. Put that
back. The dumps in released/ never change.
"""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.bot.app.store.released.shop import DATABASES, FOLDER, GITHUB, Shop
from tests.standin import App, StandIn, eventually
from tests.standin.shop import SKIP

CENTURY = 100 * 365 * 24 * 3600


def restore(github, folder):
    folder.mkdir()
    for name in DATABASES:
        with closing(sqlite3.connect(folder / f"{name}.sqlite")) as db:
            db.executescript((FOLDER / f"{name}.sql").read_text().replace(GITHUB, github.url))
    return folder


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with StandIn(folder) as github:
        shop = Shop(github)
        with shop.cart.withholding():
            shop.merged.merge()
        shop.comment_as_the_server_stops()
        github.fail("/app/installations$|/pulls$", 404, times=1000)  # no catching up: what is stored must do it
        data = restore(github, folder / "data")
        with closing(sqlite3.connect(data / "truegreen.sqlite")) as db:
            query = "SELECT token, data FROM runs WHERE repo = ? ORDER BY id DESC"
            shop.token, run = db.execute(query, [shop.fares.id]).fetchone()
            shop.findings = json.loads(run)["value"]["verdict"]["findings"]
        with App(github, data, RETENTION_SECONDS=CENTURY) as app:
            yield app, shop


def described(findings):
    return {each["fingerprint"]: (each["rule"], each["path"], each["subject"], each["tokens"]) for each in findings}


def test_every_waiver_still_covers_its_finding(upgraded):
    app, shop = upgraded
    shop.waived.comment("/recheck", by="wes")
    conclusion = shop.waived.verdict()["conclusion"]
    [(run,)] = app.rows(f"SELECT data FROM runs WHERE repo = {shop.fares.id} ORDER BY id DESC LIMIT 1")
    findings = json.loads(run)["value"]["verdict"]["findings"]
    assert described(finding for finding in findings if finding.get("waiver")) == described(shop.findings)
    assert conclusion == "success"
    assert shop.waived.said() == []  # its comments are on record, and are not made again


def test_the_waivers_are_of_many_rules(upgraded):
    masking = "skip-added test-removed assertion-removed assertion-weakened assertion-bypassed ci-weakened"
    others = {"additive.line-removed", "hygiene.sleep", "plan.not-automated"}
    assert {finding["rule"] for finding in upgraded[1].findings} >= {f"masking.{r}" for r in masking.split()} | others


@pytest.mark.parametrize("private", [False, True])
def test_a_details_link_still_opens_and_quotes_only_a_public_repository(upgraded, private):
    app, shop = upgraded
    shop.fares.facts["private"] = private
    status, page = app.get(f"/runs/{shop.token}")
    assert status == 200
    assert all(finding["fingerprint"][:8] in page for finding in shop.findings)
    assert {finding["path"] in page for finding in shop.findings} == {not private}


def test_a_merged_pull_requests_waiver_still_covers_a_backport(upgraded):
    cart = upgraded[1].cart
    cart.set_branch("release", upgraded[1].before_merge)
    assert "the sandbox is down" in cart.open(SKIP, base="release").verdict("success")["output"]["summary"]


@pytest.mark.parametrize("name", ["attested", "self_waived"])
def test_an_independent_verdict_and_an_admins_own_waiver_still_hold(upgraded, name):
    pull = getattr(upgraded[1], name)
    pull.comment("/recheck", by="max")
    assert pull.verdict()["conclusion"] == "success"


def test_a_job_that_was_running_at_the_upgrade_is_finished(upgraded):
    app, shop = upgraded
    assert "while it was upgraded" in shop.pending.verdict("success")["output"]["summary"]
    eventually(lambda: not app.rows("SELECT 1 FROM inbox WHERE kind = 'Commented'"))
