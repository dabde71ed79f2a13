import pytest

from bot.app.setup import registration
from bot.app.setup.addresses import GitHubHost

GITHUB = GitHubHost.at("https://github.com")
SETTINGS = "https://github.com/settings/apps/gate"
PUBLIC = "https://gate.example.com"
MANIFEST = {"default_permissions": {"checks": "write", "contents": "read"}, "default_events": ["check_run", "push"]}
APP = {
    "slug": "gate",
    "html_url": "https://github.com/apps/gate",
    "permissions": {"checks": "write", "contents": "write"},
    "events": ["push"],
}
INSTALLATION = {"account": {"login": "acme"}, "html_url": "https://github.com/i/1", "permissions": APP["permissions"]}


def delivery(minute, status_code, guid=None):
    at = f"2026-01-01T10:{minute:02}:00Z"
    return {
        "id": minute,
        "guid": guid or at,
        "delivered_at": at,
        "status_code": status_code,
        "status": "S",
        "event": "push",
    }


@pytest.mark.parametrize(
    ("owner", "prefix"),
    [
        ({"login": "ann", "type": "User"}, ""),
        ({"login": "acme", "type": "Organization"}, "/organizations/acme"),
        ({"slug": "big"}, "/enterprises/big"),
    ],
)
def test_the_settings_are_under_the_owner(owner, prefix):
    url = registration.settings_url({**APP, "owner": owner}, GITHUB)
    assert url == f"https://github.com{prefix}/settings/apps/gate"


def test_more_than_is_needed_passes_and_less_is_named():
    assert registration.permissions(APP, MANIFEST, SETTINGS).state == "ok"
    found = registration.permissions({**APP, "permissions": {"checks": "read"}}, MANIFEST, SETTINGS)
    assert (found.state, found.message) == ("failed", "The App lacks checks: write, contents: read.")


def test_check_events_come_with_the_permission_and_others_are_named():
    assert registration.events(APP, MANIFEST, SETTINGS).state == "ok"
    assert registration.events({**APP, "events": []}, MANIFEST, SETTINGS).message.endswith("subscribed to push.")


@pytest.mark.parametrize(
    ("hook", "public_url", "state", "words"),
    [
        ({"url": f"{PUBLIC}/webhook", "secret": "***"}, PUBLIC, "ok", "delivers to"),
        ({}, PUBLIC, "failed", "no webhook"),
        ({"url": f"{PUBLIC}/webhook"}, PUBLIC, "failed", "no secret"),
        ({"url": "http://10.0.0.5/webhook", "secret": "***"}, PUBLIC, "failed", "private network"),
        ({"url": "https://old.example.com/webhook", "secret": "***"}, PUBLIC, "warning", f"URL {PUBLIC}/webhook"),
        ({"url": f"{PUBLIC}/webhook", "secret": "***"}, "", "warning", f"TRUEGREEN_PUBLIC_URL to {PUBLIC}"),
    ],
)
def test_the_webhook(hook, public_url, state, words):
    found = registration.webhook(hook, public_url, GITHUB, SETTINGS)
    assert (found.state, words in found.message + found.fix) == (state, True)


@pytest.mark.parametrize(
    ("recent", "state", "words"),
    [
        ([], "warning", "no recent delivery"),
        ([delivery(2, 202), delivery(1, 200)], "ok", "None of the last 2"),
        ([delivery(2, 202, "same"), delivery(1, 502, "same")], "ok", "None of the last 1"),
        ([delivery(1, 502), delivery(2, 202)], "warning", "1 of the last 2 did not"),
        ([delivery(1, 202), delivery(2, 401)], "failed", "same webhook secret"),
        ([{**delivery(1, 503), "event": "ping"}], "warning", "no recent delivery"),
        ([{**delivery(1, 0), "event": "ping"}], "failed", "can reach its address"),
        ([delivery(1, 308)], "failed", "no redirect"),
        ([delivery(1, 404)], "failed", "must end in /webhook"),
        ([delivery(1, 413)], "failed", "25 MB"),
        ([delivery(1, 503)], "failed", "/readyz"),
        ([delivery(1, 0)], "failed", "is running"),
    ],
)
def test_each_kind_of_failed_delivery_has_its_own_fix(recent, state, words):
    found = registration.deliveries(recent, SETTINGS)
    assert (found.state, words in found.message + found.fix) == (state, True)


@pytest.mark.parametrize(
    ("installed", "state", "words"),
    [
        ([INSTALLATION], "ok", "1 account"),
        ([], "failed", "https://github.com/apps/gate/installations/new"),
        ([INSTALLATION, {**INSTALLATION, "suspended_at": "2026"}], "failed", "Unsuspend it at https://github.com/i/1"),
        ([{**INSTALLATION, "permissions": {"checks": "write"}}], "failed", "on acme lacks contents: read"),
    ],
)
def test_the_installations(installed, state, words):
    found = registration.installations(installed, MANIFEST, registration.install_url(APP, GITHUB))
    assert (found.state, words in found.message + found.fix) == (state, True)


def test_lacking_only_what_cis_results_need_is_a_warning_that_says_whom_it_concerns():
    permissions = {**MANIFEST["default_permissions"], "actions": "read", "statuses": "write"}
    manifest = {"default_permissions": permissions, "default_events": ["push", "workflow_run"]}
    for found, lacking in (
        (registration.permissions(APP, manifest, SETTINGS), "actions: read"),
        (registration.installations([INSTALLATION], manifest, ""), "actions: read"),
        (registration.events(APP, manifest, SETTINGS), "workflow_run"),
    ):
        assert found.state == "warning"
        assert f"{lacking}, which only a repository that sets `results.workflows` needs." in found.message


def test_lacking_only_what_a_ruleset_needs_is_a_warning_that_hides_no_failure():
    manifest = {"default_permissions": {**MANIFEST["default_permissions"], "statuses": "write"}}
    found = registration.permissions(APP, manifest, SETTINGS)
    assert (found.state, "ruleset" in found.message) == ("warning", True)
    assert registration.permissions({**APP, "permissions": {"checks": "write"}}, manifest, SETTINGS).state == "failed"
    suspended = {**INSTALLATION, "suspended_at": "2020-01-01T00:00:00Z"}
    assert registration.installations([INSTALLATION], manifest, "").state == "warning"
    assert registration.installations([INSTALLATION, suspended], manifest, "").state == "failed"
