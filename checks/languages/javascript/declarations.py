"""How the runners declare tests, groups and hooks, and how they skip, focus and retry them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.suite.condition import ALWAYS, NEVER, Condition, atom, both, either, negation
from checks.suite.guard import choices, final_value, read_guard, returned
from checks.suite.language import DataTable, Declaration, Declares
from checks.suite.model import Effect, Mark
from checks.suite.scope import Scope, is_unknown
from checks.suite.uncalled import yields
from checks.syntax.bindings import VARYING
from checks.syntax.node import EMPTY, Kind, Node, links
from checks.syntax.show import show
from checks.syntax.values import items, number

_TESTS = ("it", "test", "specify", "Scenario")
_GROUPS = ("describe", "context", "suite")
_HOOKS = ("before", "after", "beforeEach", "afterEach", "beforeAll", "afterAll", "setup", "teardown")
_PARTS = {
    **dict.fromkeys(_TESTS, Declares.TEST),
    **dict.fromkeys(_GROUPS, Declares.GROUP),
    **dict.fromkeys(_HOOKS, Declares.HOOK),
}
_PREFIXES = {"x": Effect.SKIP, "f": Effect.FOCUS}
_MODIFIERS = {
    **dict.fromkeys(("skip", "fixme", "todo", "ignore", "skipIf"), Effect.SKIP),
    **dict.fromkeys(("fail", "fails", "failing", "expectFailure"), Effect.EXPECT_FAILURE),
    "only": Effect.FOCUS,
}
_NO_DECLARATION = {"step", "use", "extend", "configure", "info", "setTimeout", "slow", "expect", "scoped"}
_RUNNER_MODULE = re.compile(r"^(@playwright/test|node:test|bun:test|vitest|@jest/globals)$")
_TITLES = (Kind.STRING, Kind.TEMPLATE)


class _Runner(NamedTuple):
    """A function that declares something, with what its modifiers have said so far."""

    part: Declares
    marks: tuple[Mark, ...] = ()
    rows: Node | None = None
    spreads: bool = False


def declared(statement: Node, scope: Scope) -> Declaration | None:
    if statement.kind == Kind.ASSIGN:
        return _exported_suite(statement, scope)
    if statement.kind == Kind.PAIR and statement.value.kind == Kind.FUNCTION:
        return Declaration(Declares.TEST, statement.key.text, statement.value)
    if statement.kind != Kind.CALL:
        return None
    if statement.name in ("timeout", "retries", "slow") and statement.receiver and statement.receiver.kind == Kind.CALL:
        inner = declared(statement.receiver, scope)
        retries = [_retry(statement, a, scope) for a in statement.arguments if statement.name == "retries"]
        return inner and inner._replace(marks=[*inner.marks, *retries])
    runner = _runner(statement.callee, scope, 0) or _looks_declared(statement, scope)
    arguments = statement.arguments
    if runner is None or not arguments:
        return None
    bodies = [a for a in arguments if a.kind == Kind.FUNCTION]
    bodies = bodies or [a for a in arguments[runner.part is not Declares.HOOK :] if a.kind in (Kind.NAME, Kind.CALL)]
    first = arguments[0]
    titled = first.kind in _TITLES or (first.is_a(Kind.BINARY, "+"))
    if not titled and runner.marks and (len(arguments) < 2 or arguments[-1].kind in _TITLES):
        return None  # Playwright's `test.skip(condition, reason)`, which is a mark
    body = next(iter(bodies), None)
    if body is None and not titled and first.kind == Kind.MAP:
        body, first = first.keyword("fn"), first.keyword("name") or first
    options = [scope.value(a) if a.kind == Kind.NAME else a for a in arguments]
    marks = [*runner.marks, *(mark for option in options for mark in _options(option, scope))]
    if body and body.kind == Kind.FUNCTION and body.signature.text == "*" and not yields(body.body):
        marks.append(Mark(Effect.SKIP, body._replace(end=body.line)))  # most runners never start a generator
    tags = [tag.text for option in options for tag in (option.keyword("tag", "tags") or EMPTY).walk()]
    name = first.text if first.kind == Kind.STRING else "" if first is body else show(first).strip('"')
    tables = _tables(runner, body, scope)
    return Declaration(runner.part, name, body, marks, tables, list(filter(None, tags)))


def _runner(node: Node, scope: Scope, depth: int) -> _Runner | None:
    if depth > 12:
        return None
    if node.kind == Kind.NAME:
        return _named_runner(node, scope, depth)
    if node.kind == Kind.IF:  # `(ready ? it : it.skip)(...)`
        sides = [(_runner(way, scope, depth + 1), when) for way, when in choices(node, scope)]
        marks = [mark._replace(when=both(c, mark.when)) for side, c in sides if side for mark in side.marks]
        return next((side._replace(marks=tuple(marks)) for side, _ in sides if side), None)
    if node.kind == Kind.CALL and node.callee.kind == Kind.NAME:  # `describeIf(ready)(...)`
        maker = scope.definition(node.callee)
        is_function = maker is not None and maker.node.kind == Kind.FUNCTION
        made = returned(maker, scope.value(node)) if maker and is_function else None
        return made and _at(node, scope, _runner(made, scope, depth + 1))
    if node.kind == Kind.INDEX and node.subscript.kind == Kind.STRING:
        node = node.made(Kind.ATTR, node.subscript.text, node.owner)
    if node.receiver is None:
        return None
    name, arguments = node.name, node.arguments
    runner = _runner(node.receiver, scope, depth + 1)
    if runner is None:  # `Deno.test`, `QUnit.test`, or a runner imported whole
        whole = node.receiver.kind == Kind.NAME and re.search(
            r"Deno|QUnit|[tv]ap|vitest|jest|mocha", node.receiver.text
        )
        whole = whole or ((found := scope.lookup(node.receiver.text)) and _RUNNER_MODULE.search(found.node.text))
        return _Runner(_PARTS[name]) if whole and name in _PARTS else None
    if name in _NO_DECLARATION:
        return _Runner(runner.part) if name == "extend" and node.kind == Kind.CALL else None
    if name in ("each", "for") and arguments:
        return runner._replace(rows=_rows(arguments[0]), spreads=name == "each")
    if name in ("runIf", "if", "skipIf", "todoIf", "failingIf") and arguments:
        when = read_guard(arguments[0], scope)
        effect = Effect.EXPECT_FAILURE if name == "failingIf" else Effect.SKIP
        mark = Mark(effect, _modifier(node), negation(when) if name in ("runIf", "if") else when, path=scope.path)
        return runner._replace(marks=(*runner.marks, mark))
    if name in _MODIFIERS:
        return runner._replace(marks=(*runner.marks, Mark(_MODIFIERS[name], _modifier(node), path=scope.path)))
    return runner._replace(part=_PARTS.get(name, runner.part))


def _modifier(node: Node) -> Node:
    return node._replace(line=node.end if node.kind == Kind.ATTR else node.line)


def _at(use: Node, scope: Scope, runner: _Runner | None) -> _Runner | None:
    """A runner that is made elsewhere has its marks where it is used."""
    return runner and runner._replace(marks=tuple(mark._replace(node=use, path=scope.path) for mark in runner.marks))


def _named_runner(node: Node, scope: Scope, depth: int) -> _Runner | None:
    name = node.text
    found = scope.lookup(name)
    if found is not None and found.node.kind == Kind.IMPORT:
        name = found.node.imported_name or ("test" if found.node.text in ("node:test", "ava", "tape") else name)
        found = scope.definition(node) if name not in _PARTS else None
    if found is not None and found.node is VARYING:
        found = found._replace(node=final_value(node, found.scope) or VARYING)
    if found is not None and found.node.text != name and (runner := _runner(found.node, found.scope, depth + 1)):
        return _at(node, scope, runner)
    if found is not None and found.node.kind == Kind.FUNCTION:
        return None
    if name in _PARTS:
        return _Runner(_PARTS[name])
    if name[:1] in _PREFIXES and name[1:] in (*_TESTS, *_GROUPS):
        return _Runner(_PARTS[name[1:]], (Mark(_PREFIXES[name[0]], node),))
    is_renamed = name != node.text and node.text in _PARTS  # `import { journey as it }`
    return _Runner(_PARTS[node.text]) if is_renamed else None


def _looks_declared(statement: Node, scope: Scope) -> _Runner | None:
    """`journey("pays", async () => { expect(...) })` is a test, whatever its imported runner is called."""
    root, *modifiers = links(statement.callee)
    given, found = statement.arguments, scope.lookup(root.text)
    is_shaped = len(given) > 1 and given[0].kind in _TITLES and given[-1].kind == Kind.FUNCTION
    is_known_modifier = all(link.name in _MODIFIERS or link.name in _PARTS for link in modifiers)
    if not (is_shaped and is_known_modifier and root.kind == Kind.NAME and found and found.node.kind == Kind.IMPORT):
        return None
    inner = [node for node in given[-1].body.walk() if node.kind == Kind.CALL]
    is_group = any(_is_titled_block(node, root.text) for node in inner)
    if not is_group and not any(node.dotted.startswith(("expect", "assert")) for node in inner):
        return None
    marks = tuple(
        Mark(_MODIFIERS[it.name], _modifier(it), path=scope.path) for it in modifiers if it.name in _MODIFIERS
    )
    return _Runner(Declares.GROUP if is_group else Declares.TEST, marks)


def _is_titled_block(call: Node, runner: str) -> bool:
    is_step = call.name == "step"
    return links(call.callee)[0].text in (*_PARTS, runner) and call.last.kind == Kind.FUNCTION and not is_step


def _options(options: Node, scope: Scope, depth: int = 0) -> Iterator[Mark]:
    for way, when in choices(options, scope) if depth < 3 else ():
        yield from (mark._replace(when=both(when, mark.when)) for mark in _entries(way, scope, depth))


def _entries(options: Node, scope: Scope, depth: int) -> Iterator[Mark]:
    for pair in options.kids if options.kind == Kind.MAP else ():
        key = pair.key.text if pair.kind == Kind.PAIR else ""
        if pair.kind == Kind.SPREAD:
            yield from (mark._replace(node=pair) for mark in _options(scope.value(pair.value), scope, depth + 1))
        elif key in _MODIFIERS:
            yield Mark(_MODIFIERS[key], pair, read_guard(pair.value, scope))
        elif key in ("retry", "retries"):
            yield _retry(pair, pair.value, scope)


def _retry(node: Node, count: Node, scope: Scope) -> Mark:
    numbers = [value for part in scope.value(count).walk() if (value := number(part)) is not None]
    return Mark(Effect.RETRY, node, times=max(numbers, default=1))


def _rows(table: Node) -> Node:
    """A tagged template is a table with a line of column names."""
    if table.kind != Kind.TEMPLATE:
        return table
    names = table.first.text.replace("|", " ").split()
    cells = [cell for cell in table.rest if cell.kind != Kind.STRING or cell.text.strip(" |\n\t")]
    rows = [cells[start : start + len(names)] for start in range(0, len(cells), len(names) or 1)]
    maps = [
        row[0].made(
            Kind.MAP, "", *(c.made(Kind.PAIR, "", c.made(Kind.STRING, n), c) for n, c in zip(names, row, strict=False))
        )
        for row in rows
        if row
    ]
    return table.made(Kind.LIST, "", *maps)


def _tables(runner: _Runner, body: Node | None, scope: Scope) -> list[DataTable]:
    if runner.rows is None:
        return []
    parameters = body.signature if body and body.kind == Kind.FUNCTION else Node(Kind.PARAMS)
    rows = items(scope.value(runner.rows)) or ()
    spread = runner.spreads and all(row.kind == Kind.LIST for row in rows)
    return [DataTable(parameters if spread or not parameters.kids else parameters.first, runner.rows)]


def _exported_suite(statement: Node, scope: Scope) -> Declaration | None:
    """Mocha's exports style, nodeunit and expresso: an object whose keys are sentences."""
    target, value = statement.kids
    if target.kind == Kind.INDEX and target.owner.dotted in ("exports", "module.exports"):
        return Declaration(Declares.TEST, target.subscript.text, value) if value.kind == Kind.FUNCTION else None
    if target.text != "default" or value.kind != Kind.MAP:
        return None
    if not any(pair.kind == Kind.PAIR and re.match(r"test|\S+ ", pair.key.text) for pair in value.kids):
        return None
    suite = value.made(Kind.FUNCTION, "", Node(Kind.PARAMS), value.made(Kind.BLOCK, "", *value.kids))
    return Declaration(Declares.GROUP, "", suite)


