"""Working out from a repository's files where its plans are, and the command with which `prove` runs its tests."""

import json
import re
import shlex
import tomllib
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from checks.core.config.patterns import literal
from checks.core.disk import text_on_disk
from checks.core.grouping import grouped_by

_TEST_EXTRAS = ("test", "tests", "testing", "dev")
_REQUIREMENTS = re.compile(r"(requirements([-_/](dev|tests?))?|(dev|test)[-_]requirements)\.txt")
_NODE_INSTALLS = {
    "pnpm-lock.yaml": "corepack pnpm install --frozen-lockfile",
    "yarn.lock": "corepack yarn install",
    "package-lock.json": "npm ci",
}
_JEST = (
    "JEST_JUNIT_ADD_FILE_ATTRIBUTE=true npx jest {files} --ci"
    " --reporters=default --reporters=./.reporter/node_modules/jest-junit"
)
_NEXTEST_SETTINGS = """printf '[profile.default.junit]\\npath = "junit.xml"\\n' > .reporter.toml"""
_THIRD_PARTY = re.compile(r"(?:^|/)(?:node_modules|vendor|third[-_]party|site-packages)/")
_PLANS = re.compile(r"(?:^|/)plans/")


class ProveCommand(NamedTuple):
    runner: str
    run: str
    setup: str = ""  # for each work tree
    junit: str = "junit.xml"
    tool: str = ""  # installs what GitHub's runners lack, once

    @property
    def options(self) -> list[str]:
        given = {"--setup": self.setup, "--run": self.run, "--junit": self.junit}
        return [f"{option} {shlex.quote(value)}" for option, value in given.items() if value]


def detect_runner(root: Path, paths: Collection[str]) -> ProveCommand | None:
    """Many repositories have a package.json only for their tools, so Node comes last."""
    if "go.mod" in paths:
        return ProveCommand("Go", "go run gotest.tools/gotestsum@v1.12.0 --junitfile junit.xml -- {folders:./...}")
    if "pom.xml" in paths:
        maven = "./mvnw" if "mvnw" in paths else "mvn"
        choice = "-Dtest={classes} -Dsurefire.failIfNoSpecifiedTests=false -Dmaven.test.failure.ignore=true"
        return ProveCommand("Maven", f"{maven} -B test {choice}", junit="**/surefire-reports/TEST-*.xml")
    if "gradlew" in paths:
        return ProveCommand("Gradle", "./gradlew test --continue", junit="**/build/test-results/*/TEST-*.xml")
    if any(re.search(r"(^|/)test_[^/]*\.py$|_test\.py$", path) for path in paths) and (found := _pytest(root, paths)):
        return found
    if "Cargo.toml" in paths:
        run = 'cargo nextest run --no-fail-fast --tool-config-file "truegreen:$PWD/.reporter.toml"'
        tool = "cargo install cargo-nextest --locked"
        return ProveCommand("nextest", run, _NEXTEST_SETTINGS, "target/nextest/default/junit.xml", tool)
    if ".rspec" in paths:
        has_formatter = "rspec_junit_formatter" in _text(root, "Gemfile")
        install = "bundle install" if has_formatter else "bundle add rspec_junit_formatter"
        run = "bundle exec rspec --format progress --format RspecJunitFormatter --out junit.xml {files}"
        return ProveCommand("RSpec", run, f"bundle config set --local path vendor/bundle && {install}")
    if any(path.startswith("phpunit.") for path in paths):
        return ProveCommand("PHPUnit", "vendor/bin/phpunit --log-junit junit.xml", "composer install --no-interaction")
    return _node(root, paths) if "package.json" in paths else None


