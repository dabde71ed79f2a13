"""JavaScript and TypeScript: Jest, Vitest, Mocha and Chai, Jasmine, node:test, AVA, Playwright and Cypress."""

from checks.languages.conventions import Conventions

CONVENTIONS = Conventions(
    reader="JavaScript",
    extensions=(".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"),
    tests=(r"^test-.*\.[cm]?[jt]s$",),
    helpers=(r"(^|/)(jest|vitest)([.-]?setup|Setup)\.\w+$", r"^pages/.*[._]page\.[jt]s$"),
    builds=(r"(^|/)((package(-lock)?|deno|jsr|[jt]sconfig[\w.-]*)\.jsonc?|pnpm-[\w-]+\.yaml)$", r"\.lockb$"),
    settings=(r"(^|/)(jest|vitest|playwright|cypress|karma|wdio|eslint|prettier)[\w.-]*\.conf(ig)?\b[\w.-]*$",),
    placed=True,
)
