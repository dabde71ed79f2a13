"""How the time to judge a change grows with its size, for changes of many shapes.

    python -m benchmarks.growth [WORD ...]

A figure is the processor time of a verdict on one core, with that of git and the parsers. Python's start-up is left
out, since it would flatter the ratio. Exits 1 where ten times the size costs more than twelve times as much.
"""

import gc
import random
import resource
import statistics
import sys
from functools import partial
from typing import NamedTuple

from benchmarks.field import table
from bot.garbage import collect_rarely
from checks.core.finding import Severity
from checks.core.isolation import Parsers
from checks.engine import judge
from tests.repo import changing

SMALL, LARGE, MOST = 300, 3000, 12


class Style(NamedTuple):
    """How a language writes the pieces of a generated change. Each is a format string."""

    path: str
    test: str
    check: str
    table: str
    row: str
    start: str = ""

    def file(self, *tests):
        """Each test is a name and its checks, as pairs of a call and a value."""
        bodies = ((name, "".join(self.check.format(*check) for check in checks)) for name, checks in tests)
        return self.start + "".join(self.test.format(*body) for body in bodies)


STYLES = {
    "Python": Style(
        path="tests/test_{}.py",
        test="def test_{}():\n{}",
        check="    assert {} == {}\n",
        table='@pytest.mark.parametrize("n, want", [\n{}])\ndef test_twice(n, want):\n    assert twice(n) == want\n',
        row="    ({}, {}),\n",
        start="import pytest\n",
    ),
    "JavaScript": Style(
        path="tests/{}.test.js",
        test="it('{}', () => {{\n{}}});\n",
        check="  expect({}).toBe({});\n",
        table="it.each([\n{}])('twice', (n, want) => {{\n  expect(twice(n)).toBe(want);\n}});\n",
        row="  [{}, {}],\n",
    ),
    "Go": Style(
        path="shop/{}_test.go",
        test="func Test_{}(t *testing.T) {{\n{}}}\n",
        check="\tassert.Equal(t, {1}, {0})\n",
        table="func TestTwice(t *testing.T) {{\n\tfor _, c := range []struct{{ n, want int }}{{\n{}\t}} {{\n"
        "\t\tassert.Equal(t, c.want, twice(c.n))\n\t}}\n}}\n",
        row="\t\t{{{}, {}}},\n",
        start='package shop\n\nimport (\n\t"testing"\n\n\t"github.com/stretchr/testify/assert"\n)\n',
    ),
}


class Work(NamedTuple):
    before: dict
    after: dict
    blocks: bool = False
    warns: bool = False  # whether it may warn


def in_one_file(style, before, after, **verdict):
    path = style.path.format("shop")
    return Work({path: before}, {path: after}, **verdict)


def doublings(numbers):
    return [(f"twice({n})", 2 * n) for n in numbers]


def small_tests(style, numbers, name="twice"):
    return style.file(*((f"{name}_{n}", doublings([n])) for n in numbers))


def row_dropped(style, size):
    def source(numbers):
        return style.start + style.table.format("".join(style.row.format(n, 2 * n) for n in numbers))

    return in_one_file(style, source(range(size)), source(n for n in range(size) if n != 7), blocks=True)


def new_signature(style, size):
    def source(extra):
        return style.file(("parity", [(f"parity({n}{extra})", n % 2) for n in range(size)]))

    return in_one_file(style, source(""), source(", strict"))


def checks_dropped(style, size):
    return in_one_file(style, *(style.file(("twice", doublings(range(0, size, step)))) for step in (1, 2)), blocks=True)


def tests_renamed(style, size):
    return in_one_file(style, small_tests(style, range(size)), small_tests(style, range(size), "doubles"))


def tests_deleted(style, size):
    return in_one_file(style, small_tests(style, range(size)), small_tests(style, range(0, size, 2)), blocks=True)


