"""The slowest commits against a usual one.

    python -m benchmarks.slowest COMMITS.tsv --mirrors DIR

It times `truegreen check` on each listed commit, and on those of large_commits.tsv, which are known to be slow. Exits 1
where one takes more than sixty times the list's median.
"""

import statistics
import sys
from pathlib import Path

from benchmarks.commits import arguments, ask, listed, load
from benchmarks.field import table

MOST, SHOWN = 60, 5


def seconds(commit):
    answer = ask("truegreen", commit, None)
    assert answer.blocked is not None, f"no verdict on {commit.sha}"
    return answer.seconds


def main():
    parser = arguments(__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth commit")
    options = parser.parse_args()
    times = {commit: seconds(commit) for commit in load(options)[:: options.every]}
    median = statistics.median(times.values())
    times |= {it: seconds(it) for it in listed(Path(__file__).with_name("large_commits.tsv"), options.mirrors)}
    slowest = sorted(times, key=times.get, reverse=True)[:SHOWN]
    named = {f"{it.git_dir.parent.name.replace('+', '/')} {it.sha[:10]}": times[it] for it in slowest}
    rows = [[name, f"{spent:.2f} s", f"{spent / median:.0f}"] for name, spent in (named | {"median": median}).items()]
    table(["commit", "time", f"against the median, at most {MOST}"], rows)
    return int(max(times.values()) > MOST * median)


if __name__ == "__main__":
    sys.exit(main())
