import html
import json
import os
import stat

import pytest

from bot.app.setup.manifest import manifest
from tests.bot.app.web.visitor import Visitor, link_of, submit, visit
from tests.standin import App, StandIn, eventually
from tests.standin.registry import Registry
from tests.standin.shop import FILES, SKIP


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    """A server that stays without an App. No test follows its forms to GitHub."""
    folder = tmp_path_factory.mktemp("fresh")
    with StandIn(folder) as github, App(github, folder / "data", False, GITHUB_API_URL=None, PUBLIC_URL=None) as app:
        yield app


@pytest.fixture
def registry(tmp_path):
    with StandIn(tmp_path) as github:
        yield Registry(github)


def way_back(app, registry):
    handover = submit(app)
    return registry.create(handover.manifest, handover.state)


@pytest.mark.parametrize("secret", ["", "wrong", "../lock", "é\0"])
def test_only_the_printed_link_opens_it(fresh, secret):
    assert visit(link_of(fresh)).status == 200
    assert submit(fresh, secret=secret).status == 403
    refusal = visit(f"{fresh.url}/setup")
    assert (refusal.status, "<form" in refusal.text) == (403, False)


def test_the_secret_is_neither_stored_nor_logged(fresh):
    secret = link_of(fresh).partition("=")[2]
    submit(fresh)
    assert fresh.output.count(secret) == 1
    assert not any(secret in path.name + path.read_text() for path in (fresh.data_dir / "setup").iterdir())


def test_the_manifest_is_app_yml_with_this_server_s_addresses(fresh):
    sent = submit(fresh, public_url="gate.example.com/gate/webhook").manifest
    assert sent["hook_attributes"] == {"url": "https://gate.example.com/gate/webhook", "active": True}
    assert sent["redirect_url"] == f"{fresh.url}/setup/callback"
    assert sent["callback_urls"] == ["https://gate.example.com/gate/sign-in/callback"]
    for key in ("default_permissions", "default_events", "public"):
        assert sent[key] == manifest()[key]


@pytest.mark.parametrize(
    ("fields", "action"),
    [
        ({}, "https://github.com/settings/apps/new"),
        ({"organization": "acme"}, "https://github.com/organizations/acme/settings/apps/new"),
        ({"organization": "https://github.com/acme/"}, "https://github.com/organizations/acme/settings/apps/new"),
        ({"organization": "a" * 39}, f"https://github.com/organizations/{'a' * 39}/settings/apps/new"),
        ({"github": "git.example.com", "public_url": "10.0.0.5"}, "https://git.example.com/settings/apps/new"),
    ],
)
def test_the_form_goes_to_the_chosen_owner(fresh, fields, action):
    handover = submit(fresh, **fields)
    assert handover.action.startswith(f"{action}?state=")
    assert len(handover.manifest["name"]) <= 34


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"public_url": "http://localhost:8000"}, "GitHub can't reach localhost"),
        ({"public_url": "https://192.168.1.4"}, "only inside a private network"),
        ({"public_url": "https://github.com/acme/shop"}, "the address of a repository"),
        ({"public_url": "www.github.com/acme"}, "the address of a repository"),
        ({"public_url": "https://git.example.com/acme/shop.git"}, "the address of a repository"),
        ({"public_url": "git.example.com/acme/shop", "github": "git.example.com"}, "the address of a repository"),
        ({"public_url": "<b>"}, "no web address"),
        ({"organization": "Acme Inc"}, "as it stands in its address"),
        ({"github": "http://git.example.com"}, "unencrypted"),
    ],
)
def test_a_bad_answer_is_explained_and_kept(fresh, fields, words):
    page = submit(fresh, **fields)
    assert (page.status, words in html.unescape(page.text)) == (422, True)
    assert all(f'value="{html.escape(typed)}"' in page.text for typed in fields.values())
    assert ("cloudflared tunnel --url " + fresh.url in page.text) == ("public_url" in fields)


