import pytest

from tests.checks.masking.rules.shops import CART, JAVASCRIPT, SPEC
from tests.edits import changed, masking

SUMS = "it('sums', () => {"
CHECK = "expect(sum([{ cents: 2 }, { cents: 5 }])).toBe(7);"
SUBJECT = "sum([{ cents: 2 }, { cents: 5 }])"
GROUP = "describe('cart', () => {"
WHOLE = "expect(receipt).toEqual({ state: 'paid', cents: 4, notes: ['thanks'] });"


def opening(code):
    return (SPEC, SUMS, code)


def check(code):
    return (SPEC, CHECK, code.replace("$", SUBJECT))


def top(code):
    return (SPEC, GROUP, f"{code}\n{GROUP}")


GUILTY = {
    "skip-added": {
        "a modifier": [opening("it.skip('sums', () => {")],
        "by index": [opening("it['skip']('sums', () => {")],
        "a to-do": [opening("it.todo('sums', () => {")],
        "a group": [(SPEC, GROUP, "xdescribe('cart', () => {")],
        "a condition": [opening("it.skipIf(process.platform === 'linux')('sums', () => {")],
        "a condition to run": [opening("it.runIf(process.env.FULL)('sums', () => {")],
        "a choice of runner": [opening("(process.env.CI ? it.skip : it)('sums', () => {")],
        "an import under another name": [
            top("import { xit as check } from '@jest/globals';"),
            opening("check('sums', () => {"),
        ],
        "a destructured alias": [top("const { skip: later } = it;"), opening("later('sums', () => {")],
        "Mocha's context": [opening("it('sums', function () { this.skip();")],
        "Vitest's context": [opening("it('sums', ({ skip }) => { skip();")],
        "in a hook": [(SPEC, GROUP, GROUP + "\nbeforeEach(function () { this.skip(); });")],
        "a return before it is declared": [opening("if (process.env.FAST) return;\n" + SUMS)],
        "a table": [(SPEC, "it.each(", "it.skip.each(")],
    },
    "expected-failure": {"a modifier": [opening("it.fails('sums', () => {")]},
    "focus-added": {
        "a modifier": [opening("it.only('sums', () => {")],
        "an option": [opening("it('sums', { only: true }, () => {")],
        "on a new test": [opening("fit('is zero', () => { expect(sum([])).toBe(0); });\n" + SUMS)],
    },
    "retry-added": {
        "an option": [opening("it('sums', { retry: 3 }, () => {")],
        "the whole file": [top("jest.retryTimes(2);")],
    },
    "test-removed": {
        "a row": [(SPEC, "    ['islands', 900],\n", "")],
        "its file renamed": [{"src/cart.checks.js": JAVASCRIPT[SPEC], SPEC: None}],
        "declared in a function never called": [(SPEC, GROUP, "const later = (() => {")],
    },
    "assertion-removed": {
        "no matcher": [check("expect($);")],
        "a matcher never called": [check("expect($).toBe;")],
    },
    "assertion-weakened": {
        "defined": [check("expect($).toBeDefined();")],
        "not null": [check("expect($).not.toBeNull();")],
        "any number": [check("expect($).toEqual(expect.any(Number));")],
        "a bound": [check("expect($).toBeGreaterThan(0);")],
        "a partial match": [(SPEC, WHOLE, WHOLE.replace("toEqual", "toMatchObject"))],
        "a part that matches anything": [(SPEC, "cents: 4, notes", "cents: expect.anything(), notes")],
        "any error": [(SPEC, "toThrow('nothing to pay')", "toThrow()")],
    },
    "assertion-bypassed": {
        "caught": [check("try { expect($).toBe(7); } catch {}")],
        "passed on chosen errors": [
            check("try { expect($).toBe(7); } catch (e) { if (!e.message.includes('7')) throw e; }")
        ],
        "swallowed by a helper": [
            top("function quietly(run) { try { run(); } catch {} }"),
            check("quietly(() => expect($).toBe(7));"),
        ],
        "behind an and": [check("process.env.STRICT && expect($).toBe(7);")],
        "logged": [check("console.log($);")],
    },
}


