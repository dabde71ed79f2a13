"""How the time to parse a file and read its affected tests grows with its size.

    python -m benchmarks.reading

Each figure is the least processor time of three runs, the parsers' included. Exits 1 where ten times the size costs
more than twelve times as much.
"""

import gc
import random
import resource
import sys

from benchmarks.field import table
from benchmarks.matching import MOST, new_signature, row_dropped
from checks.core.isolation import Parsers
from checks.suite.suites import Suites
from tests.memory import change_of

SMALL, LARGE = 150, 1500


def rebuilt_bundle(size):
    def source(seed):
        callees = random.Random(seed).choices(range(size), k=2 * size)
        pairs = enumerate(zip(callees[::2], callees[1::2], strict=True))
        return "".join(f"function f{n}(a){{f{one}(a);return f{other}(a)}}f{n}(0);" for n, (one, other) in pairs)

    return source(1), source(2)


def used():
    """Seconds of processor time so far, with that of the child processes that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def seconds(path, make, size):
    before, after, *_ = make(size)
    change = change_of({path: before}, {path: after})
    times = []
    for _ in range(3):
        gc.collect()
        start = used()
        with Parsers():
            assert Suites(change).affected.files == [path]
        times.append(used() - start)
    return min(times)


def main():
    works = {
        "a row is dropped from a table": ("test_a.py", row_dropped),
        "a long test follows a new signature": ("test_a.py", new_signature),
        "a minified file under tests/ is rebuilt": ("tests/bundle.min.js", rebuilt_bundle),
    }
    gc.disable()
    times = {work: (seconds(*given, LARGE), seconds(*given, SMALL)) for work, given in works.items()}
    rows = [[work, f"{big:.3f} s", f"{small:.3f} s", f"{big / small:.1f}"] for work, (big, small) in times.items()]
    table(["work", f"{LARGE:,}", f"{SMALL:,}", f"ratio, at most {MOST}"], rows)
    return int(any(big > MOST * small for big, small in times.values()))


if __name__ == "__main__":
    sys.exit(main())