def _pytest(root: Path, paths: Collection[str]) -> ProveCommand | None:
    pytest = "python -m pytest --junitxml=junit.xml {files}"
    if "uv.lock" in paths:
        return ProveCommand("pytest", f"uv run --all-extras --with pytest {pytest}", tool="pipx install uv")
    try:
        settings = tomllib.loads(_text(root, "pyproject.toml"))
    except tomllib.TOMLDecodeError:
        settings = {}
    wanted = [word for path in sorted(paths) if _REQUIREMENTS.fullmatch(path) for word in ("-r", path)]
    if "setup.py" in paths or "project" in settings or "build-system" in settings:
        extra = _first_for_tests(_table(_table(settings, "project"), "optional-dependencies"))
        wanted += ["-e", f".[{extra}]" if extra else "."]
    if group := _first_for_tests(_table(settings, "dependency-groups")):
        wanted += ["--group", group]
    if not wanted and "package.json" in paths:
        return None
    install = ".venv/bin/python -m pip install -q"
    newer_pip = f"{install} --upgrade pip && " if group else ""  # --group came with pip 25.1
    setup = f"python3 -m venv .venv && {newer_pip}{install} {shlex.join(['pytest', *wanted])}"
    return ProveCommand("pytest", f".venv/bin/{pytest}", setup)


def _node(root: Path, paths: Collection[str]) -> ProveCommand | None:
    try:
        package = json.loads(_text(root, "package.json"))
    except ValueError:
        return None
    script = str(_table(package, "scripts").get("test", ""))
    install = next((command for lock, command in _NODE_INSTALLS.items() if lock in paths), "npm install")
    playwright = "PLAYWRIGHT_JUNIT_OUTPUT_FILE=junit.xml npx playwright test --reporter=line,junit {files}"
    commands = {
        "vitest": ProveCommand("Vitest", "npx vitest run {files} --reporter=junit --outputFile=junit.xml", install),
        "jest": ProveCommand("Jest", _JEST, f"{install} && npm install --prefix .reporter jest-junit"),
        "mocha": ProveCommand("Mocha", _mocha(script), install),
        "playwright": ProveCommand("Playwright", playwright, f"{install} && npx playwright install --with-deps"),
        "--test": ProveCommand(
            "node:test", "node --test --test-reporter=junit --test-reporter-destination=junit.xml {files}", install
        ),
    }
    installed = [name.removeprefix("@").removesuffix("/test") for name in _table(package, "devDependencies")]
    return next((commands[name] for words in (script.split(), installed) for name in commands if name in words), None)


def _mocha(script: str) -> str:
    """Mocha's set-up code and folders often stand in the `test` script alone."""
    kept = " ".join(re.findall(r"(?<!\S)(?:(?:--require|-r) [\w./@-]+|--recursive|--exit)", script))
    folders = " ".join(re.findall(r"(?<!\S)[\w./-]+/(?!\S)", script))
    files = f"{{files:{folders}}}" if folders else "{files}"
    return " ".join(filter(None, ("npx mocha", kept, "--reporter xunit --reporter-option output=junit.xml", files)))


def _first_for_tests(groups: Collection[str]) -> str | None:
    return next((name for name in _TEST_EXTRAS if name in groups), None)


def _table(settings: Any, key: str) -> dict[str, Any]:
    value = settings.get(key) if isinstance(settings, dict) else None
    return value if isinstance(value, dict) else {}


def _text(root: Path, path: str) -> str:
    return text_on_disk(str(root / path), path) or ""


def detect_plans(paths: Iterable[str]) -> tuple[str, ...]:
    """Patterns for the plan folders. One such as `specs/*/plans/` covers the tasks to come as well."""
    own = sorted(path for path in paths if path.isprintable() and not _THIRD_PARTY.search(path))
    matches = (_PLANS.search(path) for path in own if path.lower().endswith(".md"))
    all_folders = dict.fromkeys(found.string[: found.end()] for found in matches if found)
    siblings = grouped_by(all_folders, lambda folder: "/".join(folder.split("/")[:-3]))
    patterns: list[str] = []
    for parent, folders in siblings.items():
        one_a_task = parent and (len(folders) > 1 or parent.endswith("specs"))
        patterns += [f"{literal(parent)}/*/plans/"] if one_a_task else map(literal, folders)
    return tuple(patterns)
