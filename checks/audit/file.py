"""Auditing one test file."""

import re
from bisect import bisect
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from checks.audit.audited_test import AuditedTest
from checks.audit.category import drives_browser, file_category, stated_categories
from checks.audit.lines import verification_lines
from checks.audit.mocks import Boundary, boundary_of
from checks.audit.model import Category, Fault, FileAudit, Idleness, IdleTest
from checks.core.grouping import grouped_by
from checks.core.roles import Role
from checks.core.rule import Rule
from checks.core.text import shortened
from checks.suite.condition import possible
from checks.suite.matchers import cannot_fail
from checks.suite.mocks import Mock, MockForm, mocks_of
from checks.suite.model import Effect, Row
from checks.suite.outline import DeclaredTest, outline
from checks.suite.reading import read
from checks.suite.scope import Module
from checks.syntax.node import Kind

_MOST_TOP_LEVEL_MOCKS = 3
# The compiler checks a test of types, and a benchmark is there to be timed.
_CHECKED_OTHERWISE = re.compile(
    r"@ts-expect-error|\b(expectTypeOf|assertType|assert_type|Expect<|satisfies\b|[bB]enchmark(Runner)?\b)"
)


class FileTests(NamedTuple):
    """What a rule about a whole file judges. A rule about a single test judges an `AuditedTest`."""

    tests: list[DeclaredTest]
    categories: list[Category]  # of each test


def audit_file(
    module: Module, rules: Sequence[Rule], above: str = "", list_idle: bool = False, only: Collection[str] | None = None
) -> FileAudit:
    """Classify a test file, and apply the `audit` rules to it.

    `above` is the path from the project's root to the audited folder. `list_idle` also lists the tests that check
    nothing, which is slower. With `only`, just the tests of those titles are judged, and no lines are counted.
    """
    tests = outline(module)
    category, reason = file_category(above + module.path, module.text)
    stated = stated_categories(module, tests)
    mocks = mocks_of(module)
    in_force, shared = _in_force(mocks, tests, module)
    found: list[Fault] = []
    idle: list[IdleTest] = []
    for each, said, own in zip(tests, stated, in_force, strict=True):
        audited = AuditedTest(each, said or category, own, module)
        if each.scope.module is module and (only is None or audited.title in only):
            own_faults = _faults(rules, audited)
            found += own_faults
            idle += _idle(audited, checks_calls=bool(own_faults)) if list_idle else _marked(audited)
    usual = Category.E2E if category is Category.UNIT and drives_browser(module.text) else category
    content = [said or usual for said in stated]
    found += _faults(rules, FileTests(tests, content))
    inline = module.project.role(module.path) is Role.PRODUCT
    lines = verification_lines(module, tests, inline) if only is None else frozenset()
    return FileAudit(
        module.path,
        category,
        reason,
        tuple(sorted(set(content))),
        len(tests),
        len(module.lines),
        len(lines),
        len(lines & _wasted_lines(module, tests, idle).union(*(fault.affected for fault in found))),
        tuple(dict.fromkeys(shortened(module.source(mock.node.line, mock.node.line), 100) for mock in mocks)),
        _deep_reason(category, mocks, shared),
        tuple(_merged(found)),
        tuple(dict.fromkeys(idle)),
    )


def _faults(rules: Sequence[Rule], thing: AuditedTest | FileTests) -> list[Fault]:
    return [fault._replace(rule=rule.id) for rule in rules for fault in rule.faults_in(thing)]


