"""Reading a declared test into the model: once for each row, with its hooks and fixtures."""

import itertools

from checks.suite.body import BodyReader, TooMuch, Unread
from checks.suite.condition import ALWAYS, negation
from checks.suite.language import DataTable, language_in
from checks.suite.model import Effect, Mark, Place, Row, Test
from checks.suite.outline import DeclaredTest, outline
from checks.suite.partial_parse import filled_in
from checks.suite.patches import patches_around, patches_in
from checks.suite.rows import rows_of
from checks.suite.scope import Definition, Module, Scope
from checks.syntax.node import EMPTY, Kind, Node
from checks.syntax.values import items

_MOST_ROWS = 400  # past this, the product of several tables is read one table at a time

_Binding = tuple[Node, Node, tuple[Mark, ...]]  # target, values, marks


def tests_of(module: Module) -> list[Test]:
    return [read(found) for found in outline(module)]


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
    combinations = _combinations(found)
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
    tags = tuple(tag for group in found.group.lineage() for tag in group.tags) + tuple(declared.tags)
    place = Place(scope.path, found.node.line, found.node.end)
    checks, actions = tuple(body.record.checks), tuple(body.record.actions)
    patches = (*patches_around(found), *(patch for entered in body.entered.values() for patch in patches_in(entered)))
    name, node = declared.name, function.node
    return Test(found.path, found.groups, name, place, node, tuple(rows), checks, actions, tags, abridged, patches)


def _set_up(found: DeclaredTest, function: Node, abridged: bool) -> BodyReader:
    """A body that has read a test's hooks and fixtures. Many tests share those, so they are read once."""
    scope = found.scope
    hooks = (*found.hooks, *language_in(scope.module).fixtures(function, scope, True))
    key = (abridged, scope.instance, *((id(hook.node), hook.scope) for hook in hooks))
    if key not in scope.module.memo:
        scope.module.memo[key] = BodyReader(language_in(scope.module), abridged)
        scope.module.memo[key].read_hooks(hooks, scope)
    body: BodyReader = scope.module.memo[key]
    return body.copy()


def _combinations(found: DeclaredTest) -> list[tuple[_Binding, ...]]:
    tables = [rows for table, scope in found.tables if (rows := _rows(table, scope)) is not None]
    combinations = list(itertools.islice(itertools.product(*tables), _MOST_ROWS + 1))
    if len(combinations) <= _MOST_ROWS:
        return combinations
    return [(row,) for rows in tables for row in rows]


def _rows(table: DataTable, scope: Scope) -> list[_Binding] | None:
    """None for a table that is only known when the tests run."""
    listed = rows_of(scope.value(table.rows), scope)
    if listed is None:
        source = scope.definition(table.rows.callee if table.rows.kind == Kind.CALL else table.rows)
        last = source.node.body.last if source and source.node.kind == Kind.FUNCTION else EMPTY
        if source and last.kind == Kind.RETURN:
            inside = source.scope.inner(source.node.body)
            listed = rows_of(inside.value(last.value), inside)
    if listed is None or (table.rows.kind == Kind.NAME and items(scope.value(table.rows)) == ()):
        return None  # an empty variable is filled later
    rows = []
    for item, when in listed:
        values, marks = language_in(scope.module).row(item, table, scope)
        marks = [*marks, *([Mark(Effect.SKIP, item, negation(when))] if when != ALWAYS else [])]
        rows.append((table.target, values, tuple(mark._replace(path=scope.path) for mark in marks)))
    return rows
