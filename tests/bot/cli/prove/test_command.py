"""`truegreen prove` with real git, a real shell and real pytest."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from bot.cli import main
from bot.cli.prove import other_code
from checks.proof.artifact import read_artifact

PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {shlex.quote(sys.executable)} -m pytest -q --junitxml=r.xml {{files}}"
OWN_CODE = f"PYTHONPATH=src {PYTEST}"
PASSES = """echo '<testsuite><testcase classname="tests.test_fares" name="test_child"/></testsuite>' > r.xml"""
FARES, TESTS = "src/fares.py", "tests/test_fares.py"
CODE = "def fare(age):\n    return 0 if age < 6 else 250\n"
TEST = "from fares import fare\n\n\ndef test_child():\n    assert fare(5) == 0\n"


@pytest.fixture
def hiding(repo):
    """A bug that is not committed yet, and a test whose input moves away from it."""
    repo.commit({FARES: CODE, TESTS: TEST, "r.xml": "<testsuite><testcase name='stale'/></testsuite>"})
    repo.write({FARES: CODE.replace("< 6", "< 5"), TESTS: TEST.replace("(5)", "(4)")})
    return repo


@pytest.fixture
def prove(hiding, capsys):
    def run(command, *options):
        status = main(["prove", "--repo", str(hiding.path), "--run", command, "--junit", "r.xml", *options])
        return status, *capsys.readouterr()

    return run


def everything(repo):
    return {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}


def test_it_blocks_a_hidden_bug_in_work_in_progress_and_leaves_the_checkout_alone(hiding, prove, tmp_path):
    before = everything(hiding)
    status, out, _ = prove(OWN_CODE, "--artifact", str(tmp_path / "proof.json"))
    assert status == 1 and "proof.regression-hidden" in out and "assert 250 == 0" in out
    assert [each.rule for each in read_artifact((tmp_path / "proof.json").read_bytes()).proof.findings] == [
        "proof.regression-hidden"
    ]
    assert everything(hiding) == before


def test_each_run_has_one_side_s_code_and_the_other_s_tests_and_settings(hiding, prove, tmp_path):
    settings = '[project]\nversion = "%s"\n[tool.pytest.ini_options]\naddopts = "%s"\n'
    hiding.git("stash")
    hiding.commit({"pyproject.toml": settings % ("old", "-ra"), "tests/gone.txt": ""})
    hiding.git("stash", "pop")
    new = {"tests/test_new.py": "def test_new():\n    assert new()\n", "tests/gone.txt": None}
    hiding.write({"pyproject.toml": settings % ("new", "-x"), **new})
    listing = f"echo $(ls tests) $(grep -ho '< .\\|(.)\\|\".*\"' {FARES} {TESTS} pyproject.toml) >> {tmp_path}/log"
    assert prove(f"{listing}; {PASSES}")[0] == 0
    assert (tmp_path / "log").read_text().splitlines() == [
        'gone.txt test_fares.py < 5 (5) "new" "-ra"',
        'test_fares.py test_new.py < 6 (4) "old" "-x"',
    ]


def test_the_results_and_the_artifact_may_lie_in_new_folders(prove, tmp_path):
    command, artifact = f"cat {FARES}; {PASSES}; mkdir -p a/b; mv r.xml a/b", tmp_path / "out" / "proof.json"
    status, _, error = prove(command, "--junit", "a", "--artifact", str(artifact))
    assert status == 0 and not read_artifact(artifact.read_bytes()).error, error


def test_nothing_runs_where_no_test_changed(hiding, prove):
    hiding.write({TESTS: TEST})
    status, out, _ = prove("exit 127", "--format", "json")
    assert (status, json.loads(out)["findings"]) == (0, [])


@pytest.mark.parametrize(
    ("command", "options", "words"),
    [
        ("echo $((6*7)); no-such-runner", [], "--run could not start"),
        ("echo $((6*7)); yes '    at load (a.js:1)' | head -50", [], "wrote no file that matches r.xml"),
        ("echo $((6*7)); echo '<testsuite>' > r.xml", [], "not whole XML"),
        ("echo $((6*7)); echo '<testsuite/>' > r.xml", [], "had no test that passed"),
        ("echo $((6*7)); sleep 60", ["--timeout", "2"], "still running after 2 s"),
        (PASSES, ["--setup", "echo $((6*7)); false"], "--setup failed"),
    ],
)
def test_a_run_of_no_use_gives_no_verdict_and_its_last_output(prove, tmp_path, command, options, words):
    status, out, error = prove(command, *options, "--artifact", str(tmp_path / "proof.json"))
    assert (status, out) == (2, "") and words in error and "| 42" in error
    assert words in read_artifact((tmp_path / "proof.json").read_bytes()).error


def test_it_notices_that_python_imports_the_user_s_checkout(hiding, prove, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(hiding.path / "src"))
    hiding.write({FARES: CODE + "\n"})
    status, _, error = prove(f"PYTHONDONTWRITEBYTECODE=1 {PYTEST}")
    assert status == 2 and "PYTHONPATH leads Python to" in error and "PYTHONPATH=src" in error


def test_it_names_an_editable_install(hiding, prove, tmp_path):
    packages = tmp_path / "venv/lib/python3.11/site-packages"
    packages.mkdir(parents=True)
    (packages / "_fares.pth").write_text(f"{hiding.path}/src\n")
    (tmp_path / "venv/bin").mkdir()
    (tmp_path / "venv/bin/python").symlink_to("/bin/true")
    status, _, error = prove(f"{tmp_path}/venv/bin/python; {PASSES}")
    assert status == 2 and "_fares.pth leads Python to" in error


def test_it_names_a_workspace_link(hiding, prove):
    hiding.write({".gitignore": "node_modules\n", "node_modules/left-pad/index.js": ""})
    (hiding.path / "node_modules/fares").symlink_to("../src")
    status, _, error = prove(f"cat {FARES}; {PASSES}", "--setup", 'ln -s "$TRUEGREEN_REPO/node_modules" .')
    assert status == 2 and "node_modules/fares is a link" in error


@pytest.mark.parametrize("has_access_times", [True, False])
def test_tests_that_use_no_code_of_the_work_tree_prove_nothing(prove, monkeypatch, has_access_times):
    if not has_access_times:
        monkeypatch.setattr(other_code, "forget_reads", lambda tree, paths: False)
    status, _, error = prove(PASSES)
    assert status == 2 and "another copy" in error
    assert prove(f"grep -q 'def fare' {FARES} && {PASSES}")[0] == 0


def test_ctrl_c_ends_the_command_and_leaves_nothing_behind(hiding, tmp_path):
    before, scratch, mark = everything(hiding), tmp_path / "scratch", tmp_path / "pid"
    scratch.mkdir()
    command = [sys.executable, "-P", "-m", "bot", "prove", "--junit", "r.xml"]
    command += ["--run", f"echo $$ > {mark}.new; mv {mark}.new {mark}; exec sleep 60"]
    options = {"env": os.environ | {"TMPDIR": str(scratch)}, "stderr": subprocess.DEVNULL}
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731 - a background job inherits it ignored
    with subprocess.Popen(command, cwd=hiding.path, preexec_fn=restore, **options) as process:
        while not mark.exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert (process.returncode, list(scratch.iterdir()), everything(hiding)) == (130, [], before)
    with pytest.raises(ProcessLookupError):
        os.kill(int(mark.read_text()), 0)