def _in_force(mocks: list[Mock], tests: list[DeclaredTest], module: Module) -> tuple[list[list[Mock]], list[Mock]]:
    """Each test's mocks: its own, its hooks', and those of the groups around it. Then the mocks outside any test."""
    lines = [mock.node.line for mock in mocks]

    def within(first: int, last: int) -> list[Mock]:
        return mocks[bisect(lines, first - 1) : bisect(lines, last)]

    local = [test for test in tests if test.scope.module is module]
    owned = {id(mock) for test in local for mock in within(test.node.line, test.node.end)}
    shared = [mock for mock in mocks if id(mock) not in owned]
    groups = {id(group): group for test in local for group in test.group.lineage()}
    home: dict[int, int] = {}  # the innermost group around each shared mock
    for group in sorted(groups.values(), key=lambda group: len(group.lineage())):
        home |= {id(mock): id(group) for mock in (within(group.node.line, group.node.end) if group.parent else shared)}
    helpers = [(name, nodes[-1]) for name, nodes in module.scope.overloads.items()] if shared else []
    helper_of = {id(mock): (name, node) for name, node in helpers for mock in within(node.line, node.end)}

    def reaches(mock: Mock, test: DeclaredTest) -> bool:
        name, node = helper_of.get(id(mock), ("", None))
        is_automatic = node is None or "autouse" in module.source(node.line, node.line)
        asked = is_automatic or name in test.source or any(hook.node is node for hook in test.hooks)
        return asked and any(home.get(id(mock)) == id(group) for group in test.group.lineage())

    each = [[*within(t.node.line, t.node.end), *(mock for mock in shared if reaches(mock, t))] for t in tests]
    return each, shared


def _idle(audited: AuditedTest, checks_calls: bool) -> Iterator[IdleTest]:
    """Why a test checks nothing or silences others, with its hooks and fixtures, which may skip or check for it."""
    found = audited.found
    test = read(found, abridged=True)
    why = [Idleness.FOCUSED] if any(mark.effect is Effect.FOCUS for mark in test.marks) else []
    is_empty = all(check.muted or cannot_fail(check) for check in test.checks)
    declared = [mark.node for mark in found.marks]
    if found.declared.body is None or not possible(test.runs):
        why.append(Idleness.SKIPPED)
    elif is_empty and not checks_calls and not _CHECKED_OTHERWISE.search(found.source):
        why.append(Idleness.CHECKS_NOTHING)
    elif any(mark.effect is Effect.SKIP and mark.node not in declared for mark in test.marks):
        why.append(Idleness.MAY_SKIP)
    return (IdleTest(each, audited.title, found.node.line) for each in why)


def _wasted_lines(module: Module, tests: list[DeclaredTest], idle: list[IdleTest]) -> frozenset[int]:
    """The lines of tests that are skipped or check nothing, and of each group or file that holds no other test."""
    names = {(test.title, test.line) for test in idle if test.is_wasted}
    wasted = [test for test in tests if (test.title, test.node.line) in names]
    live = {id(group) for test in tests if (test.title, test.node.line) not in names for group in test.group.lineage()}
    if wasted and not live:
        return frozenset(range(1, len(module.lines) + 1))
    dead = {id(group): group.node for test in wasted for group in test.group.lineage()[1:] if id(group) not in live}
    nodes = (*dead.values(), *(test.node for test in wasted))
    return frozenset(line for node in nodes for line in range(node.line, node.end + 1))


def _marked(audited: AuditedTest) -> Iterator[IdleTest]:
    """The skipped and empty tests that can be seen without reading them."""
    if not possible(Row(None, tuple(audited.found.marks)).runs):
        yield IdleTest(Idleness.SKIPPED, audited.title, audited.found.node.line)
    elif audited.body.kind == Kind.BLOCK and not audited.body.kids:
        yield IdleTest(Idleness.CHECKS_NOTHING, audited.title, audited.found.node.line)


def _merged(found: list[Fault]) -> Iterator[Fault]:
    """One mock that spoils many tests is one fault."""
    for group in grouped_by(found, lambda fault: (fault.rule, fault.line, fault.message)).values():
        yield group[0]._replace(tests=tuple(dict.fromkeys(title for fault in group for title in fault.tests)))


def _deep_reason(category: Category, mocks: list[Mock], shared: list[Mock]) -> str | None:
    if category is not Category.UNIT:
        return f"It is an {category} test."
    core = dict.fromkeys(edge for edge in map(boundary_of, mocks) if edge and edge is not Boundary.DATABASE)
    if core:
        return f"It is a unit test that mocks {' and '.join(core)}."
    # What a factory or a stubbing line adds to a mock is not another mock.
    modules = [mock.node for mock in shared if mock.form is MockForm.MODULE]
    inner = {id(node) for module in modules for node in module.walk()} - set(map(id, modules))
    top = {mock.node.line for mock in shared if id(mock.node) not in inner}
    return f"It has {len(top)} top-level mocks." if len(top) > _MOST_TOP_LEVEL_MOCKS else None