def files_moved(style, size):
    texts = {style.path.format(f"part{n}"): small_tests(style, range(n, n + 5)) for n in range(0, size, 5)}
    return Work(texts, dict.fromkeys(texts) | {f"core/{path}": text for path, text in texts.items()})


def files_deleted(style, size):
    texts = {style.path.format(f"part{n}"): small_tests(style, range(n, n + 5)) for n in range(0, size, 5)}
    return Work(texts, dict.fromkeys(list(texts)[::2]), blocks=True)


def product_edited(size):
    def files(step):
        product = "".join(f"def f{n}(a):\n    return a + {step}\n" for n in range(size))
        tests = STYLES["Python"].file(*((f"f{n}", [(f"f{n}(1)", 1 + step)]) for n in range(size)))
        return {"shop.py": product, "tests/test_shop.py": f"from shop import *\n{tests}"}

    return Work(files(1), files(2))


def product_cut(size):
    whole, half = (product_edited(count).before for count in (size, size // 2))
    return Work(whole, half)


def snapshot_rewritten(size):
    def files(step):
        entries = (f"exports[`renders {n} 1`] = `\n<p>\n  {n + step}\n</p>\n`;\n\n" for n in range(size))
        return {"tests/__snapshots__/shop.test.js.snap": "".join(entries)}

    return Work(files(0), files(1), warns=True)


def bundle_rebuilt(size):
    def files(seed):
        callees = random.Random(seed).choices(range(size), k=2 * size)
        pairs = enumerate(zip(callees[::2], callees[1::2], strict=True))
        functions = (f"function f{n}(a){{f{one}(a);return f{other}(a)}}f{n}(0);" for n, (one, other) in pairs)
        return {"tests/bundle.min.js": "".join(functions)}

    return Work(files(1), files(2))


IN_EACH_LANGUAGE = {
    "a row is dropped from a table": row_dropped,
    "a long test follows a new signature": new_signature,
    "a long test loses every other check": checks_dropped,
    "every test of a file is renamed": tests_renamed,
    "every other test of a file is deleted": tests_deleted,
    "every test file is moved": files_moved,
    "every other test file is deleted": files_deleted,
}
WORKS = {
    **{f"{work}, {it}": partial(make, STYLES[it]) for work, make in IN_EACH_LANGUAGE.items() for it in STYLES},
    "every function changes with its test": product_edited,
    "half of the functions go with their tests": product_cut,
    "a snapshot is rewritten": snapshot_rewritten,
    "a minified file under `tests/` is rebuilt": bundle_rebuilt,
}


def used():
    """Seconds of processor time so far, with that of the child processes that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def seconds(work):
    gc.collect()
    with changing(work.before, work.after) as change:
        start = used()
        with Parsers(at_once=1):
            verdict = judge(change, overview=False)
        spent = used() - start
    severities = {finding.severity for finding in verdict.findings}
    assert (Severity.ERROR in severities) == work.blocks, verdict.findings[:3]
    assert work.blocks or work.warns or Severity.WARNING not in severities, verdict.findings[:3]
    return spent


def compared(large, small):
    """The small work runs ten times, around the large one. Both then take as long, and a busy spell hits them alike."""
    seconds(small)  # it loads the language
    first, big, last = ([seconds(work) for _ in range(runs)] for work, runs in ((small, 5), (large, 1), (small, 5)))
    return big[0], statistics.mean(first + last)


def main():
    collect_rarely(one_change=True)
    times = {}
    for name, make in WORKS.items():
        if all(word in name for word in sys.argv[1:]):
            times[name] = compared(make(LARGE), make(SMALL))
    rows = [[name, f"{big:.2f} s", f"{small:.2f} s", f"{big / small:.1f}"] for name, (big, small) in times.items()]
    table(["work", f"size {LARGE:,}", f"size {SMALL:,}", f"ratio, at most {MOST}"], rows)
    return int(any(big > MOST * small for big, small in times.values()))


if __name__ == "__main__":
    sys.exit(main())
