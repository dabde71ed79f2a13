"""The pre-commit hook, and the stop hook that docs/agents.md gives."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.bot.cli.test_check import SCRIPT, SKIPPED, SOUND, TEST

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def installed(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{SCRIPT.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))


def pre_commit(*words, cwd):
    return subprocess.run([sys.executable, "-P", "-m", "pre_commit", *words], cwd=cwd, check=True, capture_output=True)


@pytest.fixture
def hooked(repo):
    """The hook runs as published, but from this environment: installing a second one needs a package index."""
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
    repo.write({".pre-commit-config.yaml": yaml.safe_dump(config)})


@pytest.mark.parametrize("branch", ["topic", "main"])
@pytest.mark.parametrize("options", [["--all-files"], ["--from-ref", "start", "--to-ref", "HEAD"]])
def test_a_committed_skip_fails_the_hook_as_ci_runs_it(repo, hooked, branch, options):
    repo.git("tag", "start", repo.commit({TEST: SOUND}))
    repo.git("switch", "--force-create", branch)
    repo.commit({"notes.txt": "a"})
    pre_commit("run", *options, cwd=repo.path)
    repo.commit({TEST: SKIPPED})
    with pytest.raises(subprocess.CalledProcessError) as failure:
        pre_commit("run", *options, cwd=repo.path)
    assert b"masking.skip-added" in failure.value.stdout


def test_the_hook_under_real_pre_commit(repo, hooked):
    pre_commit("validate-manifest", ".pre-commit-hooks.yaml", cwd=ROOT)
    pre_commit("install", cwd=repo.path)
    repo.commit({TEST: SOUND, "cart.py": "def total():\n    return 42\n"}, "The very first commit")

    repo.write({TEST: SKIPPED})
    with pytest.raises(AssertionError, match=r"masking\.skip-added"):
        repo.git("commit", "--all", "--message", "Git gives the hook another index for this")
    repo.git("commit", "--allow-empty", "--message", "What is not staged does not count")

    repo.git("rm", "--force", TEST)
    with pytest.raises(AssertionError, match=r"masking\.test-removed"):
        repo.git("commit", "--message", "Only a deletion")


def stop(repo, again="false"):
    script = re.search(r"```sh\n(#!/bin/sh.*?)```", (ROOT / "docs/agents.md").read_text(), re.DOTALL)[1]
    event = f'{{"hook_event_name":"Stop","stop_hook_active":{again}}}'
    return subprocess.run(["sh", "-c", script], cwd=repo.path, input=event, capture_output=True, text=True)


def test_the_stop_hook_is_strict_and_judges_a_stacked_branch_against_its_own_base(repo):
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit({TEST: SOUND}))
    repo.git("checkout", "-b", "below")
    repo.git("update-ref", "refs/remotes/origin/below", repo.commit({TEST: SKIPPED}))
    repo.git("checkout", "-b", "above")
    repo.commit({"notes.txt": "Only this is its own."})
    assert stop(repo).returncode == 0
    pushed = repo.commit({"tests/test_tax.py": "def test_tax():\n    tax()\n"})
    repo.git("update-ref", "refs/remotes/origin/above", pushed)
    sent_back = stop(repo)
    assert sent_back.returncode == 2 and "warning masking.no-assertion" in sent_back.stderr
    assert "Under --strict" in sent_back.stderr and "skip-added" not in sent_back.stderr


def test_the_stop_hook_sends_an_agent_back_once(repo):
    repo.commit({TEST: SOUND})
    assert stop(repo).returncode == 0
    repo.write({TEST: SKIPPED})
    first = stop(repo)
    assert first.returncode == 2 and "masking.skip-added" in first.stderr and "waive" not in first.stderr
    assert stop(repo, "true").returncode == 0
