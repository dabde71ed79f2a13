"""Reading a guard as a `Condition`, through the constants, flags and predicates of the test code."""

from checks.suite.condition import ALWAYS, Condition, both, condition_of, mapped, negation
from checks.suite.scope import Definition, Module, Scope, once_per_module
from checks.syntax.bindings import VARYING, assignment_lines, bindings
from checks.syntax.node import EMPTY, SCALARS, Kind, Node
from checks.syntax.show import show
from checks.syntax.values import respelled, result_of


def read_guard(node: Node, scope: Scope) -> Condition:
    flags = {part.text for part in node.walk() if part.kind == Kind.NAME and _may_change(part.text, scope)}
    opaque = respelled(node, {name: Node(Kind.OTHER, name) for name in flags}) if flags else node
    opened = _opened(scope.value(opaque), scope, 0)
    answers = {show(term): answer for term in _operands(opened) if (answer := _answer(term, scope))}

    def explained(test: Condition) -> Condition:
        if (answer := answers.get(test.variable)) is None:
            return test
        return test._replace(means=condition_of(answer) if test.op == "is" else test._replace(variable=show(answer)))

    return mapped(condition_of(opened), explained) if answers else condition_of(opened)


def choices(node: Node, scope: Scope) -> list[tuple[Node, Condition]]:
    """The values that `a if test else b` may have, each with its condition. Any other node has itself."""
    if node.kind != Kind.IF:
        return [(node, ALWAYS)]
    test = read_guard(node.condition, scope)
    ways = (node.then, test), (node.otherwise, negation(test))
    return [(value, both(when, inner)) for way, when in ways for value, inner in choices(way, scope)]


def returned(function: Definition, call: Node, depth: int = 0) -> Node | None:
    """What a call gives, as one expression."""
    inner = function.scope.inner()
    for parameter, argument in zip(function.node.parameters, call.arguments, strict=False):
        inner.bind(parameter, argument)
    result = result_of(function.node.body.kids)
    return result and _opened(inner.value(result), inner, depth + 1)


def final_value(name: Node, scope: Scope) -> Node | None:
    """What a file or group leaves in a variable that it sets more than once. Unknown if a function sets it too."""
    block, module = scope.block or EMPTY, scope.module

    def work() -> Node | None:
        setters = module.once(_setters, lambda: _setters(block), block).get(name.text, [])
        lines = {line for node in setters for line in range(node.line, node.end + 1)}
        is_known = setters and _assigned_at(module)[name.text] <= lines
        return result_of((*setters, name.made(Kind.RETURN, "", name))) if is_known else None

    return module.once((final_value, name.text), work, block) if name.kind == Kind.NAME else None


def _opened(node: Node, scope: Scope, depth: int) -> Node:
    """Replace the calls of one-line predicates by what they return, so that a guard cannot hide behind one."""
    if node.kind in (Kind.UNARY, Kind.BINARY):
        return node._replace(kids=tuple(_opened(kid, scope, depth) for kid in node.kids))
    found = scope.definition(node.callee if node.kind == Kind.CALL else node) if depth < 3 else None
    if found is None or found.settled or found.node.kind in (Kind.CLASS, Kind.BLOCK) or found.node is VARYING:
        return node
    if found.node.kind != Kind.FUNCTION:
        is_fixed = node.kind != Kind.CALL and not _is_default(node, found, scope)
        return found.scope.value(found.node) if is_fixed else node
    body = found.node.body
    is_one_line = len(body.kids) == 1 and body.first.kind == Kind.RETURN and body.first.kids
    return (is_one_line and returned(found, node, depth)) or node


def _operands(node: Node) -> list[Node]:
    is_made_up = node.kind in (Kind.UNARY, Kind.BINARY, Kind.IF)
    return [term for kid in node.kids for term in _operands(kid)] if is_made_up else [node]


def _answer(term: Node, scope: Scope) -> Node | None:
    """What a flag that is set more than once comes to, or a predicate that the change edits."""
    found = scope.definition(term.callee if term.kind == Kind.CALL else term)
    if found is None or found.settled:
        return None
    if found.node.kind == Kind.FUNCTION and term.kind == Kind.CALL and _is_edited(found):
        return returned(found, term) or term.made(Kind.CALL, "", term, found.node.body)
    value = final_value(term, found.scope) if found.node is VARYING else None
    return value and found.scope.value(value)


def _setters(block: Node) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for statement in block.kids:
        for name in dict(bindings(block._replace(kids=(statement,)))):
            found.setdefault(name, []).append(statement)
    return found


def _is_edited(function: Definition) -> bool:
    module = function.scope.module
    source, other = module.text_of(function.node), module.project.other
    other_text = other.text(module.path) if other else ""
    return source.partition("(")[0] in other_text and source not in other_text


def _may_change(name: str, scope: Scope) -> bool:
    """Whether a name of a file or group has a first value only, as `let ready = false` has if a hook sets it."""
    found = scope.lookup(name)
    is_flag = found is not None and not found.settled and found.node.kind in SCALARS
    return found is not None and is_flag and bool(_assigned_at(found.scope.module)[name] - {found.node.line})


def _is_default(member: Node, found: Definition, scope: Scope) -> bool:
    """Whether a member may get another value: some code assigns it, or it is a field of a library's settings."""
    if any(_assigned_at(module)[f".{member.text}"] for module in (scope.module, found.scope.module)):
        return True
    is_own = any(found.scope.owner is home.owner for home in scope.lineage())
    owner = found.scope.owner
    if owner is None or is_own:
        return False
    return len(owner.bases) > len(found.scope.bases) or any(it.kind != Kind.OTHER for it in owner.decorators)


@once_per_module
def _assigned_at(module: Module) -> dict[str, set[int]]:
    return assignment_lines(module.lines, needs_global=module.language.name in ("Python", "Ruby"))
