"""Every command, run from the console script on a realistic repository.

`.ci/run` sets TRUEGREEN_TEST_SCRIPT to the script of a wheel that is installed with no extras.
"""

import json
import os
import shlex
import signal
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import NamedTuple

import pytest

from bot.cli import COMMANDS
from tests.repo import Repo

SCRIPT = os.environ.get("TRUEGREEN_TEST_SCRIPT") or Path(sys.executable).with_name("truegreen")
PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {shlex.quote(sys.executable)} -m pytest -q --junitxml=junit.xml tests"
TEST = "import pytest\nfrom cart import total\n\n\ndef test_total():\n    assert total([40, 2]) == 42\n"
WORKFLOW = "on: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n      - run: pytest\n"
# A test in each language, so that every grammar is loaded. The change edits the 42.
SUITES = {
    "web/cart.test.js": "test('total', () => { expect(total()).toBe(42); });\n",
    "web/tax.test.ts": "test('tax', () => { expect(tax()).toBe(42); });\n",
    "go/cart_test.go": 'package cart\n\nfunc TestTotal(t *testing.T) {\n\tif Total() != 42 {\n\t\tt.Fatal("")\n}}\n',
    "src/test/java/CartTest.java": "class CartTest { @Test void total() { assertEquals(42, Cart.total()); } }\n",
    "src/test/kotlin/TaxTest.kt": "class TaxTest {\n@Test\nfun tax() {\nassertEquals(42, Cart.tax())\n}\n}\n",
    "Shop.Tests/CartTests.cs": "class CartTests { [Fact] public void Total() { Assert.Equal(42, Cart.Total()); } }\n",
    "spec/cart_spec.rb": "describe Cart do\n  it 'adds' do\n    expect(Cart.total).to eq(42)\n  end\nend\n",
    "php/CartTest.php": "<?php class CartTest extends TestCase { function testA() { $this->assertSame(42, a()); } }\n",
    "rust/tests/cart.rs": "#[test]\nfn adds() { assert_eq!(total(), 42); }\n",
}
FILES = SUITES | {
    ".gitignore": "/logs/\n__pycache__/\n",
    ".github/truegreen.yml": "paths:\n  plans: [plans/]\n",
    ".github/workflows/ci.yml": WORKFLOW,
    "cart.py": "def total(prices):\n    return sum(prices)\n",
    "tests/test_cart.py": TEST,
    "plans/fees.md": "## Phase 1: Testing\n- [ ] Manually run `pytest`\n",
    "test-specs/SHOP-1.md": "# SHOP-1: Save\n\n## Steps\n\n1. Click Save. Expected: it is saved\n",
}


class Use(NamedTuple):
    arguments: list[str]
    status: int
    says: str


USES = {
    "check": [
        Use([], 1, "masking.ci-weakened"),
        *(Use(["--format", form], 1, "skip-added") for form in ("json", "markdown", "sarif", "github")),
    ],
    "prove": [Use(["--run", PYTEST, "--junit", "junit.xml", "--head", "main", "--format", "json"], 0, "success")],
    "lint": [Use(["plans"], 1, "plan.interactive")],
    "audit": [Use([], 0, "11 test files"), Use(["--format", "html"], 0, 'href="#file-0"')],
    "tdd": [Use(["--run", "test -f fees.py"], 0, "TASK-0001-0002-003")],
    "replay": [Use(["-n", "3"], 1, "masking.skip-added")],
    "doctor": [Use([], 1, "git")],
    "store": [Use(["copy"], 2, "Set TRUEGREEN_DATABASE_URL")],
    "init": [Use(["--template"], 0, "Wrote .github/pull_request_template.md")],
    "schema": [Use([], 0, "json-schema.org")],
    "rules": [Use([], 0, "masking.skip-added")],
    "explain": [Use(["masking.skip-added"], 0, "skip")],
    "prompt": [Use([], 0, "masking.skip-added")],
    "case": [Use(["show", "SHOP-1"], 0, "Click Save")],
    "action": [Use([], 1, "::error")],
    "demo": [Use([], 1, "masking.")],
}


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("installed") / "shop")
    repo.commit(FILES)
    repo.git("remote", "add", "origin", repo.path)
    repo.git("switch", "--create", "topic")
    edited = {path: text.replace("42", "43") for path, text in SUITES.items()}
    skipped = {"tests/test_cart.py": TEST.replace("def test", "@pytest.mark.skip\ndef test")}
    repo.commit(edited | skipped | {".github/workflows/ci.yml": WORKFLOW.replace("pytest", "pytest || true")})
    fees = "from fees import fee\n\n\ndef test_fee():\n    assert fee() == 1\n"
    repo.commit({"tests/test_fees.py": fees}, "test(TASK-0001-0002-003): a fee [TDD:RED]")
    repo.commit({"fees.py": "def fee():\n    return 1\n"}, "feat(TASK-0001-0002-003): a fee [TDD:GREEN]")
    return repo


@pytest.fixture
def environment(shop, tmp_path):
    base, head = ({"ref": name, "sha": shop.git("rev-parse", name)} for name in ("main", "topic"))
    (tmp_path / "event.json").write_text(json.dumps({"pull_request": {"number": 1, "base": base, "head": head}}))
    own = {name: value for name, value in os.environ.items() if not name.startswith(("GITHUB_", "PYTHONPATH"))}
    return own | {"TRUEGREEN_DATA_DIR": str(tmp_path / "data"), "GITHUB_EVENT_PATH": str(tmp_path / "event.json")}


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "serve"])
def test_a_command_does_its_job(name, shop, environment):
    assert name in USES, f"Add a use of `truegreen {name}` to USES."
    for use in USES[name]:
        command = [SCRIPT, name, *use.arguments]
        done = subprocess.run(command, cwd=shop.path, env=environment, capture_output=True, text=True, timeout=300)
        output = done.stdout + done.stderr
        assert done.returncode == use.status and use.says in output, output
        assert "ModuleNotFoundError" not in output


def test_serve_shows_a_page_and_stops(shop, environment):
    command = [SCRIPT, "serve", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=shop.path, env=environment, text=True, **pipes) as server:
        try:
            link = next(word for line in server.stdout for word in line.split() if "/setup?" in word)
            with urllib.request.urlopen(link[link.index("http") :].strip('",'), timeout=60) as page:
                assert b"<form" in page.read()
        finally:
            server.send_signal(signal.SIGTERM)
        assert server.wait(60) == 0