def test_plain_http_waits_for_a_second_look(fresh):
    assert " data-send>" in submit(fresh).text
    page = submit(fresh, public_url="http://gate.example.com")
    assert ("is not encrypted" in page.text, " data-send>" in page.text) == (True, False)


def test_a_way_back_that_this_server_did_not_start_is_refused(fresh):
    stale = submit(fresh, github=fresh.github.url).state
    for path in (fresh.data_dir / "setup").glob("state-*"):
        os.utime(path, (0, 0))
    for state in ("", "made-up", stale, link_of(fresh).partition("=")[2]):
        assert visit(f"{fresh.url}/setup/callback?code=abc&state={state}").status == 403
    assert not fresh.github.requests


def test_the_sample_comes_from_the_engine(fresh):
    page = visit(f"{fresh.url}/setup/sample")
    assert all(words in page.text for words in ("This is a sample", "masking.assertion-weakened", "is not None"))


def test_no_fault_on_the_way_back_loses_the_app_and_then_the_page_is_gone(registry, tmp_path):
    github, stored = registry.github, tmp_path / "data" / "credentials.json"
    registry.makes_secret = False
    with App(github, tmp_path / "data", False, PUBLIC_URL=None) as app:
        link, back = link_of(app), way_back(app, registry)
        assert "a code works once" in visit(back.replace("code=", "code=0")).text

        github.fail("conversions")
        assert visit(back).status == 502

        (obstacle := stored.with_suffix(".json.new")).mkdir()
        assert "could not be stored" in visit(back).text
        obstacle.rmdir()

        assert "Your App is ready" in visit(back).text
        assert stat.S_IMODE(stored.stat().st_mode) == 0o600
        assert json.loads(stored.read_text())["webhook_secret"] == github.secret != StandIn.secret
        assert "PRIVATE KEY" not in app.output and github.secret not in app.output
        for url in (link, back, f"{app.url}/setup", f"{app.url}/setup/sample", f"{app.url}/setup/next/made-up"):
            assert visit(url).status == 404
        assert submit(app).status == 404


def test_a_set_up_outlasts_a_restart_and_so_do_the_credentials(registry, tmp_path):
    with App(registry.github, tmp_path / "data", False, PUBLIC_URL=None) as app:
        before, back = app.url, way_back(app, registry)
        app.kill()
        app.start()
        assert "Your App is ready" in visit(back.replace(before, app.url)).text
        app.kill()
        said = len(app.output)
        app.start()
        check = registry.github.repository(FILES).open(SKIP).verdict("failure")
        assert check["details_url"].startswith("https://gate.example.com/runs/")
        assert "/setup" not in app.output[said:]
        ada = Visitor(app, "ada", "https://gate.example.com")
        ada.sign_in()
        assert "test_total" in ada.open(check["details_url"]).words


def test_a_webhook_that_github_could_not_deliver_is_explained(registry, tmp_path):
    with App(registry.github, tmp_path / "data", False, PUBLIC_URL=None) as app:
        registry.github.webhook_url = None
        page = visit(way_back(app, registry))
        assert "failed to connect" in page.text and "that GitHub can reach its address" in page.text


def test_it_takes_on_credentials_that_another_replica_stores(registry, tmp_path):
    github = registry.github
    with App(github, tmp_path / "data", False) as app:
        facts = {"app_id": github.app_id, "private_key": github.private_key, "webhook_secret": github.secret}
        (app.data_dir / "credentials.json").write_text(json.dumps(facts))
        eventually(lambda: json.loads(app.get("/readyz")[1])["credentials"] == "ok", "the credentials to be taken on")
        github.repository(FILES).open(SKIP).verdict("failure")


def test_only_the_newest_link_opens_it(registry, tmp_path):
    with App(registry.github, tmp_path / "data", False) as first:
        old = link_of(first)
        first.kill()
        with App(registry.github, tmp_path / "data", False) as second:
            assert visit(link_of(second)).status == 200
            refused = visit(old.replace(first.url, second.url))
            assert (refused.status, "Only the newest link" in refused.text) == (403, True)
