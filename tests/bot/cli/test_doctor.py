import json
import sqlite3
from contextlib import closing

import pytest

from bot.app.credentials import Credentials, write_credentials
from bot.app.setup.protection import ruleset
from bot.cli import main
from tests.standin import App, StandIn, postgres
from tests.standin.registry import Registry


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """An App with all in order, and doctor pointed at it."""
    with StandIn(tmp_path) as github:
        registry = Registry(github)
        registry.shop = github.repository()
        registry.rules[registry.shop] = ruleset(github.app_id)["rules"]
        github.deliveries.append({"id": 1, "guid": "a", "event": "push", "status_code": 202})
        write_credentials(tmp_path, Credentials(str(github.app_id), github.private_key, github.secret))
        monkeypatch.setenv("TRUEGREEN_GITHUB_API_URL", github.api_url)
        monkeypatch.setenv("TRUEGREEN_PUBLIC_URL", "https://gate.example")
        monkeypatch.setenv("TRUEGREEN_DATA_DIR", str(tmp_path))
        for name, value in github.client.items():
            monkeypatch.setenv(f"TRUEGREEN_{name}", value)
        yield registry


@pytest.fixture
def faults(registry, capsys):
    """Run doctor. Gives the words of each check that failed or warned."""

    def run(*words):
        status = main(["doctor", "--format", "json", *(words or [registry.shop.full_name])])
        found = [
            each for each in json.loads(capsys.readouterr().out)["checks"] if each["state"] not in ("ok", "skipped")
        ]
        assert status == any(each["state"] == "failed" for each in found)
        assert all(each["fix"] for each in found)
        return {each["check"]: f"{each['state']}: {each['message']} {each['fix']}" for each in found}

    return run


def only(found, check):
    assert list(found) == [check]
    return found[check]


def test_all_is_well_and_nothing_is_changed(registry, capsys, tmp_path):
    before = set(tmp_path.iterdir())
    assert main(["doctor", f"https://github.com/{registry.shop.full_name}.git"]) == 0
    *lines, _, closing = capsys.readouterr().out.splitlines()
    checks = "git settings data database key permissions events webhook deliveries installations sign-in fetch required"
    assert [line.split()[:2] for line in lines] == [["ok", check] for check in checks.split()]
    assert closing == "Nothing failed."
    assert set(tmp_path.iterdir()) == before
    assert [call.path for call in registry.github.calls("^(?!GET)") if "access_tokens" not in call.path] == [
        call.path for call in registry.github.calls("POST /git/.*upload-pack")
    ]


def test_without_credentials_it_points_to_the_set_up(faults, tmp_path):
    (tmp_path / "credentials.json").unlink()
    assert "open the link that it prints" in only(faults(), "key")


def test_a_key_of_another_app(faults, registry):
    registry.github.app_id = 1
    assert "See that 4242 is the App's id" in only(faults(), "key")


def test_an_address_that_is_not_github_s_api(faults, registry, monkeypatch):
    monkeypatch.setenv("TRUEGREEN_GITHUB_API_URL", registry.github.url)
    assert "TRUEGREEN_GITHUB_API_URL" in only(faults(), "key")


def test_a_key_that_others_can_read(faults, tmp_path):
    (tmp_path / "credentials.json").chmod(0o644)
    assert "chmod 600" in only(faults(), "data")


def test_a_server_at_which_nobody_can_sign_in(faults, monkeypatch):
    monkeypatch.setenv("TRUEGREEN_CLIENT_ID", "Iv23other")
    assert only(faults(), "sign-in").startswith("failed: The client id Iv23other is not this App's")
    monkeypatch.delenv("TRUEGREEN_CLIENT_ID")
    monkeypatch.delenv("TRUEGREEN_CLIENT_SECRET")
    said = only(faults(), "sign-in")
    assert said.startswith("warning") and "https://gate.example/sign-in/callback" in said


def test_a_bad_variable(faults, monkeypatch):
    monkeypatch.setenv("TRUEGREEN_WORKERS", "many")
    assert "whole number" in only(faults(), "settings")


