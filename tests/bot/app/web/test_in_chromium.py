"""The pages of the real server, in a real browser."""

import json
import re
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from tests.bot.app.web.visitor import link_of
from tests.browser import PHONE, Tab, chromium
from tests.standin import App, StandIn
from tests.standin.registry import Registry
from tests.standin.shop import CLEAN, FILES, SKIP, cart_tests

NAME = "<img src=x onerror=alert(1)></code><script>alert(2)</script> {{7*7}} &amp;"
SPEC = f"test('{NAME}', () => {{\n  expect(total([40, 2])).toBe(42);\n}});\n"
TAX = "def tax(price):\n    return price * 20 / 100\n"
TAX_TESTS = "from tax import tax\n" + "".join(
    f"\n\ndef test_tax_on_{price}():\n    assert tax({price}) == {price // 5}\n" for price in (100, 50, 0)
)


@pytest.fixture
async def browser():
    async with chromium() as browser:
        yield browser


@pytest.fixture
def github(tmp_path):
    with StandIn(tmp_path) as github:
        yield github


def address_of(check, app):
    return app.url + urlsplit(check["details_url"]).path


async def test_from_nothing_to_a_protected_branch(browser, github, tmp_path):
    registry, tab = Registry(github), await Tab.open(browser)
    page = tab.page
    with App(github, tmp_path / "data", False, GITHUB_API_URL=None, PUBLIC_URL=None) as app:
        await page.goto(link_of(app))
        assert await tab.fits_a_phone("setup")
        async with page.context.expect_page() as opened:
            await page.get_by_role("link", name="see a sample verdict").click()
        sample = Tab(await opened.value)
        assert "block this change" in await sample.page.locator("h1").inner_text()
        assert await sample.fits_a_phone("sample")
        await sample.page.close()

        create = page.get_by_role("button", name="Create the App on GitHub")
        await page.get_by_label("Public URL").fill("http://localhost:8000")
        await page.get_by_label("Organisation").fill("acme")
        await create.click()
        assert "GitHub can't reach localhost" in await page.get_by_role("alert").inner_text()
        await page.get_by_text("Using GitHub Enterprise?").click()
        await page.get_by_text("What the App may do").click()
        assert await tab.fits_a_phone("setup-unreachable")

        await page.get_by_label("Public URL").fill("gate.example.com")
        await page.get_by_label("Address of GitHub").fill(github.url)
        await create.click()
        await page.get_by_role("button", name="Create GitHub App").wait_for()
        await page.go_back()
        fields = [await page.get_by_label(name).input_value() for name in ("Public URL", "Organisation", "Address of")]
        assert fields == ["gate.example.com", "acme", github.url]
        await create.click()
        await page.get_by_role("button", name="Create GitHub App").click()
        await page.get_by_role("heading", name="Your App is ready").wait_for()
        assert registry.owner == {"login": "acme", "type": "Organization"}
        install = await page.get_by_role("link", name="Install on GitHub").get_attribute("href")
        assert install == f"{github.url}/github-apps/{github.slug}/installations/new"
        assert await tab.fits_a_phone("next-install")

        shop = github.repository(FILES)
        check = shop.open(SKIP).verdict("failure")  # with no restart
        assert check["details_url"].startswith("https://gate.example.com/runs/")
        await page.get_by_role("link", name="Check again").click()
        await page.get_by_role("heading", name="One step to go").wait_for()
        rulesets = await page.get_by_role("link", name="Open its rulesets").get_attribute("href")
        assert rulesets == f"{github.url}/{shop.full_name}/settings/rules"
        assert await tab.fits_a_phone("next-require")

        async with page.expect_download() as download:
            await page.get_by_role("link", name="Download the ruleset").click()
        registry.rules[shop] = json.loads((await (await download.value).path()).read_text())["rules"]
        await page.get_by_role("link", name="Check again").click()
        await page.get_by_role("heading", name="Your branch is protected").wait_for()
        assert await tab.fits_a_phone("next-done")

        for name in ("api", "a-repository-with-a-rather-long-name"):
            github.alike(shop, name)
        await page.reload()
        assert await page.locator("h1").inner_text() == "1 of 3 repositories is protected"
        assert await tab.fits_a_phone("next-some")

        assert (await page.goto(link_of(app))).status == 404
        assert await tab.fits_a_phone("unknown")
        assert {urlsplit(request.url).hostname for request in tab.requests} == {"127.0.0.1"}
        assert not any(request.headers.get("Referer") for request in github.calls("/settings/apps/new"))
        assert tab.complaints == []


