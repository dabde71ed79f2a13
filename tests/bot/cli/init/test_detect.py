import json
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from bot.cli import main
from bot.cli.init.detect import detect_runner
from bot.cli.init.files import prove_workflow
from checks.core.config.parse import parse_config
from checks.engine import CATALOGUE

WORKFLOW = ".github/workflows/truegreen-prove.yml"
PYTHON = {
    "tests/test_a.py": "",
    "pyproject.toml": '[project]\nname = "a"\n[project.optional-dependencies]\ntest = []\n',
}


def package(script="", *installed):
    return {"package.json": json.dumps({"scripts": {"test": script}, "devDependencies": dict.fromkeys(installed, "1")})}


def detected(repo, files):
    repo.write(files)
    return detect_runner(repo.path, set(files))


@pytest.mark.parametrize(
    ("files", "runner", "words"),
    [
        (PYTHON | package("", "jest"), "pytest", "pytest -e '.[test]'"),
        ({"test_a.py": "", "requirements-dev.txt": "", "pyproject.toml": "["}, "pytest", "-r requirements-dev.txt"),
        (PYTHON | {"uv.lock": ""}, "pytest", "uv run"),
        (package("", "jest") | {"scripts/test_a.py": "", "package-lock.json": ""}, "Jest", "npm ci"),
        (package("vitest run", "jest") | {"pnpm-lock.yaml": ""}, "Vitest", "pnpm install"),
        (package("mocha --require test/env --reporter spec test/ e2e/"), "Mocha", "--require test/env"),
        (package("mocha test/ e2e/"), "Mocha", "{files:test/ e2e/}"),
        (package("", "@playwright/test"), "Playwright", "playwright install"),
        (package("node --test"), "node:test", "--test-reporter=junit"),
        ({"go.mod": ""} | package("jest"), "Go", "{folders:./...}"),
        ({"pom.xml": "", "mvnw": ""}, "Maven", "./mvnw -B test -Dtest={classes}"),
        ({"gradlew": ""}, "Gradle", "--continue"),
        ({"Cargo.toml": ""}, "nextest", "--no-fail-fast"),
        ({".rspec": "", "Gemfile": ""}, "RSpec", "bundle add rspec_junit_formatter"),
        ({"phpunit.xml.dist": ""}, "PHPUnit", "--log-junit"),
    ],
)
def test_the_job_runs_the_command_that_is_worked_out(repo, files, runner, words):
    command = detected(repo, files)
    assert command.runner == runner and words in f"{command.setup} {command.run}"
    steps = yaml.safe_load(prove_workflow("acme/truegreen@v1", command))["jobs"]["prove"]["steps"]
    assert shlex.split(steps[-2]["run"].replace("\\\n", ""))[-4:] == ["--run", command.run, "--junit", command.junit]


@pytest.mark.parametrize("files", [{"README.md": ""}, {"package.json": "[1"}, {"package.json": "[]"}, package("tap")])
def test_an_unknown_runner_gets_no_job(repo, files, capsys):
    assert detected(repo, files) is None
    assert main(["init", "--repo", str(repo.path), "--prove", "acme/truegreen@v1"]) == 2
    assert "No known test runner" in capsys.readouterr().err and not (repo.path / ".github").exists()


def test_the_job_has_no_secrets_and_the_app_waits_for_it(repo, capsys):
    repo.write(PYTHON)
    assert main(["init", "--repo", str(repo.path), "--prove", "your-org/truegreen@v0.1.0"]) == 0
    assert "truegreen prove --setup" in capsys.readouterr().out
    text = (repo.path / WORKFLOW).read_text()
    assert yaml.safe_load(text)["permissions"] == {"contents": "read"} and "secrets." not in text
    config = parse_config((repo.path / ".github/truegreen.yml").read_bytes(), CATALOGUE)
    assert config.result_workflows == ("truegreen-prove.yml",)
    assert text in (Path(__file__).parents[4] / "docs/prove.md").read_text("utf-8")
    if shutil.which("actionlint"):
        subprocess.run(["actionlint", WORKFLOW], cwd=repo.path, check=True)
