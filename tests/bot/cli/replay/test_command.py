import json
import os
import pty
import subprocess
import termios

import pytest

from checks.core.config.model import CONFIG_PATH
from tests.bot.cli.test_check import SCRIPT, SKIPPED, SOUND, TEST
from tests.repo import Repo, truegreen


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("replay") / "repo")
    repo.commit({TEST: SOUND}, "Start")
    repo.git("switch", "--create", "topic")
    repo.commit({TEST: SKIPPED}, "On the branch")
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "--message", "Merge @topic \x1b[2J", "topic")
    repo.commit({CONFIG_PATH: "mdoe: observe"}, "Break")
    repo.commit({"a": ""}, "Meanwhile")
    repo.commit({CONFIG_PATH: None}, "Repair")
    return repo


def replayed(folder, *options):
    done = truegreen("replay", "--format", "json", *options, cwd=folder)
    return done.returncode, json.loads(done.stdout)


def test_each_first_parent_commit_newest_first_and_one_failure_stops_nothing(history):
    status, result = replayed(history.path)
    rows = [(c["subject"][:5], c["conclusion"], [f["rule"] for f in c["findings"]]) for c in result["commits"]]
    assert rows == [
        ("Repai", "success", []),
        ("Meanw", None, []),
        ("Break", "failure", ["config.invalid"]),
        ("Merge", "failure", ["masking.skip-added"]),
        ("Start", "success", []),
    ]
    assert "unknown key 'mdoe'" in result["commits"][1]["error"]
    by_rule = {"config.invalid": 1, "masking.skip-added": 1}
    counts = {"commits": 5, "blocked": 2, "blocked_unless_described": 0, "needed_report": 0, "not_checked": 1}
    assert (status, result["summary"]) == (1, counts | {"blocked_by_rule": by_rule})


def test_what_a_description_would_have_had_to_clear_is_shown_apart(repo):
    test = "from pages.cart import total\n\n\ndef test_total():\n    assert total() == 4\n"
    config = "preset: pipeline\nadditive: {paths: [pages/]}\n"
    repo.commit({CONFIG_PATH: config, "pages/cart.py": "def total():\n    return read('sum')\n", TEST: test})
    repo.commit({TEST: test + "    assert total() < 5\n"}, "Check more")
    repo.commit({"pages/cart.py": "def total():\n    return read('total')\n"}, "Follow the page")
    status, result = replayed(repo.path, "-n", "2")
    rows = [([f["rule"] for f in c["description_must_clear"]], c["needed_report"]) for c in result["commits"]]
    assert (status, rows) == (0, [(["additive.line-removed"], False), ([], True)])
    text = " ".join(truegreen("replay", "-n", "2", cwd=repo.path).stdout.split())
    assert text.startswith("blocked unless described") and "No re-run is given for tests/test_cart.py" in text
    assert text.endswith("1 more had errors that a description would have had to clear. 1 needed a Run Report.")


def test_it_says_what_check_says(history):
    _, result = replayed(history.path, "-n", "1", "--head", "HEAD~3")
    checked = truegreen("check", "--base", "HEAD~4", "--head", "HEAD~3", "--format", "json", cwd=history.path)
    assert [commit["findings"] for commit in result["commits"]] == [json.loads(checked.stdout)["findings"]]


def test_a_configuration_to_try_and_observe_mode_still_counts(history, tmp_path):
    (tmp_path / "try.yml").write_text("mode: observe\nrules: {config: off}")
    _, result = replayed(history.path, "--config", tmp_path / "try.yml")
    assert (result["summary"]["blocked_by_rule"], result["summary"]["not_checked"]) == ({"masking.skip-added": 1}, 0)


def test_text_and_the_bar_on_a_terminal(history):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    environment = os.environ | {"TERM": "xterm"}
    done = subprocess.run([SCRIPT, "replay"], cwd=history.path, env=environment, stdout=subprocess.PIPE, stderr=theirs)
    os.close(theirs)
    bar = b""
    while not bar.endswith(b" \r"):  # it is wiped at the end
        bar += os.read(ours, 4096)
    os.close(ours)
    assert b" 0/5 " in bar
    assert b"Merge @topic \\x1b[2J\n  masking.skip-added  tests/test_cart.py:" in done.stdout
    assert done.stdout.endswith(b"2 of 4 commits would have been blocked (50.0%). 1 more could not be checked.\n")


@pytest.mark.parametrize(("form", "said"), [("markdown", "`@topic`"), ("github", ": In "), ("sarif", '"In ')])
def test_other_formats(history, form, said):
    output = truegreen("replay", "--format", form, cwd=history.path).stdout
    assert said in output and "masking.skip-added" in output


def test_the_edge_of_a_shallow_clone_is_not_taken_for_a_first_commit(history, tmp_path):
    history.git("clone", "--depth=1", history.path.as_uri(), str(tmp_path / "shallow"))
    status, result = replayed(tmp_path / "shallow")
    assert status == 2 and "git fetch --unshallow" in result["commits"][0]["error"]


@pytest.mark.parametrize(("options", "said"), [([], "no commits to replay"), (["-n", "0"], "above zero")])
def test_refusals(repo, options, said):
    done = truegreen("replay", *options, cwd=repo.path)
    assert done.returncode == 2 and said in done.stderr
