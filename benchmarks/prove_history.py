"""What `truegreen prove` says of a repository's real commits, and how many runs each costs.

    python benchmarks/prove_history.py REPO --run "python -m pytest --junitxml=r.xml {files}" --junit r.xml

It takes the latest first-parent commits that change a test file, and runs their code. It exits 1 if more than one in
twenty is blocked or gets no verdict, or if the median commit takes more than two runs.
"""

import argparse
import json
import re
import resource
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from checks.core.roles import Role, role_of

MOST_BLOCKED = 0.05
MOST_RUNS = 2


class Measured(NamedTuple):
    status: int
    runs: int
    whole_suite_runs: int
    seconds: float  # of processor time, the runs included
    seconds_in_runs: float


def git(repo: str, *words: str) -> str:
    return subprocess.run(["git", "-C", repo, *words], check=True, capture_output=True, text=True).stdout


def commits_with_tests(repo: str, head: str) -> Iterator[str]:
    for sha in git(repo, "rev-list", "--first-parent", "--min-parents=1", head).split():
        if any(role_of(path) is Role.TEST for path in git(repo, "diff", "--name-only", f"{sha}^", sha).splitlines()):
            yield sha


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(sha: str, options: argparse.Namespace) -> Measured:
    """The command is wrapped, so that each run logs its files and its processor time."""
    with tempfile.NamedTemporaryFile("r") as log:
        name = shlex.quote(log.name)
        logged = f"echo run {{files:all}} >> {name}; ({options.run}); status=$?; times >> {name}; exit $status"
        command = [sys.executable, "-P", "-m", "bot", "prove", "--repo", options.repo, "--format", "json"]
        command += ["--base", f"{sha}^", "--head", sha, "--run", logged, "--junit", options.junit]
        start = children_seconds()
        done = subprocess.run(
            command + ["--setup", options.setup] * bool(options.setup), capture_output=True, text=True
        )
        seconds, text = children_seconds() - start, Path(log.name).read_text()
    runs = re.findall(r"^run (.*)", text, re.MULTILINE)
    in_runs = sum(60 * int(minutes) + float(rest) for minutes, rest in re.findall(r"(\d+)m([\d.]+)s", text))
    subject = git(options.repo, "log", "-1", "--format=%h %s", sha).strip()
    print(f"exit {done.returncode}, {len(runs)} runs, {seconds:.1f} s: {subject}")
    result = json.loads(done.stdout) if done.returncode < 2 else {"findings": [], "unchecked": []}
    for finding in result["findings"]:
        print(f"    {finding['severity']} {finding['rule']}: {finding['message']} {finding['evidence'][:1]}")
    for note in result["unchecked"]:
        print(f"    not checked {note['path'] or ''}: {note['reason']}")
    print(done.stderr, end="", flush=True)
    return Measured(done.returncode, len(runs), runs.count("all"), seconds, in_runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repo")
    parser.add_argument("--run", required=True, help="as for prove, with a placeholder for the files")
    parser.add_argument("--junit", required=True)
    parser.add_argument("--setup")
    parser.add_argument("--head", default="HEAD", help="the latest commit to take")
    parser.add_argument("-n", type=int, default=20, help="how many commits")
    options = parser.parse_args()
    every = [measure(sha, options) for sha in islice(commits_with_tests(options.repo, options.head), options.n)]
    statuses, runs = Counter(each.status for each in every), [each.runs for each in every]
    cheap = sum(each.runs <= MOST_RUNS and not each.whole_suite_runs for each in every)
    seconds, own = [each.seconds for each in every], [each.seconds - each.seconds_in_runs for each in every]
    print(f"{len(every)} commits: {statuses[0]} pass, {statuses[1]} blocked, {statuses[2]} with no verdict")
    print(f"runs: median {statistics.median(runs):g}, most {max(runs)}; {cheap} took two runs of their files or fewer")
    print(f"processor seconds: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}", end="; ")
    print(f"truegreen's own, median {statistics.median(own):.1f}")
    return int(len(every) - statuses[0] > MOST_BLOCKED * len(every) or statistics.median(runs) > MOST_RUNS)


if __name__ == "__main__":
    sys.exit(main())
