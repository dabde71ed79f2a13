"""A run's page on the real server. Who may see it is in test_sign_in.py."""

import pytest

from tests.bot.app.web.visitor import Visitor
from tests.standin import App
from tests.standin.shop import CLEAN, CONFIG, FILES, SKIP


@pytest.fixture
def anyone(app, shop):
    shop.facts["private"] = False
    return Visitor(app)


def expire(app, link):
    app.settle()
    app.rows(f"UPDATE runs SET published = 0 WHERE token = '{link.rpartition('/')[2]}'")


def test_a_superseded_verdict_is_marked_and_links_to_the_present_one(shop, anyone):
    pull = shop.open(CLEAN)
    old = pull.verdict("success")["details_url"]
    assert anyone.open(old).title == "Nothing blocks this change"

    fetch = shop.github.hold(f"/git/{shop.full_name}", times=1000)
    pull.push(SKIP)
    fetch.reached()
    assert "a newer commit, with no verdict yet" in anyone.open(old).words
    fetch.end()

    present, page = pull.verdict("failure")["details_url"], anyone.open(old)
    assert (page.title, page.link("See the present verdict")) == ("This verdict is superseded", present)
    assert "The present one: 1 error." in page.words
    assert "/waive" in anyone.open(present).words

    pull.comment("/waive masking.skip-added Meant.", "max")
    pull.verdict("success")
    page = anyone.open(present)
    assert (page.title, "/waive" in page.words) == ("This verdict is superseded", False)


def test_a_green_page_says_so_when_another_pull_request_turns_its_check_red(shop, anyone):
    shop.push({CONFIG: "rules:\n  masking: off\n"}, "lax")
    lax = shop.open(SKIP, base="lax", head=shop.commit(shop.branches["main"], SKIP))
    green = lax.verdict("success")["details_url"]
    shop.open(head=lax.head).verdict("failure")
    assert "#2 has the same commit, and its verdict stands: 1 error." in anyone.open(green).words


def test_recheck_is_advised_only_on_an_open_pull_request(app, shop, anyone):
    pull = shop.open(SKIP)
    link = pull.verdict("failure")["details_url"]
    expire(app, link)
    page = anyone.open(link)
    assert (page.status, "/recheck" in page.words, "test_total" in page.words) == (404, True, False)
    pull.merge()
    app.settle()
    for address in (link, link[:-1], link + "%00", "https://gate.example/runs/%C3%A9"):
        page = anyone.open(address)
        assert (page.status, "has expired" in page.title, "/recheck" in page.words) == (404, True, False)


def test_a_merged_pull_request_s_page_offers_no_command(app, shop, anyone):
    pull = shop.open(SKIP)
    link = pull.verdict("failure")["details_url"]
    pull.merge()
    app.settle()
    words = anyone.open(link).words
    assert ("merged" in words, "test_total" in words, "/waive" in words, "Push a fix" in words) == (
        True,
        True,
        False,
        False,
    )


@pytest.mark.parametrize("path", ["/nothing", "/a/b/c/", "/runs/", "/setup/next/made-up", "/%3Cb%3E/a%2Fb"])
def test_an_unknown_path_gets_a_page_that_leads_home(app, path):
    page = Visitor(app).open(f"https://gate.example{path}")
    assert (page.status, page.title) == (404, "There is no such page")
    assert page.link("Go to the overview") == "https://gate.example/"


def test_without_a_client_secret_a_private_repository_s_page_quotes_nothing(own_github, tmp_path):
    with App(own_github, tmp_path / "data", MAX_CHANGED_FILES=1) as app:
        shop, anyone = own_github.repository(FILES), Visitor(app)
        pull = shop.open(SKIP, title="Hush")
        pull.verdict("failure")
        [finding] = pull.ids()
        pull.comment(f"/waive {finding} Hush.", "max")
        link = pull.verdict("success")["details_url"]
        unchecked = shop.open({"a": "a", "b": "b"}).verdict("failure")["details_url"]

        page = anyone.open(link)
        assert not any(words in page.text for words in ("test_total", "test_cart", "pytest", "Hush"))
        for words in (
            finding,
            "masking.skip-added",
            "TRUEGREEN_CLIENT_SECRET",
            "https://gate.example/sign-in/callback",
        ):
            assert words in page.words
        page = anyone.open(unchecked)
        assert (page.title, "MAX_CHANGED" in page.words) == ("This commit could not be checked", False)
        assert "TRUEGREEN_CLIENT_SECRET" in anyone.open("https://gate.example/").words
        assert [app.get(path)[0] for path in ("/sign-in", "/sign-in/callback", "/next-steps")] == [404] * 3

        shop.facts["private"] = False
        assert "test_total" in anyone.open(link).words
        assert "TRUEGREEN_MAX_CHANGED_FILES" in anyone.open(unchecked).words
