import pytest

from tests.checks.hygiene.rules.code import hygiene
from tests.shop import CASE, CODE


@pytest.mark.parametrize(
    ("language", "code", "is_raw"),
    [
        ("ts", "await page.locator('div.banner > button').click();", True),
        ("ts", "await page.click('//button[2]');", True),
        ("ts", "cy.get('.banner').click();", True),
        ("ts", "await $('#save').click();", True),
        ("ts", "await page.locator('[data-testid=\"row\"] > td').click();", True),
        ("py", "page.find_element(By.XPATH, '//button').click()", True),
        ("py", "SAVE = (By.CSS_SELECTOR, '.save')", True),
        ("java", 'driver.findElement(By.cssSelector(".save")).click();', True),
        (
            "ts",
            "// The banner is a third party's, with no role or text.\nawait page.locator('div.banner').click();",
            False,
        ),
        ("ts", "cy.get('[data-cy=save]').click(); cy.get('@row'); await $('aria/Save').click();", False),
        ("ts", "await page.getByRole('button', { name: 'Save' }).click(); rows.find('a'); cache.get('a');", False),
        ("java", 'driver.findElement(By.id("save")).click();', False),
    ],
)
def test_css_and_xpath_need_a_reason(language, code, is_raw):
    assert hygiene(language, code) == ["warning raw-selector"] * is_raw


def test_a_selector_belongs_in_the_page_object_where_there_is_one():
    code = "await page.getByRole('button', { name: 'Save' }).click();"
    assert hygiene("ts", code, CASE | CODE) == ["warning raw-selector"]
    assert hygiene("ts", code, CASE | {"src/pages/home.ts": "export class Home {}\n"}) == []
