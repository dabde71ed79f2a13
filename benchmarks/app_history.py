"""Sends real commits through the running App as pull requests, and compares its findings with the command line's.

    python -m benchmarks.app_history LIST --mirrors FOLDER

Each line of LIST starts with a repository's owner/name and a commit, parted by white space. The repository's git
folder is FOLDER/owner+name/repo. Exits 1 if any commit's findings or conclusion differ.
"""

import argparse
import json
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.repo import truegreen
from tests.standin import App, StandIn


def published(run):
    """The ids of the findings, as a person reads them off the check run."""
    return Counter(re.findall(r"(?:·|-) `([0-9a-f]{8})`$", run["output"]["summary"], re.MULTILINE))


def printed(result):
    """The table of behaviour changes gives no ids."""
    return Counter(each["id"] for each in result["findings"] if not each["rule"].startswith("behaviour."))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("list", type=Path)
    parser.add_argument("--mirrors", type=Path, required=True)
    options = parser.parse_args()
    commits = [line.split()[:2] for line in options.list.read_text().splitlines() if line.strip()]
    repos, tally = {}, Counter()
    with tempfile.TemporaryDirectory() as folder, StandIn(folder) as github, App(github, Path(folder, "data")) as app:
        for name, sha in commits:
            mirror = options.mirrors.absolute() / name.replace("/", "+") / "repo"
            repo = repos[name] = repos.get(name) or github.repository(mirror=mirror)
            repo.set_branch(f"before-{sha}", repo.git("rev-parse", f"{sha}^"))
            started = time.time()
            pull = repo.open(base=f"before-{sha}", head=sha, title="")
            run = pull.verdict()
            app.settle()
            change = ("--repo", mirror, "--base", f"{sha}^", "--head", sha)
            result = json.loads(truegreen("check", *change, "--body", "-", "--format", "json").stdout)
            theirs, ours = published(run), printed(result)
            same = (
                theirs == ours
                and run["conclusion"] == result["conclusion"]
                and "could not" not in run["output"]["title"]
            )
            tally.update(same=same, blocked=run["conclusion"] == "failure", findings=ours.total())
            facts = (
                f"{ours.total():3} findings {len(pull.review_comments):2} comments {run['finished'] - started:5.1f} s"
            )
            print(f"{'same' if same else 'DIFFERS':8}{run['conclusion']:8}{facts}  {name} {sha[:12]}", flush=True)
            if not same:
                print("   ", run["output"]["title"], "App only:", theirs - ours, "command line only:", ours - theirs)
    print(f"{tally['same']} of {len(commits)} the same; {tally['blocked']} blocked; {tally['findings']} findings")
    return int(tally["same"] != len(commits))


if __name__ == "__main__":
    sys.exit(main())