async def test_the_details_page_with_markup_in_a_test_s_name(browser, github, tmp_path):
    tab = await Tab.open(browser, permissions=["clipboard-read", "clipboard-write"])
    page = tab.page
    with App(github, tmp_path / "data") as app:
        await page.goto(app.url)
        assert await tab.fits_a_phone("home-no-secret")
        path = "test/<i>cart.test.js"
        shop = github.repository({path: SPEC, "cart.js": "export const total = (all) => all[0] + all[1];\n"})
        pull = shop.open({path: SPEC.replace("toBe(42)", "toBeDefined()")}, title="<h1>Tidy</h1> up")
        url = address_of(pull.verdict("failure"), app)
        await page.goto(url)
        assert await tab.fits_a_phone("details-withheld")
        shop.facts["private"] = False
        tab.requests.clear()
        headers = (await page.goto(url)).headers

        assert await page.locator("h1").all_inner_texts() == ["1 error blocks this change"]
        assert (
            await page.get_by_role("link", name="#1 <h1>Tidy</h1> up").get_attribute("href") == pull.json()["html_url"]
        )
        assert NAME in await page.locator("h3").inner_text()
        assert await page.locator("img, i, main script").count() == 0
        assert [request.url for request in tab.requests] == [url]
        assert (headers["referrer-policy"], headers["cache-control"]) == ("no-referrer", "no-store")
        assert "default-src 'none'" in headers["content-security-policy"]

        before, after = page.locator(".line.removed"), page.locator(".line.added")
        assert "toBe(42)" in await before.inner_text() and "toBeDefined()" in await after.inner_text()
        assert await tab.fits_a_phone("details")
        await page.set_viewport_size(PHONE)
        assert (await before.bounding_box())["y"] < (await after.bounding_box())["y"]

        brightness = {}
        for scheme in ("light", "dark"):
            await page.emulate_media(color_scheme=scheme)
            colour = await page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
            brightness[scheme] = min(map(int, re.findall(r"\d+", colour)))
        assert brightness["dark"] < 50 and brightness["light"] > 200

        await page.get_by_role("button", name="Copy the waive command").click()
        await page.get_by_text("Copied").wait_for()
        command = await page.evaluate("navigator.clipboard.readText()")
        pull.comment(f"{command}It is <b>meant</b>.", "ada")
        await page.goto(address_of(pull.verdict("success"), app))
        assert await page.locator(".waiver").inner_text() == "Waived by ada: It is <b>meant</b>."
        assert await tab.fits_a_phone("details-waived")
        assert tab.complaints == []


async def test_signing_in_to_a_long_verdict_and_the_overview(browser, github, tmp_path):
    Registry(github)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    home, tab = f"http://127.0.0.1:{port}", await Tab.open(browser)
    github.callback_urls, page = [f"{home}/sign-in/callback"], tab.page
    with ExitStack() as stack:
        stack.push(App(github, tmp_path / "data", PUBLIC_URL=home, MAX_CHANGED_FILES=4, **github.client).start(port))
        shop = github.repository({**FILES, "tax.py": TAX, "tests/test_tax.py": TAX_TESTS})
        pull = shop.open(CLEAN, title="Make the checkout tests pass")
        old = pull.verdict("success")["details_url"]
        tax_tests = (
            TAX_TESTS.replace("== 20", "== 19").replace("== 10", "== 9.5").replace("tax(0) == 0", "tax(0) is not None")
        )
        pull.push(
            {
                **cart_tests(skipped=["total", "count"]),
                "tax.py": TAX.replace("20", "19"),
                "tests/test_tax.py": tax_tests,
            }
        )
        pull.verdict("failure")
        waived, own = (
            shop.open(SKIP, title="Skip the total"),
            shop.open(SKIP, by="ada", title="Tidy up", message="Tidy"),
        )
        for each, by in ((waived, "max"), (own, "ada")):
            each.verdict("failure")
            each.comment(f"/waive {each.ids()[0]} The payment sandbox is down until Friday.", by)
            each.verdict()
        unchecked = shop.open(dict.fromkeys("abcde", "a"), title="Vendor a library").verdict("failure")["details_url"]

        await page.goto(home)
        assert await tab.fits_a_phone("home")
        await page.goto(old)
        assert await tab.fits_a_phone("sign-in")
        await page.get_by_role("link", name="Sign in with GitHub").click()
        await page.get_by_role("link", name="Authorize ada").click()
        await page.get_by_role("heading", name="This verdict is superseded").wait_for()
        assert await tab.fits_a_phone("details-superseded")
        assert await page.evaluate("document.cookie") == ""

        await page.get_by_role("link", name="See the present verdict").click()
        await page.get_by_role("heading", name="block this change").wait_for()
        assert await tab.fits_a_phone("details-long")
        await page.set_viewport_size(PHONE)
        listed = await page.get_by_role("navigation").bounding_box()
        assert listed["y"] < (await page.locator("article").first.bounding_box())["y"]

        for url, name in ((unchecked, "details-unchecked"), (old[:-1], "expired"), (home, "overview")):
            await page.goto(url)
            assert await tab.fits_a_phone(name)
        await page.get_by_role("button", name="Sign out").click()
        await page.get_by_role("link", name="Sign in with GitHub").wait_for()
        assert tab.complaints == []
