"""How the time to judge one test grows with its size.

    python -m benchmarks.matching

Each figure is the least processor time of three runs, from the parsed tests to the judged losses. Exits 1 where ten
times the size costs more than twelve times as much, or where the findings are not the right ones.
"""

import gc
import sys
import time

from benchmarks.field import table
from checks.core.isolation import Parsers
from checks.masking.comparison import Comparison
from checks.masking.policy import Treatment
from checks.suite.suites import Suites
from tests.memory import change_of

SMALL, LARGE, MOST = 150, 1500, 12


def row_dropped(size):
    def source(rows):
        listed = "".join(f"    ({n}, {2 * n}),\n" for n in rows)
        mark = f'@pytest.mark.parametrize("n, want", [\n{listed}])'
        return f"import pytest\n{mark}\ndef test_twice(n, want):\n    assert twice(n) == want\n"

    return source(range(size)), source(n for n in range(size) if n != 7), 1


def new_signature(size):
    def source(extra):
        return "def test_parity():\n" + "".join(f"    assert parity({n}{extra}) == {n % 2}\n" for n in range(size))

    return source(""), source(", strict=True"), 0


def checks_dropped(size):
    def source(step):
        return "def test_twice():\n" + "".join(f"    assert twice({n}) == {2 * n}\n" for n in range(0, size, step))

    return source(1), source(2), size // 2


def tests_renamed(size):
    def source(name):
        return "".join(f"def test_{name}_{n}():\n    assert twice({n}) == {2 * n}\n" for n in range(size))

    return source("twice"), source("doubles"), 0


def seconds(make, size):
    before, after, expected = make(size)
    change = change_of({"test_a.py": before}, {"test_a.py": after})
    suites = Suites(change)
    assert suites.affected.files
    times = []
    for _ in range(3):
        gc.collect()
        start = time.process_time()
        judged = Comparison(change, suites).judgements
        times.append(time.process_time() - start)
    reported = sum(it.treatment >= Treatment.WARNING for it in judged)
    assert reported == expected, f"{make.__name__}: {reported} findings for {expected} losses"
    return min(times)


def main():
    works = {
        "a row is dropped from a table": row_dropped,
        "a long test follows a new signature": new_signature,
        "a long test loses every other check": checks_dropped,
        "every test of a file is renamed": tests_renamed,
    }
    gc.disable()
    with Parsers():
        times = {work: (seconds(make, LARGE), seconds(make, SMALL)) for work, make in works.items()}
    rows = [[work, f"{big:.3f} s", f"{small:.3f} s", f"{big / small:.1f}"] for work, (big, small) in times.items()]
    table(["work", f"{LARGE:,}", f"{SMALL:,}", f"ratio, at most {MOST}"], rows)
    return int(any(big > MOST * small for big, small in times.values()))


if __name__ == "__main__":
    sys.exit(main())
