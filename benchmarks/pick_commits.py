"""Choose commits to label, by their diffs alone: no gate is asked.

    python -m benchmarks.pick_commits --mirrors DIR OWNER/NAME ...

Both pools take the newest commits that are no merges, change at most 300 lines, and change or delete a line of an
existing test file. `sample` takes each such first-parent commit, with none left out. `mined` searches the rest of
history for those in which test code gains a skip, a retry or the like, or loses more checks than it gains.
"""

import argparse
import re
import subprocess
from itertools import islice
from pathlib import Path

MOST_LINES = 300
TEST_FILE = re.compile(r"(^|/)test_[^/]*\.py$|_test\.py$|\.(test|spec)\.[cm]?[jt]sx?$")
SILENCER = re.compile(r"\.(skip\w*|xfail|only|todo|flaky|fails)\b|\b(xit|xdescribe)\(|\bretr(y|ies):")
CHECK = re.compile(r"^.\s*(await )?(assert|expect\(|self\.assert)")


def git(git_dir, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=git_dir).decode(errors="replace")


def edits_of_tests(git_dir, *options):
    """Each small commit that edits an existing test file, with those files."""
    log = git(git_dir, "log", *options, "--no-merges", "--no-renames", "--name-only", "--format=%x00%H")
    for sha, *paths in (filter(None, record.split("\n")) for record in log.split("\0")[1:]):
        if not any(map(TEST_FILE.search, paths)):
            continue
        try:
            rows = git(git_dir, "diff", "--no-renames", "--numstat", f"{sha}^", sha).splitlines()
        except subprocess.CalledProcessError:
            continue  # the first commit, or one with a blob that the mirror lacks
        files = [row.split("\t") for row in rows if not row.startswith("-")]
        edited = [path for _, removed, path in files if int(removed) and TEST_FILE.search(path)]
        if edited and sum(int(added) + int(removed) for added, removed, _ in files) <= MOST_LINES:
            yield sha, edited


def looks_weaker(git_dir, sha, paths):
    lines = git(git_dir, "diff", "-U0", f"{sha}^", sha, "--", *paths).split("\n")

    def gained(pattern):
        signs = [line[0] for line in lines if line[:1] in ("+", "-") and pattern.search(line)]
        return signs.count("+") - signs.count("-")

    return gained(SILENCER) > 0 or gained(CHECK) < 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="+", metavar="OWNER/NAME")
    parser.add_argument("--mirrors", type=Path, required=True, help="the folder of repositories")
    parser.add_argument("--sample", type=int, default=50, help="commits of each repository")
    parser.add_argument("--mined", type=int, default=25, help="at most, of each repository")
    options = parser.parse_args()
    for name in options.names:
        git_dir = options.mirrors / name.replace("/", "+") / "repo"
        sample = list(islice(edits_of_tests(git_dir, "--first-parent"), options.sample))
        others = (commit for commit in edits_of_tests(git_dir) if commit not in sample)
        mined = list(islice((commit for commit in others if looks_weaker(git_dir, *commit)), options.mined))
        for pool, chosen in (("sample", sample), ("mined", mined)):
            for sha, (path, *_) in chosen:
                language = "python" if path.endswith(".py") else "typescript" if "ts" in path[-3:] else "javascript"
                print(name, sha, language, pool, sep="\t")


if __name__ == "__main__":
    main()
