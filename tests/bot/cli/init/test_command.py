import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from bot.cli.init.files import workflow
from checks.core.config.model import CONFIG_PATH, Config
from checks.core.config.parse import parse_config
from checks.engine import CATALOGUE
from tests.repo import found, gate, truegreen

WORKFLOW = ".github/workflows/truegreen.yml"
TEMPLATE = ".github/pull_request_template.md"
EVERYTHING = ("init", "--workflow", "acme/truegreen@v0.1.0", "--template")


def written(repo):
    return parse_config((repo.path / CONFIG_PATH).read_bytes(), CATALOGUE)


def test_an_empty_repository_gets_the_defaults_and_nothing_else(repo):
    assert truegreen("init", cwd=repo.path).returncode == 0
    assert written(repo) == Config()
    assert repo.git("status", "--porcelain", "--untracked-files") == f"?? {CONFIG_PATH}"


def test_it_finds_the_plans_and_leaves_shared_code_to_its_callers(repo):
    shared = ["e2e/pages/cart.ts", "tests/fixtures/users.json", "tests/conftest.py"]
    plans = ["docs/plans/a.md", ".claude/specs/001_a/plans/a.md", "work/a/plans/a.md", "work/b/plans/b.md"]
    repo.write(dict.fromkeys([*shared, *plans, "src/plans/price.py", "vendor/lib/plans/a.md"], ""))
    done = truegreen("init", cwd=repo.path / "src")
    config = written(repo)
    assert config.protected.lines == ()
    assert config.plans.lines == (".claude/specs/*/plans/", "docs/plans/", "/work/*/plans/")
    assert "plans: docs/plans/" in done.stdout and f"--config ../{CONFIG_PATH}" in done.stdout


def test_it_overwrites_nothing(repo):
    mine = {CONFIG_PATH: "mine", WORKFLOW: "mine", "docs/PULL_REQUEST_TEMPLATE.md": "mine"}
    repo.commit(mine)
    done = truegreen(*EVERYTHING, cwd=repo.path)
    assert (done.returncode, done.stdout.count("alone: it exists")) == (0, 3)
    assert repo.git("status", "--porcelain") == ""


def test_it_does_not_write_through_a_link(repo, tmp_path):
    (tmp_path / "outside").mkdir()
    (repo.path / ".github").symlink_to(tmp_path / "outside")
    done = truegreen("init", cwd=repo.path)
    assert done.returncode == 2 and "link out of the repository" in done.stderr
    assert not os.listdir(tmp_path / "outside")


@pytest.mark.parametrize("action", ["truegreen", "acme/truegreen", "a/b@v1\n      - run: x"])
def test_a_bad_reference_writes_nothing(repo, action):
    done = truegreen("init", "--workflow", action, cwd=repo.path)
    assert done.returncode == 2 and "your-org/truegreen@v0.1.0" in done.stderr
    assert not (repo.path / ".github").exists()


def test_the_pull_request_that_adds_its_files_passes(repo):
    repo.commit({"tests/conftest.py": "", "docs/plans/a.md": "# A\n"})
    truegreen(*EVERYTHING, cwd=repo.path)
    done = truegreen("check", cwd=repo.path)
    assert done.returncode == 0 and "no findings" in done.stdout

    (job,) = yaml.safe_load((repo.path / WORKFLOW).read_text())["jobs"].values()
    assert job["steps"][-1] == {"uses": "acme/truegreen@v0.1.0"}
    unfilled = gate({}, {"a": ""}, body=(repo.path / TEMPLATE).read_text("utf-8"))
    assert set(found(unfilled)) == {"error report.invalid-field"}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_passes_the_workflow(repo):
    truegreen(*EVERYTHING, cwd=repo.path)
    done = subprocess.run(["actionlint", WORKFLOW], cwd=repo.path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_manual_shows_the_workflow_that_is_written():
    assert workflow("your-org/truegreen@v0.1.0") in (Path(__file__).parents[4] / "docs/action.md").read_text("utf-8")
