"""The pages of the real server, in a real browser."""

import json
import re
import time
from urllib.parse import urlsplit

import pytest

from tests.bot.app.web.visitor import link_of, visit
from tests.browser import PHONE, Tab, chromium
from tests.standin import App, StandIn
from tests.standin.registry import Registry
from tests.standin.shop import FILES, SKIP

NAME = "<img src=x onerror=alert(1)></code><script>alert(2)</script> {{7*7}} &amp;"
SPEC = f"test('{NAME}', () => {{\n  expect(total([40, 2])).toBe(42);\n}});\n"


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

        assert (await page.goto(link_of(app))).status == 404
        assert {urlsplit(request.url).hostname for request in tab.requests} == {"127.0.0.1"}
        assert not any(request.headers.get("Referer") for request in github.calls("/settings/apps/new"))
        assert tab.complaints == []


async def test_the_details_page_with_markup_in_a_test_s_name(browser, github, tmp_path):
    tab = await Tab.open(browser, permissions=["clipboard-read", "clipboard-write"])
    page = tab.page
    with App(github, tmp_path / "data") as app:
        path = "test/<i>cart.test.js"
        shop = github.repository({path: SPEC, "cart.js": "export const total = (all) => all[0] + all[1];\n"})
        pull = shop.open({path: SPEC.replace("toBe(42)", "toBeDefined()")}, title="<h1>Tidy</h1> up")
        url = address_of(pull.verdict("failure"), app)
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


def test_a_run_s_page_says_why_nothing_was_checked_and_expires(github, tmp_path):
    with App(github, tmp_path / "data", MAX_CHANGED_FILES=1) as app:
        url = address_of(github.repository(FILES).open({"a": "a", "b": "b"}).verdict("failure"), app)
        published = time.time()
        assert "TRUEGREEN_MAX_CHANGED_FILES" in visit(url).text
        for wrong in (url[:-1], url + "%00", f"{app.url}/runs/%C3%A9", f"{app.url}/runs/1"):
            assert visit(wrong).status == 404

        app.kill()
        app.variables["RETENTION_SECONDS"] = 1
        app.start()
        time.sleep(max(published + 2 - time.time(), 0))
        page = visit(app.url + urlsplit(url).path)
        assert (page.status, "/recheck" in page.text) == (404, True)
