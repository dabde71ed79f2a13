"""`truegreen check`, run as a user runs it."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

from checks.core.config.model import CONFIG_PATH
from tests.repo import Repo, truegreen

TEST = "tests/test_cart.py"
SOUND = "import pytest\n\nfrom cart import total\n\n\ndef test_total():\n    assert total() == 42\n"
SKIPPED = SOUND.replace("def test", "@pytest.mark.skip\ndef test")
SKIP_ADDED = (1, ["masking.skip-added"])
CLEAN = (0, [])
SCRIPT = Path(sys.executable).with_name("truegreen")


@pytest.fixture
def shop(repo):
    repo.commit({TEST: SOUND, "cart.py": "def total():\n    return 42\n"})
    repo.git("switch", "--create", "topic")
    return repo


def check(folder, *options, **keywords):
    done = truegreen("check", "--format", "json", *options, cwd=folder, **keywords)
    assert done.stderr == ""
    return done.returncode, [finding["rule"] for finding in json.loads(done.stdout)["findings"]]


def test_the_work_tree_the_index_and_a_commit(shop):
    def verdicts():
        return [check(shop.path, *head) for head in ([], ["--staged"], ["--head", "topic"])]

    shop.write({TEST: SKIPPED})
    assert verdicts() == [SKIP_ADDED, CLEAN, CLEAN]
    shop.git("add", "--all")
    shop.write({TEST: SOUND})
    assert verdicts() == [CLEAN, SKIP_ADDED, CLEAN]
    shop.git("commit", "--message", "Skip")
    assert verdicts() == [CLEAN, SKIP_ADDED, SKIP_ADDED]


def test_from_a_subfolder_from_elsewhere_and_in_a_bare_repository(shop, tmp_path):
    shop.commit({TEST: SKIPPED, "docs/deep/a.md": ""})
    assert check(shop.path / "docs/deep") == SKIP_ADDED
    assert check(tmp_path, "--repo", shop.path / "docs", "--staged") == SKIP_ADDED
    shop.git("clone", "--bare", ".", str(tmp_path / "bare.git"))
    assert check(tmp_path / "bare.git", "--head", "topic") == SKIP_ADDED
    assert "Name a commit with --head" in truegreen("check", cwd=tmp_path / "bare.git").stderr


def test_before_the_first_commit(repo):
    assert check(repo.path) == CLEAN
    repo.write({TEST: SKIPPED})
    assert check(repo.path) == SKIP_ADDED
    repo.git("add", "--all")
    assert check(repo.path, "--staged", "--base", "HEAD") == SKIP_ADDED


@pytest.mark.parametrize("base", ["main", "HEAD"])
def test_a_merge_in_progress_answers_only_for_itself(shop, base):
    shop.commit({"a": ""})
    shop.git("switch", "main")
    shop.commit({TEST: SKIPPED})
    shop.git("switch", "topic")
    shop.git("merge", "--no-commit", "main")
    assert check(shop.path, "--staged", "--base", base) == CLEAN
    shop.write({"tests/test_new.py": SKIPPED.replace("test_total", "test_new").replace("42", "7")})
    assert check(shop.path, "--base", base) == SKIP_ADDED


def test_the_description_from_a_file_or_standard_input(shop, tmp_path):
    shop.commit({"a": ""})
    report = "## Run Report — cart\r\n- **Duration:** 3s\r\n"
    (tmp_path / "body.md").write_text(report, "utf-16")
    from_file = check(shop.path, "--body", tmp_path / "body.md")
    assert "report.missing-field" in from_file[1]
    assert check(shop.path, "--body", "-", stdin=report) == from_file


def test_another_configuration(shop):
    shop.write({TEST: SKIPPED})
    assert check(shop.path, "--config", "-", stdin="rules: {masking.skip-added: off}") == CLEAN
    assert check(shop.path, "--config", "-", stdin="mode: observe") == (0, ["masking.skip-added"])


def test_the_repositorys_own_modules_are_never_imported(shop):
    trap = "open('ran', 'w')\n"
    shop.commit(dict.fromkeys(("bot/__init__.py", "checks/__init__.py", "signal.py", "yaml.py", "json.py"), trap))
    shop.write({TEST: SKIPPED})
    for command in (["check"], ["replay"]):
        done = subprocess.run([SCRIPT, *command], cwd=shop.path, capture_output=True, text=True)
        assert done.returncode in (0, 1) and done.stderr == ""
    assert not (shop.path / "ran").exists()


def test_odd_files_neither_crash_it_nor_hide_a_finding(shop):
    odd = 'tests/a b/-é"\x1b[2J\n/test_odd.py'
    shop.git("switch", "main")
    shop.write({"cart.py": "def total():\n    return 42\n\n\ndef other():\n    return 42\n"})
    shop.commit({odd: SOUND.replace("total", "other"), "tests/test_binary.py": b"\0\xff\x01"})
    (shop.path / "tests/test_link.py").symlink_to("missing")
    Repo(shop.path / "tests/module").commit({"a": ""})
    shop.write({odd: SKIPPED.replace("total", "other").replace("\n", "\r\n").encode("utf-16")})
    shop.write({".gitattributes": "* -diff\n", "tests/test_binary.py": b"\0\xfe", os.fsdecode(b"tests/\xff.py"): ""})
    done = truegreen("check", cwd=shop.path, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (1, "")
    assert 'masking.skip-added  tests/a b/-\\xe9"\\x1b[2J\\n/test_odd.py:' in done.stdout


@pytest.mark.parametrize(
    ("form", "start"), [("markdown", "## CHANGES_REQUESTED"), ("github", "::error file="), ("sarif", '{\n  "$schema"')]
)
def test_formats(shop, form, start):
    shop.write({TEST: SKIPPED})
    done = truegreen("check", "--format", form, cwd=shop.path)
    assert done.returncode == 1 and done.stdout.startswith(start) and "masking.skip-added" in done.stdout


@pytest.mark.parametrize(("variables", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False), ({"TERM": "dumb"}, False)])
def test_colour_on_a_terminal(shop, variables, coloured):
    ours, theirs = pty.openpty()
    subprocess.run([SCRIPT, "check"], cwd=shop.path, stdout=theirs, env=os.environ | {"TERM": "xterm"} | variables)
    output = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"APPROVED" in output and (b"\x1b[" in output) is coloured


def refusal(folder, *options, **keywords):
    done = truegreen("check", *options, cwd=folder, **keywords)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("truegreen: ") and done.stderr.count("\n") == 1
    return done.stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--base", "nope"], "no commit named 'nope'. Check the spelling, or fetch it"),
        (["--head=--output=x"], "no commit named '--output=x'"),
        (["--base", "main..topic"], "Give a range's ends apart"),
        (["--head", ""], "no commit named ''"),
        (["--repo", "nope"], "nope is not a folder"),
        (["--repo", ".."], "is not a git repository. Run in one"),
        (["--body", "nope"], "nope cannot be read: No such file or directory. Give --body"),
        (["--body", "tests"], "Is a directory"),
        (["--config", "cart.py"], "cart.py is not a valid configuration: line 1"),
        (["--body", "-", "--config", "-"], "cannot both read standard input"),
    ],
)
def test_bad_options(shop, options, said):
    assert said in refusal(shop.path, *options, env=os.environ | {"GIT_CEILING_DIRECTORIES": str(shop.path.parents[1])})


def test_a_branch_that_only_the_remote_has(shop):
    shop.git("update-ref", "refs/remotes/origin/release", "HEAD")
    assert "no commit named 'release'. Did you mean origin/release?" in refusal(shop.path, "--base", "release")


def test_a_bad_configuration_on_the_base(repo):
    repo.commit({CONFIG_PATH: "rules:\n  masking.skip-add: off\n"})
    assert "line 2: unknown rule 'masking.skip-add'. Did you mean 'masking.skip-added'?" in refusal(repo.path)


def test_a_shallow_clone_serves_when_the_base_is_the_heads_parent(shop, tmp_path):
    shop.commit({TEST: SKIPPED})
    shop.git("clone", "--depth=1", "--no-single-branch", shop.path.as_uri(), str(tmp_path / "shallow"))
    assert truegreen("check", "--base", "origin/main", cwd=tmp_path / "shallow").returncode == 1


def test_a_shallow_clone_with_no_merge_base(shop, tmp_path):
    shop.commit({"a": ""})
    shop.commit({"b": ""})
    shop.git("clone", "--depth=1", "--no-single-branch", shop.path.as_uri(), str(tmp_path / "shallow"))
    assert "git fetch --unshallow" in refusal(tmp_path / "shallow", "--base", "origin/main")


def test_conflicts_in_the_index(shop):
    shop.commit({"cart.py": "ours"})
    shop.git("switch", "main")
    shop.commit({"cart.py": "theirs"})
    with pytest.raises(AssertionError):
        shop.git("merge", "topic")
    assert "unresolved conflicts" in refusal(shop.path, "--staged")


def test_without_git(shop):
    assert "git is not on PATH" in refusal(shop.path, env=os.environ | {"PATH": str(shop.path)})


def test_comparing_nothing_is_said(shop):
    done = truegreen("check", cwd=shop.path)
    assert done.returncode == 0 and "differs from the base" in done.stderr
