"""Which lines the suite model has read as a check or a mark. The other masking rules answer for those."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from checks.core.roles import Role
from checks.suite.model import Place, Test
from checks.suite.outline import outline
from checks.suite.project import Project
from checks.suite.reading import read
from checks.syntax.node import Kind

PathLine = tuple[str, int]


def lines_read(tests: Iterable[Test]) -> set[PathLine]:
    """The lines of some tests' checks and marks, and of the calls that lead to their checks."""
    lines = set()
    for test in tests:
        places = {check.place for check in test.checks} | {mark.place for mark in test.marks}
        lines |= lines_at(places | {mark.place for row in test.marked_rows for mark in row.marks})
        lines |= {(test.place.path, check.entry) for check in test.checks}
    return lines


def lines_at(places: Iterable[Place]) -> set[PathLine]:
    return {(place.path, line) for place in places for line in range(place.line, max(place.line, place.end) + 1)}


def lines_of_product(project: Project, path: str) -> set[PathLine]:
    """In a product file that holds tests too, the lines above the first of them. Its own assertions are no checks."""
    module = project.module(path) if project.role(path) is Role.PRODUCT else None
    tests = outline(module) if module else []
    starts = [test.node.line for test in tests] + [
        group.node.line for test in tests for group in test.group.lineage()[1:]
    ]
    return {(path, line) for line in range(1, min(starts, default=0))}


def lines_of_unmatched(tests: Iterable[Test], others: Iterable[Test]) -> set[PathLine]:
    """Every line of the tests that the other side lacks. A test that comes or goes whole is judged as a whole."""
    known = {(test.path, test.title) for test in others}
    return lines_at(test.place for test in tests if (test.path, test.title) not in known)


def tests_at(project: Project, path: str, lines: Iterable[int]) -> Iterator[Test]:
    """The tests that stand on these lines, and one for each other line, which may be a hook's or a mark on a group."""
    module = project.module(path)
    declared = outline(module) if module else []
    chosen = {}
    for line in lines:
        if found := next((each for each in declared if each.node.end >= line), declared[-1] if declared else None):
            chosen[found.position] = found
    return map(read, chosen.values())


def lines_of_deleted_helpers(base: Project, head: Project, path: str) -> set[PathLine]:
    """The lines of each function that is gone, but for those that nothing called, which a runner may have collected."""
    module = base.module(path)
    if module is None or module.tree.broken:
        return set()
    functions = (node for node in module.tree.root.walk() if node.kind == Kind.FUNCTION and node.text)
    before, after = (Counter(re.findall(r"\w+", text)) for text in (module.text, head.text(path)))
    gone = [function for function in functions if function.text.rstrip("?!") not in after]
    shared = not outline(module) and base.role(path) is Role.SUPPORT
    helpers = (function for function in gone if shared or before[function.text.rstrip("?!")] > 1)
    return {(path, line) for function in helpers for line in range(function.line, function.end + 1)}
