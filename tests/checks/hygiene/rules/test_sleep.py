import pytest

from tests.checks.hygiene.rules.code import FILES, hygiene, written
from tests.repo import gate
from tests.shop import CASE, said


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("ts", "await page.waitForTimeout(500);"),
        ("ts", "cy.visit('/').wait(500);"),
        ("ts", "await browser.pause(SHORT_DELAY);"),
        ("ts", "await new Promise((resolve) => setTimeout(resolve, 500));"),
        ("ts", "const sleep = (ms) => new Promise((r) => setTimeout(r, ms));\nawait sleep(500);"),
        ("ts", "// wait 3 seconds\nawait page.waitForTimeout(3000);"),
        ("ts", "// eslint-disable-next-line playwright/no-wait-for-timeout\nawait page.waitForTimeout(500);"),
        ("ts", "await page.waitForTimeout(500); // TODO"),
        ("ts", "// The map animates.\n\nawait page.waitForTimeout(500);"),
        ("ts", "await page.reload(); // The map animates.\nawait page.waitForTimeout(500);"),
        ("py", "time.sleep(2)"),
        ("py", "nap(2)  # noqa"),
        ("py", "page.wait_for_timeout(timeout=500)"),
        ("java", "Thread.sleep(500);"),
        ("java", "TimeUnit.SECONDS.sleep(2);"),
        ("java", "new Actions(driver).pause(Duration.ofSeconds(1)).perform();"),
    ],
)
def test_a_fixed_wait(language, code):
    assert hygiene(language, code) == ["error sleep"]


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("ts", "// The map animates and fires no event.\nawait page.waitForTimeout(500);"),
        ("ts", "/* The map\n animates. */\n// eslint-disable-next-line\nawait page.waitForTimeout(500);"),
        ("ts", "// eslint-disable-next-line a/b -- the map animates\nawait page.waitForTimeout(500);"),
        ("ts", "cy.wait('@save'); cy.wait(['@a', '@b']); await page.pause();"),
        ("ts", "await new Promise((resolve) => setTimeout(resolve, 0));"),
        ("ts", "await new Promise((done, fail) => setTimeout(fail, 500)); test.setTimeout(9000);"),
        ("ts", "const text = 'page.waitForTimeout(500)'; await driver.wait(until.titleIs('a'), 500);"),
        ("py", "time.sleep(2)  # the index refreshes every second"),
        ("py", "done.wait(5)"),
        ("java", "// The rate limit is one call a second.\nThread.sleep(1000);"),
    ],
)
def test_no_fixed_wait_or_one_with_its_reason(language, code):
    assert hygiene(language, code) == []


def test_a_polling_loop_only_warns():
    assert hygiene("py", "while not page.ready:\n        time.sleep(1)") == ["warning sleep"]


def test_only_the_waits_that_a_change_adds_count():
    path, old = FILES["py"][0], written("py", "time.sleep(2)")
    assert said(CASE | old, {path: None, "tests/test_moved.py": old[path]}, "hygiene") == []
    [second] = gate(CASE | old, written("py", "time.sleep(2)\n    page.reload()\n    time.sleep(2)")).findings
    assert (second.rule, second.line) == ("hygiene.sleep", 7)
    assert said(CASE | written("py", "time.sleep(2)  # the map animates"), old, "hygiene") == ["error sleep"]
    assert said(CASE, {"shop/retry.py": old[path]}, "hygiene") == []


def test_the_standard_preset_minds_a_wait_only_when_asked():
    assert hygiene("py", "time.sleep(2)", {"README.md": ""}) == []
    asked = {".github/truegreen.yml": "rules: {hygiene.sleep: warning}"}
    assert hygiene("py", "time.sleep(2)", asked) == ["warning sleep"]
