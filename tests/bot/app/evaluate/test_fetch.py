"""Fetches that stall or are no longer needed, and servers of other kinds, through the real server process."""

import pytest

from tests.standin import App, StandIn, eventually
from tests.standin.shop import CLEAN, FILES, SKIP, TESTS

SOON = 45  # seconds; before git gives a silent server up by itself


def ends(pull, conclusion):
    return eventually(lambda: pull.runs and pull.runs[-1]["conclusion"], "a verdict", SOON) == conclusion


@pytest.mark.parametrize("stalled_in", ["the server", "a worker"])
def test_a_new_push_stops_the_evaluation_of_the_old_one(app, github, shop, stalled_in):
    stall = shop.hold_blob(SKIP[TESTS]) if stalled_in == "a worker" else github.hold(f"/git/{shop.full_name}")
    pull = shop.open(SKIP)
    stall.reached()
    pull.force_push(shop.commit(shop.branches["main"], CLEAN))
    assert ends(pull, "success")
    assert [run["conclusion"] for run in shop.check_runs] == ["cancelled", "success"]
    eventually(lambda: not app.gits(shop), "the old fetch to end", SOON)


@pytest.mark.parametrize("clone", ["new", "warm"])
def test_a_stalled_fetch_holds_up_no_other_pull_request(github, shop, clone):
    if clone == "warm":
        shop.open(CLEAN).verdict()
    head = shop.commit(shop.branches["main"], SKIP)
    stall = github.hold(f"/git/{shop.full_name}", naming=head)
    stalled = shop.open(head=head)
    stall.reached()
    assert ends(shop.open({"other.md": "x"}), "success")
    stall.end()
    assert ends(stalled, "failure")


def test_a_sha256_repository_is_judged(github):
    pull = github.repository(FILES, hashing="sha256").open(SKIP)
    assert len(pull.head) == 64
    assert "skip-added" in pull.verdict("failure")["output"]["summary"]


def test_an_older_enterprise_server_with_a_certificate_of_its_own(tmp_path, monkeypatch):
    with StandIn(tmp_path, tls=True) as github:
        github.api_versions = ["2022-11-28"]
        monkeypatch.setenv("SSL_CERT_FILE", str(github.certificate))
        monkeypatch.delenv("GIT_SSL_CAINFO", raising=False)
        with App(github, tmp_path / "data"):
            eventually(lambda: github.calls("/app/hook/deliveries"))
            assert "skip-added" in github.repository(FILES).open(SKIP).verdict("failure")["output"]["summary"]
        assert [call.status for call in github.requests].count(400) == 1