def test_every_fault_is_told_in_one_run(faults, registry):
    registry.owner = {"login": "acme", "type": "Organization"}
    del registry.permissions["merge_queues"], registry.accepted["merge_queues"], registry.hook["secret"]
    registry.events.remove("merge_group")
    registry.github.deliveries.append({"id": 2, "guid": "b", "event": "push", "status_code": 401})
    registry.rules.clear()
    found = faults()
    assert list(found) == ["permissions", "events", "webhook", "deliveries", "installations", "required"]
    assert f"{registry.github.url}/organizations/acme/settings/apps/truegreen-test/permissions" in found["permissions"]


def test_what_github_does_not_answer_has_not_passed(faults, registry):
    registry.github.fail("/app/hook/deliveries", 403)
    assert only(faults(), "deliveries").startswith("failed: GitHub answered 403")


@pytest.mark.parametrize("named", [True, False])
def test_git_that_cannot_fetch(faults, registry, named):
    registry.github.fail("/git/", 502, times=1000)
    assert "SSL_CERT_FILE" in only(faults() if named else faults("--format", "json"), "fetch")


def test_a_repository_without_the_app(faults):
    assert "/installations/new" in only(faults("--repo", "acme/other"), "required")


def test_another_branch(faults, registry):
    registry.shop.set_branch("release/1", registry.shop.branches["main"])
    assert "release/1 of" in only(faults(registry.shop.full_name, "--branch", "release/1"), "required")
    assert "has no branch nope" in only(faults(registry.shop.full_name, "--branch", "nope"), "required")


def test_classic_protection_counts_where_there_are_no_rulesets(faults, registry):
    registry.github.fail("/rules/branches/", 404, times=2)
    assert "/settings/branches" in only(faults(), "required")
    checks = [{"context": "truegreen", "app_id": registry.github.app_id}]
    registry.protection[registry.shop] = {"required_status_checks": {"checks": checks}}
    assert faults() == {}


def test_the_printed_ruleset_mends_an_open_branch(faults, registry, capsys):
    registry.rules.clear()
    assert "truegreen doctor --ruleset" in only(faults(), "required")
    assert main(["doctor", "--ruleset"]) == 0
    registry.rules[registry.shop] = json.loads(capsys.readouterr().out)["rules"]
    assert faults() == {}


@pytest.mark.parametrize(("script", "words"), [(None, "not on PATH"), ("echo git version 2.20.1", "2.20.1 is too old")])
def test_git(faults, tmp_path, monkeypatch, script, words):
    if script:
        (tmp_path / "git").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert words in only(faults(), "git")


def test_the_database_of_a_running_server_then_of_a_newer_release_then_damaged(faults, registry, tmp_path):
    with App(registry.github, tmp_path):
        assert faults() == {}
    with closing(sqlite3.connect(tmp_path / "truegreen.sqlite")) as db, db:
        db.execute("INSERT INTO schema_version VALUES (999)")
    assert "Run the newer release" in only(faults(), "database")
    (tmp_path / "truegreen.sqlite").write_text("not a database" * 100)
    assert "restore it" in only(faults(), "database")


@pytest.mark.skipif(not postgres.SERVER, reason=postgres.MISSING)
def test_postgresql_empty_then_in_use_then_read_only(faults, registry, tmp_path, monkeypatch):
    with postgres.fresh_database() as url:
        monkeypatch.setenv("TRUEGREEN_DATABASE_URL", url)
        assert faults() == {}
        with App(registry.github, tmp_path):
            assert faults() == {}
        monkeypatch.setenv("PGOPTIONS", "-c default_transaction_read_only=on")
        assert "takes writes" in only(faults(), "database")
        monkeypatch.delenv("PGOPTIONS")


def test_postgresql_that_is_down_keeps_its_password(faults, tmp_path, monkeypatch):
    monkeypatch.setenv("TRUEGREEN_DATABASE_URL", f"postgresql://gate:hunter2@/gate?host={tmp_path}")
    said = only(faults(), "database")
    assert "PostgreSQL is running" in said and "hunter2" not in said


@pytest.mark.parametrize("words", [["shop"], ["a/b/c"], ["a/.."], ["a/b?c"], ["--branch", "main"]])
def test_a_bad_name_is_refused(registry, capsys, words):
    assert main(["doctor", *words]) == 2
    assert "OWNER/REPO" in capsys.readouterr().err
