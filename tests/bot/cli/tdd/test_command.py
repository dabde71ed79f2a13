import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from tests.repo import Repo, truegreen

TASK = "TASK-0001-0002-003"
PLAN = """
## TDD Cycles
#### Cycle 1: an empty basket
- TPP Level: 1 (degenerate)
#### Cycle 2: one price
- TPP Level: 4 (scalar)
#### Cycle 3: many prices
- TPP Level: 7 (collection)
"""
CYCLES = [("[]", 0, "0"), ("[4]", 4, "prices[0] if prices else 0"), ("[4, 5]", 9, "sum(p for p in prices)")]
PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {shlex.quote(sys.executable)} -m pytest -q"
QUICK = "test $(grep -c assert test_basket.py) = $(cat done)"  # fails at each RED, and starts no interpreter


def build(path, cycles):
    repo = Repo(path)
    repo.commit(
        {"plans/task-plan-0001-0002-003.md": PLAN, "plans/task-plan-0001-0002-004.md": "# Later\n", "done": "0"}
    )
    repo.git("checkout", "--quiet", "-b", "basket")
    tests = "from basket import total\n"
    for number, (prices, expected, code) in enumerate(cycles, 1):
        tests += f"\n\ndef test_{number}():\n    assert total({prices}) == {expected}\n"
        repo.commit({"test_basket.py": tests}, f"test({TASK}): cycle {number} [TDD:RED]")
        files = {"basket.py": f"def total(prices):\n    return {code}\n", "done": str(number)}
        repo.commit(files, f"feat({TASK}): cycle {number} [TDD:GREEN]")
    return repo


@pytest.fixture(scope="module")
def basket(tmp_path_factory):
    repo = build(tmp_path_factory.mktemp("tdd") / "repo", CYCLES)
    repo.commit({"basket.py": "def total(prices):\n    return sum(prices)\n"}, f"refactor({TASK}): tidy [TDD:REFACTOR]")
    repo.write({"basket.py": "work in progress", "notes.txt": "untracked"})
    return repo


def everything(repo):
    return {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}


def tdd(repo, *arguments):
    return truegreen("tdd", "--repo", repo.path, *arguments)


def rules(done):
    return [f"{finding['severity']} {finding['rule']}" for finding in json.loads(done.stdout)["findings"]]


def test_it_proves_three_cycles_with_pytest_and_leaves_the_repository_alone(basket):
    before = everything(basket)
    done = tdd(basket, TASK, "--run", PYTEST, "--orchestrated")
    first, second, third = (basket.git("rev-parse", ref)[:7] for ref in ("HEAD~5", "HEAD~3", "HEAD"))
    assert done.stdout.splitlines() == [
        f"Cycle 1/3: RED FAIL_EXPECTED GREEN PASS REFACTOR skipped → {first}",
        f"Cycle 2/3: RED FAIL_EXPECTED GREEN PASS REFACTOR skipped → {second}",
        f"Cycle 3/3: RED FAIL_EXPECTED GREEN PASS REFACTOR PASS → {third}",
    ]
    assert (done.returncode, done.stderr) == (0, "")
    assert everything(basket) == before


def test_it_catches_a_red_that_passes(tmp_path):
    repo = build(tmp_path / "repo", [("[]", 0, "sum(prices)"), ("[4]", 4, "sum(prices, 0)")])
    done = tdd(repo, TASK, "--run", PYTEST, "--format", "json")
    assert (done.returncode, rules(done)) == (1, ["error tdd.red-passed"])
    assert "cycle 2 [TDD:RED]" in done.stdout
    assert "Cycle 3 of the plan has no commit yet" in done.stdout


def test_a_green_that_fails_shows_the_end_of_the_output(basket):
    done = tdd(basket, "--run", "echo no database; exit 1", "--from-cycle", "3")
    assert done.returncode == 1
    assert "error tdd.green-failed  in 2 places" in done.stdout and done.stdout.count("no database") == 2


@pytest.mark.parametrize(
    ("report", "options", "expected"),
    [
        ("LF:20 LH:19 BRF:10 BRH:9", [], []),
        ("LF:20 LH:18 BRF:10 BRH:9", [], ["error tdd.coverage"]),
        ("LF:20 LH:20 BRF:10 BRH:8", [], ["error tdd.coverage"]),
        ("LF:20 LH:18", ["--warn-only-coverage"], ["warning tdd.coverage"]),
        ("nonsense", [], ["error tdd.coverage"]),
    ],
)
def test_coverage_after_each_green(basket, report, options, expected):
    command = f"printf '%s\\n' {report} > lcov.info; {QUICK}"
    done = tdd(
        basket, TASK, "--run", command, "--coverage", "lcov.info", "--from-cycle", "3", "--format", "json", *options
    )
    assert (rules(done), done.returncode) == (expected, "error tdd.coverage" in expected)


def test_a_report_that_the_command_did_not_write_does_not_count(basket, tmp_path):
    (tmp_path / "old.info").write_text("LF:1\nLH:1\n")
    done = tdd(basket, "--run", QUICK, "--coverage", tmp_path / "old.info", "--from-cycle", "3")
    assert (done.returncode, "did not write" in done.stdout) == (1, True)


def test_the_report_gives_the_commits_and_the_final_coverage(basket):
    done = tdd(basket, "--run", f"printf 'LF:40\\nLH:39\\n' > c.info; {QUICK}", "--coverage", "c.info")
    assert done.returncode == 0
    assert all(sha[:7] in done.stdout for sha in basket.git("rev-list", "main..").split())
    assert "97.5%" in done.stdout
    assert "counts no branches" in done.stdout


def test_a_dry_run_lists_the_levels_and_runs_nothing(basket, tmp_path):
    done = tdd(basket, TASK.lower(), "--dry-run", "--run", f"touch {tmp_path}/ran")
    assert done.returncode == 0
    assert all(word in done.stdout for word in ("an empty basket", "degenerate", "scalar", "collection"))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["TASK-1", "--run", "true"], "malformed task id"),
        (["TASK-0009-0009-009", "--run", "true"], "task-plan-0009-0009-009.md"),
        (["TASK-0001-0002-004", "--run", "true"], "has no cycles"),
        ([TASK, "--run", "true", "--from-cycle", "4"], "out of range"),
        ([TASK, "--run", "true", "--from-cycle", "0"], "out of range"),
        ([TASK], "no command"),
        (["--run", "true", "--base", "HEAD"], "no tagged commit"),
        (["--run", "./no-such-runner"], "could not start"),
        (["--run", "sleep 60", "--timeout", "0.1"], "still running"),
    ],
)
def test_each_mistake_has_its_own_message(basket, arguments, message):
    done = tdd(basket, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_ctrl_c_ends_the_command_and_leaves_nothing_behind(basket, tmp_path):
    before, scratch, pid = everything(basket), tmp_path / "scratch", tmp_path / "pid"
    scratch.mkdir()
    command = f"echo $$ > {pid}.new; mv {pid}.new {pid}; exec sleep 60"
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "bot", "tdd", "--repo", basket.path, "--run", command],
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    )
    while not pid.exists() and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert process.wait(30) == 130
    with pytest.raises(ProcessLookupError):
        os.kill(int(pid.read_text()), 0)
    assert (list(scratch.iterdir()), everything(basket)) == ([], before)
