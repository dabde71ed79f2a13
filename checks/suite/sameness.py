"""Whether a test is the same on both sides: by its text before it is read, and by its meaning after."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from checks.suite.model import Patch, Test
from checks.suite.outline import DeclaredTest
from checks.suite.patches import patches_around
from checks.syntax.node import Kind, is_literal
from checks.syntax.show import show


class Signature(NamedTuple):
    """All that a test's own file says of it."""

    title: tuple[str, ...]
    marks: Hashable
    text: str  # where to look for changed names


def signature_of(found: DeclaredTest) -> Signature:
    patches, set_up = found.scope.module.once((_of_groups, found.group), lambda: _of_groups(found))
    marks = tuple((mark.effect, mark.when, mark.times) for mark in found.marks)
    tables = [show(table.rows) for table, _ in found.tables] + [show(cut) for cut, _ in found.cuts]
    text = "\n".join((found.source, *set_up, *tables))
    return Signature((*found.groups, found.declared.name), (marks, patches, found.tags), text)


def _of_groups(found: DeclaredTest) -> tuple[Hashable, list[str]]:
    """What a test shares with the others of its group: the patches, and the text of the hooks and base classes."""
    hooks = [hook.scope.module.text_of(hook.node) for hook in found.hooks]
    bases = [show(group.node.first) for group in found.group.lineage() if group.node.kind == Kind.CLASS]
    return _replaced(patches_around(found)), hooks + bases


def meaning_of(test: Test) -> Hashable:
    """The same for two versions of a test that differ only in layout and in the names of variables."""
    rows = tuple((show(row.values), *((m.effect, m.when, m.times) for m in row.marks)) for row in test.rows)
    checks = tuple(
        (
            show(c.subject),
            c.accepts,
            show(c.expected),
            c.negated,
            c.how,
            show(c.qualifier),
            c.soft,
            c.manner,
            c.when,
            c.muted,
            c.readings,
            c.after,
            c.helper and show(c.helper.function),
        )
        for c in test.checks
    )
    named = (it.node for it in test.actions if it.entry or it.place.path == test.path or is_literal(it.node))
    actions = tuple(show(n.value if n.kind == Kind.ASSIGN and n.target.kind == Kind.NAME else n) for n in named)
    loops = tuple(
        it.kind == Kind.FOR or show(it.condition) for it in test.node.walk() if it.kind in (Kind.FOR, Kind.WHILE)
    )
    tables = tuple(show(table.node) for table in test.unread_tables)
    return test.title, test.tags, rows, tables, checks, actions, _replaced(test.patches), loops


def _replaced(patches: Iterable[Patch]) -> frozenset[tuple[str, str]]:
    return frozenset((patch.module, patch.name) for patch in patches)