def statement_marks(node: Node, scope: Scope) -> Iterator[Mark]:
    """Marks that are calls of their own: `this.skip()`, `test.fixme(isMobile)`, `jest.retryTimes(3)`."""
    if node.kind != Kind.CALL:
        return
    name, arguments, receiver = node.name, node.arguments, node.receiver
    if name in ("retries", "retryTimes") and arguments and receiver and receiver.text in ("this", "jest"):
        yield _retry(node, arguments[0], scope)
    elif name == "configure" and arguments and receiver and receiver.name == "describe":
        yield from _options(arguments[0], scope)
    elif node.dotted == "fc.pre" and arguments:  # fast-check's assumption
        yield Mark(Effect.SKIP, node, negation(read_guard(arguments[0], scope)))
    elif receiver is None:
        given = scope.lookup(name)
        if (name == "pending" and given is None) or (name == "skip" and given and is_unknown(given.node)):
            yield Mark(Effect.SKIP, node, _in_body(arguments, scope))
    elif skipped_part(node, scope) != NEVER:
        return
    elif name in ("skip", "fixme", "todo", "fail") and _is_context(receiver, name, arguments, scope):
        yield Mark(_MODIFIERS[name], node, _in_body(arguments, scope))


def skipped_part(call: Node, scope: Scope) -> Condition:
    """Where a subtest or step does not count: `t.test("adds", { todo: true }, ...)`, `step.skip(true)`."""
    receiver = call.receiver
    if receiver is None:
        return NEVER
    if call.last.kind == Kind.FUNCTION and call.name in ("skip", "todo") and receiver.name in ("step", "test", "t"):
        return ALWAYS if call.arguments[0].kind in _TITLES else NEVER
    if call.last.kind == Kind.FUNCTION and call.name in ("test", "step"):
        marks = (mark for option in call.arguments[1:-1] for mark in _options(scope.value(option), scope))
        return either(*(mark.when for mark in marks if mark.effect in (Effect.SKIP, Effect.EXPECT_FAILURE)))
    return _in_body(call.arguments, scope) if call.dotted == "step.skip" else NEVER


