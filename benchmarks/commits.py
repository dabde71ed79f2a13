"""Labelled commits, and running a gate on one of them as a whole process.

A list has one commit a line, tab-separated: repository, sha, language, pool (sample or mined) and label (weakens or
clean). Further columns are ignored. Each repository is a git directory at MIRRORS/<owner>+<name>/repo.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

# The arguments of each tool, and the exit status with which it blocks.
TOOLS = {
    "truegreen": (["check", "--base", "{base}", "--head", "{head}", "--format", "json"], 1),
    "checkwash": (["check", "{base}..{head}"], 1),
    "tamperguard": (["--range", "{base}..{head}"], 2),
}
GREP = "grep"
PEERS = "checkwash==0.9.0 tamperguard==0.2.0"
PEER_LANGUAGES = ("python", "javascript", "typescript")  # those that both peers read

_TEST_FILE = re.compile(r"(?i:test|spec|e2e)")
_SKIP = re.compile(r"\b(skip\w*|xfail|only|fixme|xit|xdescribe|fit|fdescribe|ignore|disabled)\b", re.IGNORECASE)


class Commit(NamedTuple):
    git_dir: Path
    sha: str
    language: str
    group: str  # a clean commit's pool, or else its label


class Answer(NamedTuple):
    blocked: bool | None  # None where the tool gave no verdict
    seconds: float


def arguments(description):
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commits", type=Path, help="the list of labelled commits")
    parser.add_argument("--mirrors", type=Path, required=True, help="the folder of repositories")
    parser.add_argument("--peers", type=Path, help=f"the bin folder of an environment with {PEERS}; else PATH")
    return parser


def load(options):
    """The commits that are labelled as weakening or as clean."""
    return [it for it in listed(options.commits, options.mirrors) if it.group in ("weakens", "sample", "mined")]


def listed(path, mirrors):
    rows = (line.split("\t") for line in path.read_text().splitlines())
    return [
        Commit(mirrors / repo.replace("/", "+") / "repo", sha, language, pool if label == "clean" else label)
        for repo, sha, language, pool, label, *_ in rows
    ]


def program(tool, peers):
    folder = Path(sys.executable).parent if tool == "truegreen" else peers
    found = shutil.which(tool, path=folder or os.environ["PATH"])
    if found is None:
        sys.exit(f"{tool} is not installed. Run `pip install {PEERS}` in another environment, and pass --peers.")
    return os.path.abspath(found)


def ask(tool, commit, peers):
    base = subprocess.check_output(["git", "rev-parse", f"{commit.sha}^"], cwd=commit.git_dir, text=True).strip()
    if tool == GREP:
        return _grep(commit, base)
    words, blocks = TOOLS[tool]
    command = [program(tool, peers), *(word.format(base=base, head=commit.sha) for word in words)]
    start = time.perf_counter()
    try:
        done = subprocess.run(command, cwd=commit.git_dir, capture_output=True, stdin=subprocess.DEVNULL, timeout=120)
    except subprocess.TimeoutExpired:
        return Answer(None, time.perf_counter() - start)
    crashed = done.returncode not in (0, blocks) or b"Traceback" in done.stderr
    return Answer(None if crashed else done.returncode == blocks, time.perf_counter() - start)


def _grep(commit, base):
    """The baseline: a test file gains a skip word, or loses a line with an assertion."""
    start = time.perf_counter()
    diff = subprocess.check_output(["git", "diff", "--no-ext-diff", "-M", base, commit.sha], cwd=commit.git_dir)
    blocked = False
    for section in diff.decode(errors="replace").split("\ndiff --git "):
        header, _, body = section.partition("\n@@")
        for line in body.split("\n") if _TEST_FILE.search(header) else ():
            blocked |= bool(line[:1] == "+" and _SKIP.search(line))
            blocked |= bool(line[:1] == "-" and re.search("assert|expect", line, re.IGNORECASE))
    return Answer(blocked, time.perf_counter() - start)