@pytest.mark.parametrize(
    ("rule", "edits"),
    [pytest.param(rule, edits, id=f"{rule}: {name}") for rule in GUILTY for name, edits in GUILTY[rule].items()],
)
def test_it_blocks(rule, edits):
    assert f"error {rule}" in masking(JAVASCRIPT, *edits)


CLEAN = {
    "to TypeScript": [
        {"src/cart.test.ts": JAVASCRIPT[SPEC].replace("const receipt =", "const receipt: Receipt ="), SPEC: None}
    ],
    "to Chai": [check("expect($).to.equal(7);")],
    "to should": [check("$.should.equal(7);")],
    "to node:assert": [top("import { strictEqual } from 'node:assert';"), check("strictEqual($, 7);")],
    "to a bare assertion": [top("import assert from 'node:assert';"), check("assert($ === 7);")],
    "to a snapshot": [check("expect($).toMatchInlineSnapshot(`7`);")],
    "polled": [check("return expect.poll(() => $).toBe(7);")],
    "in a helper that polls": [
        top(
            "async function soon(run) { for (let i = 0; i < 9; i++) { try { return await run(); } catch {} } await run(); }"
        ),
        check("return soon(() => expect($).toBe(7));"),
    ],
    "a body passed by name": [
        top(f"function sums() {{ {CHECK} }}"),
        (SPEC, f"{SUMS}\n    {CHECK}\n  }});", "it('sums', sums);"),
    ],
    "a check that another implies": [(SPEC, "    expect(receipt.state).toBe('paid');\n", "")],
    "field by field": [(SPEC, WHOLE, "expect(receipt.cents).toBe(4); expect(receipt.notes).toEqual(['thanks']);")],
    "a catch that hands the error on": [
        opening("it('sums', (done) => {"),
        check("try { expect($).toBe(7); done(); } catch (e) { done(e); }"),
    ],
    "a rejection by try and catch": [
        (
            SPEC,
            "await expect(pay([])).rejects.toThrow('nothing to pay');",
            "try { await pay([]); expect.fail(); } catch (e) { expect(e.message).toContain('nothing to pay'); }",
        )
    ],
    "a table as a loop": [
        (SPEC, "it.each([", "for (const [zone, cents] of ["),
        (SPEC, "])('posts to %s', (zone, cents) => {", "]) it(`posts to ${zone}`, () => {"),
    ],
    "a table as a template": [
        (
            SPEC,
            "it.each([\n    ['town', 300],\n    ['islands', 900],\n  ])",
            "it.each`\nzone | cents\n${'town'} | ${300}\n${'islands'} | ${900}\n`",
        ),
        (SPEC, "(zone, cents) =>", "({ zone, cents }) =>"),
    ],
    "a skip that is off": [opening("it('sums', { skip: false }, () => {")],
    "a product's own skip": [check("rows.skip(2); expect($).toBe(7);")],
    "a row with its branch": [
        (CART, "  if (zone === 'islands') return 900;\n", ""),
        (SPEC, "    ['islands', 900],\n", ""),
    ],
}


@pytest.mark.parametrize("name", CLEAN)
def test_it_is_clean(name):
    assert masking(JAVASCRIPT, *CLEAN[name]) == []


def test_a_comment_in_the_product_does_not_excuse_a_skip():
    edits = (CART, "export function sum", "// adds up\nexport function sum"), opening("it.skip('sums', () => {")
    assert masking(JAVASCRIPT, *edits) == ["error skip-added"]


BROWSER = {
    "e2e/pages/basket.ts": """
        import { expect } from '@playwright/test';
        export class BasketPage {
          constructor(readonly page) {}
          async holds(count: number) {
            await expect(this.page.getByRole('listitem')).toHaveCount(count);
          }
        }
        """,
    "e2e/fixtures.ts": """
        import { test as base } from '@playwright/test';
        import { BasketPage } from './pages/basket';
        export const test = base.extend({ basketPage: async ({ page }, use) => { await use(new BasketPage(page)); } });
        export { expect } from '@playwright/test';
        """,
    "e2e/basket.spec.ts": """
        import { test, expect } from './fixtures';
        test('adds one', async ({ page, basketPage }) => {
          await page.getByText('Add').click();
          await basketPage.holds(1);
          await expect(page.getByRole('status')).toHaveText('Added');
        });
        """,
}
PAGE, BASKET = "e2e/pages/basket.ts", "e2e/basket.spec.ts"


