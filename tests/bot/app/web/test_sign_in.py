"""Signing in to the real server, and each way in which it must be refused."""

import base64
import hmac
import json
import time
from urllib.parse import parse_qs, urlsplit

import pytest
from cryptography.fernet import Fernet

from tests.bot.app.web.visitor import Visitor
from tests.standin import App, StandIn
from tests.standin.shop import FILES, SKIP

HOME = "https://gate.example"
SESSION, ATTEMPT = "__Host-truegreen-session", "__Host-truegreen-sign-in"


def quotes(page):
    return any(words in page.text for words in ("test_total", "test_cart.py", "pytest.mark", "Hush"))


def aged(cookie, name, seconds):
    """The cookie as the server would have written it so long ago."""
    fernet = Fernet(base64.urlsafe_b64encode(hmac.digest(StandIn.client_secret.encode(), name.encode(), "sha256")))
    return fernet.encrypt_at_time(fernet.decrypt(cookie), int(time.time() - seconds)).decode()


def test_a_reader_signs_in_and_is_back_on_the_page(app, shop, link):
    rita = Visitor(app, "rita")
    asked = rita.open(link)
    assert (asked.status, quotes(asked), shop.full_name in asked.text) == (403, False, False)
    page = rita.open(rita.way_back(asked.link("Sign in with GitHub")))
    assert (page.status, page.url, quotes(page)) == (200, link, True)
    assert list(rita.cookies) == [SESSION]


def test_the_cookies_are_safe_and_the_token_is_nowhere(app, github, link):
    ada = Visitor(app, "ada")
    ada.sign_in()
    token = list(github.user_tokens)[-1]
    for cookie in ada.given:
        assert (cookie["secure"], cookie["httponly"], cookie["samesite"], cookie["path"]) == (True, True, "Lax", "/")
    pages = [ada.open(url) for url in (link, HOME, f"{HOME}/next-steps")]
    assert [page.status for page in pages] == [200] * 3
    seen = [app.output, *(page.text for page in pages), *(cookie.value for cookie in ada.given)]
    seen += [file.read_bytes().decode("latin-1") for file in app.data_dir.glob("*.sqlite*")]
    assert not any(secret in text for text in seen for secret in (token, github.client_secret))


def test_read_access_is_asked_for_on_each_visit(shop, link, person):
    stranger, reader = person(None).open(link), person("read")
    assert (stranger.status, quotes(stranger), shop.full_name in stranger.text) == (403, False, False)
    assert "can't read this repository" in stranger.words
    assert quotes(reader.open(link))
    del shop.people[reader.login]
    assert reader.open(link).status == 403


def test_another_repository_that_takes_the_name_opens_nothing(github, shop, link, person):
    reader = person("read")
    try:
        shop.facts |= {"id": 1, "private": False}
        assert not quotes(reader.open(link)) and not quotes(Visitor(reader.app).open(link))
    finally:
        shop.facts.clear()


def test_a_repository_is_open_to_all_only_while_it_is_public(app, github, shop, link):
    anyone = Visitor(app)
    for facts, is_open in [
        ({"private": False}, True),
        ({"private": False}, True),
        ({"private": True}, False),
        ({"private": False, "private_mode": True}, False),
        ({"private": False, "private_mode": False}, True),
    ]:
        shop.facts = facts
        assert quotes(anyone.open(link)) == is_open, facts
    assert [call.status for call in github.calls(f"GET /repos/{shop.full_name}$")][:3] == [200, 304, 200]


def test_nothing_is_shown_while_github_cannot_be_asked(app, github, shop, link, person):
    shop.facts["private"], reader = False, person("read")
    assert quotes(Visitor(app).open(link))
    github.fail(f"GET /repos/{shop.full_name}$", times=100)
    for visitor in (Visitor(app), reader):
        page = visitor.open(link)
        assert (page.status, quotes(page), shop.full_name in page.text) == (503, False, False)


def test_a_session_that_is_forged_old_or_revoked_counts_for_nothing(github, link, person):
    reader = person("read")
    real, token = reader.cookies[SESSION], list(github.user_tokens)[-1]
    reader.open(f"{HOME}/sign-in")
    foreign = Fernet(Fernet.generate_key()).encrypt(json.dumps(token).encode()).decode()
    flipped = real[:40] + ("B" if real[40] == "A" else "A") + real[41:]
    old = aged(real, "truegreen-session", 8 * 3600 + 60)
    for cookie in ("", token, "é", flipped, foreign, old, reader.cookies[ATTEMPT]):
        reader.cookies[SESSION] = cookie
        assert "Sign in to see this page" in reader.open(link).text
    reader.cookies[SESSION] = aged(real, "truegreen-session", 7 * 3600)
    assert quotes(reader.open(link))
    del github.user_tokens[token]
    assert "Sign in to see this page" in reader.open(link).text


