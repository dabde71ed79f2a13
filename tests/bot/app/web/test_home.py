"""The root page and the next steps, on the real server."""

import json

from bot.app.setup.protection import ruleset
from bot.app.web.next_steps import PAGE_SIZE
from tests.bot.app.web.visitor import Visitor
from tests.standin import App, eventually
from tests.standin.registry import Registry
from tests.standin.shop import CLEAN, CONFIG, FILES, SKIP, SOURCE, cart_tests, run_report

HOME = "https://gate.example/"


def test_the_overview_holds_only_what_its_viewer_can_read(app, github, shop, person):
    github.repository(FILES, "hidden", beside=shop).open(SKIP, title="Hush").verdict("failure")
    merged = shop.open(cart_tests(skipped=["count", "empty"]), title="Skip two")
    merged.verdict("failure")
    merged.comment("/waive masking.skip-added The <b>sandbox</b> is down.", "max")
    merged.verdict("success")
    merged.merge()
    opened = shop.open(cart_tests(skipped=["count", "empty", "total"]), title="Skip one more")
    opened.verdict("failure")
    opened.comment("/waive masking.skip-added Totals are being redone.", "ada")
    present = opened.verdict("success")["details_url"]
    app.settle()

    reader = person("read")
    page = reader.open(HOME)
    assert page.link("#2 Skip one more") == present
    recent = page.section("recent")
    assert recent.index("#2 Skip one more Passed: 1 waived") < recent.index("#1 Skip two Passed: 2 waived")
    waivers = page.section("waivers")
    assert f"ada: Totals are being redone. masking.skip-added · {shop.full_name}#2, open" in waivers
    assert f"max: The <b>sandbox</b> is down. masking.skip-added in 2 places · {shop.full_name}#1, merged" in waivers
    assert page.section("rules").endswith("masking.skip-added 3")
    assert "Hush" not in page.text and "hidden" not in page.words and "Next steps" not in page.words
    for outsider in (Visitor(app), person(None)):
        assert shop.full_name not in outsider.open(HOME).text

    for pull in (merged, opened):
        pull.command("/unwaive masking.skip-added", "max")
    app.settle()
    assert "Nothing is waived" in reader.open(HOME).section("waivers")


def test_a_pull_request_waits_only_for_those_who_can_move_it_on(app, shop, person):
    admin, writer, reader = person("admin"), person("write"), person("read")
    own = shop.open(SKIP, by=admin.login, title="My own")
    own.verdict("failure")
    own.comment(f"/waive {own.ids()[0]} Meant.", admin.login)
    own.verdict("action_required")
    shop.push({CONFIG: "report:\n  gate: second-person\n"}, "gated")
    gated = shop.open(CLEAN, run_report(), base="gated", title="Needs a verdict")
    gated.verdict("action_required")
    shop.open(SKIP, title="Plainly red").verdict("failure")

    def waiting(visitor):
        words = visitor.open(HOME).section("waiting")
        return [title for title in ("My own Confirm your waivers", "Needs a verdict", "Plainly red") if title in words]

    assert waiting(admin) == ["My own Confirm your waivers", "Needs a verdict"]
    assert "My own" not in writer.open(HOME).section("waiting")
    assert (waiting(writer), waiting(reader)) == (["Needs a verdict"], [])
    gated.close()
    app.settle()
    assert waiting(writer) == []


def test_an_agent_s_change_waits_for_a_sign_off_until_it_has_one(shop, person):
    writer, fee = person("write"), SOURCE.replace("sum(prices)", "sum(prices) + bool(prices)")
    pull = shop.open({"cart.py": fee, **cart_tests(total=4)}, by="coder[bot]")
    pull.verdict("action_required")
    assert "#1 A change Sign off: 1 behaviour change to look at" in writer.open(HOME).section("waiting")
    pull.press("accept", by=writer.login)
    pull.verdict("success")
    assert "Nothing waits for you" in writer.open(HOME).section("waiting")


def test_the_next_steps_are_for_admins(app, person):
    for path in ("next-steps", "next-steps/ruleset.json"):
        assert Visitor(app).open(HOME + path).title == "Sign in to see this page"
        assert person("write").open(HOME + path).title == "This page is for admins"


def test_the_state_of_the_app_and_of_each_repository(own_github, tmp_path):
    github, registry = own_github, Registry(own_github)
    with App(github, tmp_path / "data", **github.client) as app:
        first = github.repository(FILES, "r00")
        repos = [first, *(github.alike(first, f"r{number:02}") for number in range(1, PAGE_SIZE + 2))]
        for repo in repos[13:]:
            del repo.people["ada"]
        anyone, ada, rules = Visitor(app), Visitor(app, "ada"), ruleset(github.app_id)["rules"]
        assert anyone.open(HOME).title == "truegreen is working"

        steps = ada.sign_in().link("Next steps: see which of yours require the check")
        registry.rules[repos[12]] = rules
        page = ada.open(steps)
        assert page.title == "1 of 13 repositories is protected"
        assert [repo.full_name in page.words for repo in repos[:14]] == [True] * 13 + [False]
        assert str(app.data_dir) not in page.words
        assert json.loads(ada.open(page.link("Download the ruleset")).text)["rules"] == rules
        registry.rules = dict.fromkeys(repos[:-1], rules)
        assert ada.open(steps).title == "All 13 repositories are protected"
        for repo in repos:
            repo.people["ada"] = "admin"
        page = ada.open(steps)
        assert page.title == f"{PAGE_SIZE} of these {PAGE_SIZE} repositories are protected"
        assert ada.open(page.link("Later repositories")).title == "1 of these 2 repositories is protected"

        def comes_to_say(title, words):
            return eventually(lambda: (page := anyone.open(HOME)).title == title and words in page.words and page)

        github.webhook_url = None
        first.catch_up()
        page = comes_to_say("truegreen needs attention", "latest webhook did not get through")
        assert first.full_name.partition("/")[0] not in page.text
        github.app_id += 1
        comes_to_say("truegreen is not working", "GitHub refuses the App's key.")
        github.fail("GET /app$", times=1000)
        comes_to_say("truegreen is not working", "GitHub does not answer")