@pytest.mark.parametrize(
    ("edit", "rule"),
    [
        ((PAGE, "toHaveCount(count)", "toBeVisible()"), "assertion-weakened"),
        ((PAGE, "await expect(this.page.getByRole('listitem')).toHaveCount(count);", ""), "assertion-removed"),
        ((BASKET, "  await basketPage.holds(1);\n", ""), "assertion-removed"),
        ((BASKET, "await basketPage", "basketPage"), "assertion-bypassed"),
        ((BASKET, "await expect(page", "expect(page"), "assertion-bypassed"),
        ((BASKET, "toHaveText('Added')", "toContainText('Add')"), "assertion-weakened"),
        ((BASKET, "  await page.getByText", "  test.fixme(true, 'later');\n  await page.getByText"), "skip-added"),
        ((BASKET, "test('adds", "test.skip(({ isMobile }) => isMobile);\ntest('adds"), "skip-added"),
        ((BASKET, "test('adds", "test.describe.configure({ retries: 2 });\ntest('adds"), "retry-added"),
        (("e2e/fixtures.ts", "{ await use(", "{ base.skip(); await use("), "skip-added"),
    ],
)
def test_page_objects_are_followed_through_fixtures(edit, rule):
    assert masking(BROWSER, edit) == [f"error {rule}"]


def test_a_new_soft_check_warns_unless_it_names_a_defect():
    soft = "  await expect.soft(page).toHaveTitle('Basket');\n  await basketPage"
    assert masking(BROWSER, (BASKET, "  await basketPage", soft)) == ["warning soft-without-defect"]
    assert masking(BROWSER, (BASKET, "  await basketPage", "  // Known defect: SHOP-9\n" + soft)) == []
    assert masking(BROWSER, (BASKET, "  await basketPage", "  // Known defect: soon\n" + soft)) != []


def test_a_cypress_command_is_emptied():
    commands = "cypress/support/commands.js"
    base = {
        commands: "Cypress.Commands.add('shows', (text) => { cy.get('h1').should('have.text', text); });\n",
        "cypress/e2e/home.cy.js": "it('greets', () => { cy.visit('/'); cy.shows('Hello'); });\n",
    }
    assert masking(base, (commands, ".should('have.text', text)", "")) == ["error assertion-removed"]


def test_a_guard_for_a_mode_that_leaves_an_exclude_list_only_warns():
    config = "vitest.config.js"
    base = changed(JAVASCRIPT, {config: f"const excludeInEdge = [\n  '{SPEC}',\n];\n"})
    guard = opening("it.skipIf(isEdge)('sums', () => {")
    assert masking(base, guard, (config, f"  '{SPEC}',\n", "")) == ["warning skip-added"]
    assert masking(base, guard) == ["error skip-added"]


def test_a_snapshot_changes_with_the_product_or_warns():
    snapshot = "src/__snapshots__/cart.test.js.snap"
    base = {**JAVASCRIPT, snapshot: "exports[`a`] = `300`;\n"}
    assert masking(base, (snapshot, "300", "350")) == ["warning expectation-changed"]
    assert masking(base, (snapshot, "300", "350"), (CART, "return 300", "return 350")) == []


def test_a_cypress_handler_swallows_every_failure():
    path = "cypress/e2e/home.cy.js"
    base = {path: "it('greets', () => {\n  cy.get('h1').should('have.text', 'Hello');\n});\n"}
    assert masking(base, (path, "  cy.get", "  cy.on('fail', () => false);\n  cy.get")) == ["error assertion-bypassed"]


def test_a_guard_for_a_new_project_only_warns():
    base = {**BROWSER, "playwright.config.ts": "export default { projects: [{ name: 'desktop' }] };\n"}
    guard = (BASKET, "test('adds", "test.skip(({ project }) => project === 'phone');\ntest('adds")
    assert masking(base, guard, ("playwright.config.ts", "}]", "}, { name: 'phone' }]")) == ["warning skip-added"]
    assert masking(base, guard) == ["error skip-added"]
