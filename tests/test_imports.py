"""What `check` loads. The contracts in pyproject.toml say who may import what."""

import ast
import subprocess
import sys
from pathlib import Path

from tests.bot.cli.test_check import SKIPPED, SOUND, TEST

ROOT = Path(__file__).parent.parent
NETWORK = {"aiohttp", "gidgethub", "http", "requests", "socket", "ssl", "urllib.request"}
SERVER = NETWORK | {"asyncio", "cachetools", "cryptography", "dbos", "jinja2", "jwt", "prometheus_client", "psycopg"}
SERVER |= {"sqlalchemy", "sqlite3", "structlog", "bot.app", "bot.github", "bot.app.web"}


def within(names, packages):
    return sorted(name for name in names if any(f"{name}.".startswith(f"{package}.") for package in packages))


def imported_by_check(repo):
    """Children report their imports too, as they are forked."""
    script = (
        "import os, sys\n"
        "log = sys.argv.pop()\n"
        "def note(event, details):\n"
        "    if event == 'import':\n"
        "        with open(log, 'a') as file: print(details[0], file=file)\n"
        "sys.addaudithook(note)\n"
        "from bot.cli import main\n"
        "print(main(['check']), *sys.modules)\n"
    )
    log = repo.path.parent / "imports"
    done = subprocess.run([sys.executable, "-P", "-c", script, log], cwd=repo.path, capture_output=True, text=True)
    status, *modules = done.stdout.splitlines()[-1].split()
    return int(status), {*modules, *log.read_text().split()}


def test_check_imports_nothing_of_the_servers_and_only_the_grammar_in_the_change(repo):
    repo.commit({TEST: SOUND, "web/cart.test.ts": "test('a', () => { expect(a()).toBe(1) })"})
    repo.write({TEST: SKIPPED})
    status, modules = imported_by_check(repo)
    assert status == 1
    assert within(modules, SERVER) == []
    assert {name.partition(".")[0] for name in modules if name.startswith("tree_sitter_")} == {"tree_sitter_python"}


def test_a_change_with_nothing_to_parse_loads_no_parser(repo):
    repo.commit({TEST: SOUND})
    repo.write({"notes.txt": "a"})
    status, modules = imported_by_check(repo)
    assert (status, within(modules, {"tree_sitter_python", "yaml", "markdown_it", "unidiff"})) == (0, [])


def test_the_action_imports_nothing_of_the_app():
    script = "import sys, bot.cli.action; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-P", "-c", script], text=True).split()
    assert within(modules, {"bot.app"}) == []


def test_few_imports_are_indented():
    """An import belongs at the top of its file, unless it loads a command, a language or a family on demand."""
    sources = [path for package in ("bot", "checks") for path in (ROOT / package).rglob("*.py")]
    indented = [
        f"{path.relative_to(ROOT)}:{node.lineno}"
        for path in sources
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom) and node.col_offset
    ]
    assert sources and len(indented) <= 60, indented