def _is_context(receiver: Node, name: str, arguments: tuple[Node, ...], scope: Scope) -> bool:
    """Whether a call is on the runner or on the test's own context, not on a product object."""
    root = links(receiver)[0]
    if (runner := _runner(root, scope, 0)) is not None and runner.part is Declares.TEST:
        return receiver is root or receiver.name == "info"
    given = scope.lookup(receiver.text) if receiver.kind == Kind.NAME else None
    if receiver.text == "this":
        return name == "skip" and not arguments and scope.instance is None
    if given is None or not is_unknown(given.node) or any(argument.kind == Kind.NUMBER for argument in arguments):
        return False
    known = receiver.text in ("t", "ctx", "context", "testInfo", "info", "testContext")
    return (
        (known and (name != "fail" or "nfo" in receiver.text)) or name == "fixme" or (name == "skip" and not arguments)
    )


def _in_body(arguments: tuple[Node, ...], scope: Scope) -> Condition:
    if not arguments or arguments[0].kind in _TITLES:
        return ALWAYS
    if arguments[0].kind == Kind.FUNCTION:
        last = arguments[0].body.last
        return read_guard(last.value, scope) if last.kind == Kind.RETURN and last.kids else atom(show(arguments[0]))
    return read_guard(arguments[0], scope)