def test_signing_out_ends_a_copy_of_the_cookie_too(app, link, person):
    reader, copy = person("read"), Visitor(app)
    copy.cookies = dict(reader.cookies)
    assert reader.open(f"{HOME}/sign-out").status == 405
    another_site = Visitor(app)
    another_site.open(f"{HOME}/sign-out", {})
    assert another_site.given == [] and quotes(copy.open(link))
    assert "Sign in with GitHub" in reader.open(f"{HOME}/sign-out", {}).text
    assert reader.cookies == {} and not quotes(copy.open(link))


def refused(visitor, url):
    page = visitor.open(url)
    assert page.status == 403 and SESSION not in visitor.cookies
    return page.words


def test_a_way_back_that_this_browser_did_not_start_is_refused(app, github):
    ada, other = Visitor(app, "ada"), Visitor(app, "max")
    back, exchanges = ada.way_back(), len(github.calls("access_token$"))
    assert "did not start" in refused(other, back)
    other.way_back()
    assert "did not start" in refused(other, back)
    for state in ("", "&state=", "&state=made-up", "&state=%C3%A9"):
        assert "did not start" in refused(ada, back.partition("&state")[0] + state)
    ada.cookies[ATTEMPT] = aged(ada.cookies[ATTEMPT], "truegreen-sign-in", 16 * 60)
    assert "over 15 minutes ago" in refused(ada, back)
    assert len(github.calls("access_token$")) == exchanges


def test_a_code_works_once_and_only_in_the_browser_that_asked_for_it(app):
    ada, other = Visitor(app, "ada"), Visitor(app, "max")
    [code] = parse_qs(urlsplit(ada.way_back()).query)["code"]
    [state] = parse_qs(urlsplit(other.way_back()).query)["state"]
    assert "The code is wrong" in refused(other, f"{HOME}/sign-in/callback?code={code}&state={state}")
    back = ada.way_back()
    other.cookies = dict(ada.cookies)
    assert ada.open(back).status == 200
    assert "The code is wrong" in refused(other, back)


def test_what_github_refuses_is_explained(app, github, monkeypatch):
    nobody, ada = Visitor(app, "nobody"), Visitor(app, "ada")
    assert "cancelled" in refused(nobody, nobody.way_back())
    with monkeypatch.context() as patch:
        patch.setattr(github, "callback_urls", [f"{HOME}/sign-in/callback/"])
        assert "must add the callback URL" in refused(ada, ada.way_back().replace("/?", "?"))
    with monkeypatch.context() as patch:
        patch.setattr(github, "client_secret", "replaced")
        assert "id or secret is wrong" in refused(ada, ada.way_back())
    github.fail("access_token$")
    assert (ada.open(ada.way_back()).status, SESSION in ada.cookies) == (503, False)


@pytest.mark.parametrize("elsewhere", ["https://example.invalid", "//example.invalid", "runs/../x", "runs/a%0D%0Ab"])
def test_it_leads_back_only_to_its_own_pages(app, elsewhere):
    ada = Visitor(app, "ada")
    assert ada.open(ada.way_back(f"{HOME}/sign-in?to={elsewhere}")).url == f"{HOME}/"


def test_a_session_works_on_another_server_with_the_same_secret_and_ends_with_the_secret(app, own_github, tmp_path):
    """The second server shares no file and no database with the first."""
    ada = Visitor(app, "ada")
    back = ada.way_back()
    own_github.codes = app.github.codes
    with App(own_github, tmp_path / "data", **own_github.client) as second:
        link = own_github.repository(FILES).open(SKIP).verdict("failure")["details_url"]
        ada.app = second
        assert ada.open(back).status == 200 and quotes(ada.open(link))
        app.github.user_tokens |= own_github.user_tokens
        ada.app = app
        assert "Sign out" in ada.open(HOME).text

        second.kill()
        second.variables["CLIENT_SECRET"] = "another"
        ada.app = second.start()
        assert "Sign in to see this page" in ada.open(link).text
        workers = [each for each in second.family() if "bot.app.worker" in str(each.cmdline())]
        assert workers and not any("TRUEGREEN_CLIENT_SECRET" in each.environ() for each in workers)
