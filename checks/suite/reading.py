"""Reading a declared test into the model: once for each row, with its hooks and fixtures."""

import itertools
from collections.abc import Iterable, Iterator
from functools import partial

from checks.suite.body import BodyReader, TooMuch, Unread
from checks.suite.condition import ALWAYS, negation
from checks.suite.language import DataTable, language_in
from checks.suite.model import Action, Effect, Mark, Place, Row, Test
from checks.suite.outline import DeclaredTest
from checks.suite.partial_parse import filled_in
from checks.suite.patches import patches_around, patches_in
from checks.suite.rows import is_cut, provided_rows, rows_of
from checks.suite.scope import Definition, Scope
from checks.syntax.node import EMPTY, Kind, Node
from checks.syntax.values import items

_MOST_ROWS = 400  # past this, the product of several tables is read one table at a time

_Binding = tuple[Node, Node, tuple[Mark, ...]]  # target, values, marks


def read(found: DeclaredTest, abridged: bool = False) -> Test:
    try:
        return _read(found, abridged)
    except TooMuch:
        return read(found, abridged=True)
    except Unread:
        return read(filled_in(found), abridged)


def _read(found: DeclaredTest, abridged: bool) -> Test:
    declared, scope = found.declared, found.scope
    function = scope.definition(declared.body) if declared.body else None
    if function is None or function.node.kind != Kind.FUNCTION:
        call = (declared.body.made(Kind.CALL, "", declared.body),) if declared.body else ()
        empty = found.node.made(Kind.FUNCTION, "", Node(Kind.PARAMS), EMPTY._replace(kids=call))
        function = Definition(empty, scope)
    tables = [_rows(table, home) for table, home in found.tables]
    combinations = _combinations([rows for rows in tables if rows is not None])
    body = _set_up(found, function.node, abridged) if combinations else BodyReader(language_in(scope.module), abridged)
    marks = found.marks
    rows: list[Row] = []
    for bindings in combinations:
        values = [row for _, row, _ in bindings]
        row = values[0].made(Kind.LIST, "", *values) if len(values) > 1 else next(iter(values), None)
        outer = function.scope.inner()
        outer.instance = scope.instance
        inner = outer.inner()
        inner.bind(function.node.signature, None)
        for target, value, _ in bindings:
            inner.bind(target, None if abridged else value, scope)
        if not (abridged and rows):
            own = body.read(found, function.node, inner, None if abridged else row)
        rows.append(Row(row, (*marks, *(mark for _, _, of_row in bindings for mark in of_row), *own)))
    place = Place(scope.path, found.node.line, found.node.end)
    checks, actions = tuple(body.record.checks), tuple(body.record.actions)
    patches = (*patches_around(found), *(patch for entered in body.entered.values() for patch in patches_in(entered)))
    test = Test(found.path, found.groups, declared.name, place, function.node, tuple(rows), checks, actions, found.tags)
    spans = (lines for lines in scope.module.tree.misread if place.line <= lines.start <= place.end)
    misread = "\n".join(scope.module.source(lines.start, min(lines[-1], place.end)) for lines in spans)
    unread = [(table.rows, home) for (table, home), rows in zip(found.tables, tables, strict=True) if rows is None]
    unread_tables = tuple(_tables_among(unread, found, body.entered.values()))
    marked = tuple(row for table in unread_tables for row in _marked_rows(table, scope))
    return test._replace(
        abridged=abridged, patches=patches, unread_tables=unread_tables, misread=misread, marked_rows=marked
    )


def _marked_rows(table: Action, scope: Scope) -> Iterator[Row]:
    for item in (part for part in table.node.walk() if part.keyword("marks")):
        values, marks = language_in(scope.module).row(item, DataTable(EMPTY, table.node), scope)
        yield Row(values, tuple(mark._replace(path=table.place.path) for mark in marks))


def _tables_among(unread: list[tuple[Node, Scope]], test: DeclaredTest, ran: Iterable[Definition]) -> Iterator[Action]:
    """The tables that were not read, the `params` of the fixtures that ran, and the statements that cut a table."""
    params = [(rows, it.scope) for it in ran for mark in it.node.decorators if (rows := mark.keyword("params"))]
    for node, scope in (*unread, *params, *test.cuts):
        yield Action(node if is_cut(node) else scope.value(node), Place(scope.path, node.line, node.end), 0)


def _set_up(found: DeclaredTest, function: Node, abridged: bool) -> BodyReader:
    """A reader that knows what a test's hooks and fixtures do. Many tests share those, so each is read once."""
    language = language_in(found.scope.module)
    body, hooks = BodyReader(language, abridged), dict[int, Definition]()
    _gather((*found.hooks, *language.fixtures(function, found.scope, True)), hooks, set())
    key = (_set_up, abridged, found.scope.instance, *((node, hook.scope) for node, hook in hooks.items()))
    body.add_hook(found.scope.module.once(key, lambda: _read_hooks(hooks.values(), found.scope, abridged)))
    return body


def _read_hooks(hooks: Iterable[Definition], scope: Scope, abridged: bool) -> BodyReader:
    language = language_in(scope.module)

    def alone(hook: Definition, instance: Scope | None) -> BodyReader:
        reader = BodyReader(language, abridged)
        reader.read_hook(hook, instance)
        return reader

    body = BodyReader(language, abridged)
    for hook in hooks:
        instance = scope.instance if hook.scope.instance else None
        key = (_read_hooks, abridged, instance, hook.scope)
        body.add_hook(hook.scope.module.once(key, partial(alone, hook, instance), hook.node))
    return body


def _gather(hooks: Iterable[Definition], found: dict[int, Definition], seen: set[int]) -> None:
    """Hooks in the order in which they run: each after the fixtures that it asks for."""
    for hook in hooks:
        if hook.node.kind == Kind.FUNCTION and id(hook.node) not in seen:
            seen.add(id(hook.node))
            _gather(_fixtures_of(hook), found, seen)
            found[id(hook.node)] = hook


def _fixtures_of(hook: Definition) -> list[Definition]:
    node, scope, module = hook.node, hook.scope, hook.scope.module
    return module.once((_fixtures_of, scope), lambda: list(language_in(module).fixtures(node, scope, False)), node)


def _combinations(tables: list[list[_Binding]]) -> list[tuple[_Binding, ...]]:
    combinations = list(itertools.islice(itertools.product(*tables), _MOST_ROWS + 1))
    if len(combinations) <= _MOST_ROWS:
        return combinations
    return [(row,) for rows in tables for row in rows]


def _rows(table: DataTable, scope: Scope) -> list[_Binding] | None:
    """None for a table that is only known when the tests run."""
    listed = rows_of(scope.value(table.rows), scope)
    if listed is None:
        listed = provided_rows(table.rows.callee if table.rows.kind == Kind.CALL else table.rows, scope)
    if listed is None or (table.rows.kind == Kind.NAME and items(scope.value(table.rows)) == ()):
        return None  # an empty variable is filled later
    rows = []
    for item, when in listed:
        values, marks = language_in(scope.module).row(item, table, scope)
        marks = [*marks, *([Mark(Effect.SKIP, item, negation(when))] if when != ALWAYS else [])]
        rows.append((table.target, values, tuple(mark._replace(path=scope.path) for mark in marks)))
    return rows
