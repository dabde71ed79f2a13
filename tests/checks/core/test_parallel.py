"""Forking needs a process with one thread, which pytest's is not, so these run in one of their own."""

import json
import subprocess
import sys

import pytest

from checks.core.child import cores
from tests.repo import truegreen

pytestmark = pytest.mark.skipif(cores() < 2, reason="one core has nothing to share")


def run(code):
    start = "import os\nfrom checks.core.parallel import on_all_cores\n"
    return subprocess.run([sys.executable, "-c", start + code], capture_output=True, text=True, timeout=60)


def test_every_item_is_done_once_and_in_order_by_other_processes():
    code = "done = list(on_all_cores(lambda n: (os.getpid(), n, sum(range(n % 7 * 9999))), range(100)))\n"
    code += "print(os.getpid() in {pid for pid, _, _ in done}, [n for _, n, _ in done] == list(range(100)))"
    assert run(code).stdout == "False True\n"


@pytest.mark.parametrize(("job", "said"), [("1 / 0", "ZeroDivisionError"), ("os._exit(0)", "CannotRun: A process")])
def test_an_item_that_fails_is_never_taken_for_an_empty_one(job, said):
    assert said in run(f"list(on_all_cores(lambda n: n == 50 and {job}, range(100)))").stderr


def test_a_large_change_is_judged_as_a_whole(repo):
    test = "def test_{0}():\n    assert f({0}) == {0}\n"
    base = repo.commit({f"tests/test_{n:03}.py": test.format(n) for n in range(100)})
    files = {f"tests/test_{n:03}.py": "# tidied\n" + test.format(n) for n in range(100)}
    files["tests/test_000.py"] = None  # moved into another share's file
    files["tests/test_099.py"] += test.format(0)
    files["tests/test_070.py"] = "def test_70():\n    assert f(70)\n"
    repo.commit(files)
    done = truegreen("check", "--repo", repo.path, "--base", base, "--head", "HEAD", "--format", "json")
    said = [(finding["rule"], finding["path"]) for finding in json.loads(done.stdout)["findings"]]
    assert said == [("masking.assertion-weakened", "tests/test_070.py")]
