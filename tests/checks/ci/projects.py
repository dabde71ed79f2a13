"""Small projects, and what `masking.ci-weakened` says when one file of a project changes."""

import textwrap

from checks.core.finding import Finding
from checks.core.grading import grade
from checks.engine import CATALOGUE
from checks.masking.comparison import Comparison, Masking
from checks.suite.suites import Suites
from tests.memory import change_of

WORKFLOW = ".github/workflows/ci.yml"

PYTHON = {
    "tests/unit/test_cart.py": "def test_total():\n    assert 1 + 1 == 2\n",
    "tests/unit/test_tax.py": "import pytest\n\n\n@pytest.mark.slow\ndef test_rate():\n    assert 2 * 2 == 4\n",
    "tests/api/test_orders.py": "def test_place():\n    assert 3 - 1 == 2\n",
}
NODE = {
    "package.json": '{"devDependencies": {"jest": "1", "vitest": "1", "mocha": "1", "@playwright/test": "1"}}',
    "src/cart.test.js": "test('total', () => { expect(1 + 1).toBe(2); });\n",
    "src/tax.test.js": "test('rate @slow', () => { expect(2 * 2).toBe(4); });\n",
    "e2e/pay.spec.ts": "import { test } from '@playwright/test';\ntest('pays @flaky', async () => {});\n",
    "e2e/home.spec.ts": "import { test } from '@playwright/test';\ntest('opens', async () => {});\n",
    "cypress/e2e/login.cy.js": "it('logs in', () => { cy.visit('/'); });\n",
}
OTHERS = {
    "cart/cart_test.go": "package cart\nfunc TestTotal(t *testing.T) { if testing.Short() { t.Skip() } }\n",
    "store/db_test.go": "//go:build integration\n\npackage store\nfunc TestSave(t *testing.T) {}\n",
    "Cargo.toml": '[features]\ndefault = ["tls"]\ntls = []\nzip = []\n',
    "tests/wire.rs": '#[cfg(feature = "tls")]\n#[test]\nfn handshake() {}\n',
    "src/test/java/shop/CartTest.java": 'class CartTest {\n@Tag("slow")\n@Test void total() {}\n}\n',
    "src/test/java/shop/TaxTest.java": "class TaxTest { @Test void rate() {} }\n",
    "Shop.Tests/CartTests.cs": 'class CartTests {\n[Trait("Category", "Slow")]\n[Fact] void Total() {}\n}\n',
    "tests/CartTest.php": "<?php class CartTest {\n/** @group slow */\nfunction testTotal() {}\n}\n",
    "tests/TaxTest.php": "<?php class TaxTest { function testRate() {} }\n",
    "spec/cart_spec.rb": "describe 'cart' do\n  it 'totals', :slow do\n  end\nend\n",
    "spec/tax_spec.rb": "describe 'tax' do\n  it 'rounds' do\n  end\nend\n",
}
EVERYTHING = PYTHON | NODE | OTHERS


def reports(base, head):
    rule = CATALOGUE.find("masking.ci-weakened")
    change = change_of(base, head)
    masking = Masking(change, Comparison(change, Suites(change)), [], CATALOGUE)
    return list(grade(rule, rule.judge(masking), change.config))


def outcome(base, head):
    """The gravest finding's severity, or "clean"."""
    found = [report.severity for report in reports(base, head) if isinstance(report, Finding)]
    return max(found).label if found else "clean"


def workflow(*commands, on="pull_request", matrix=""):
    strategy = f"    strategy: {{matrix: {{{matrix}}}}}\n" if matrix else ""
    steps = "".join(f"      - run: |\n{textwrap.indent(command, ' ' * 10)}\n" for command in commands)
    return f"on: {on}\njobs:\n  test:\n    runs-on: ubuntu-latest\n{strategy}    steps:\n{steps}"


def after_command(old, new, project=PYTHON):
    return outcome({**project, WORKFLOW: workflow(old)}, {WORKFLOW: workflow(new)})
