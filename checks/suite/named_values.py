"""Values and answers that a check takes from elsewhere in the test code: settings, fixtures and one-line functions."""

from operator import is_

from checks.suite.language import language_in
from checks.suite.model import Helper, Place
from checks.suite.scope import Definition, Module, Scope, is_unknown, once_per_module
from checks.syntax.node import Kind, Node, is_literal, is_null
from checks.syntax.values import folded, number, truth

_DEEPEST = 3  # settings that are made of other settings
_COMPOSITE = (Kind.BINARY, Kind.UNARY, Kind.LIST, Kind.MAP, Kind.PAIR, Kind.KEYWORD, Kind.IF, Kind.INDEX)
_COMPARISONS = ("__eq__", "equals", "Equals", "==", "asymmetricMatch", "__contains__", "matches", "matchesSafely")


def with_settings(node: Node, scope: Scope, depth: int = 0) -> Node:
    """`self.LIMIT * 2` as `5 * 2`, where test code gives that member, fixture or function one literal value."""
    if node.kind in _COMPOSITE or (node.kind == Kind.CALL and node.all_arguments):
        start = node.kids[: node.kind == Kind.CALL]
        kids = (*start, *(with_settings(kid, scope, depth) for kid in node.kids[len(start) :]))
        return node if all(map(is_, kids, node.kids)) else folded(node._replace(kids=kids))
    source = _source_of(node, scope) if depth < _DEEPEST else None
    if source is None:
        return node
    value = with_settings(source.scope.value(source.node), source.scope, depth + 1)
    is_placeholder = is_null(value) or (value.kind in (Kind.LIST, Kind.MAP) and not value.kids)
    return value if (is_literal(value) or number(value) is not None) and not is_placeholder else node


def _source_of(node: Node, scope: Scope) -> Definition | None:
    """The expression that a member, a fixture or a call with no arguments stands for."""
    if node.kind == Kind.NAME:
        given = scope.lookup(node.text)
        if given is None:
            values = _undeclared_numbers(scope.module).get(node.text, [])
            return Definition(values[0], scope.module.scope) if len(values) == 1 else None
        return _returned(_fixture_named(node, scope)) if given and given.settled and is_unknown(given.node) else None
    if node.kind == Kind.CALL:
        return _returned(scope.definition(node.callee))
    if node.kind != Kind.ATTR or not (node.dotted or node.owner.dotted == "type"):
        return None
    found = scope.definition(node)
    is_own = node.owner.dotted in scope.module.language.self_names
    members = scope.module.once((_assigned_members, scope.instance), lambda: _assigned_members(scope)) if is_own else {}
    if assigned := members.get(node.text):
        return assigned[0] if len(assigned) == 1 and found is None else None
    return found if found is None or found.node.kind != Kind.FUNCTION else _returned(found)


@once_per_module
def _undeclared_numbers(module: Module) -> dict[str, list[Node]]:
    """What hooks assign to variables such as `let limit;` or `@limit`, where that is always a number."""
    found: dict[str, list[Node]] = {}
    for node in module.tree.root.walk() if module.language.name in ("JavaScript", "Ruby") else ():
        if node.kind == Kind.ASSIGN and node.target.kind == Kind.NAME:
            found.setdefault(node.target.text, []).append(node.value if node.text == "=" else node)
    return {name: values for name, values in found.items() if all(number(value) is not None for value in values)}


def _fixture_named(name: Node, scope: Scope) -> Definition | None:
    asking = name.made(Kind.FUNCTION, "", name.made(Kind.PARAMS, "", name), name.made(Kind.BLOCK))
    return next(iter(language_in(scope.module).fixtures(asking, scope, False)), None)


def _assigned_members(scope: Scope) -> dict[str, list[Definition]]:
    """Each `self.name = value` in the enclosing class and its bases."""
    names = scope.module.language.self_names
    found: dict[str, list[Definition]] = {}
    for home in scope.lineage():
        for node in home.block.walk() if home.block else ():
            if node.kind == Kind.ASSIGN and node.target.kind == Kind.ATTR and node.target.owner.dotted in names:
                found.setdefault(node.target.text, []).append(Definition(node.value, home))
    return found


def _returned(function: Definition | None) -> Definition | None:
    """What a function gives whose only statement is a `return`."""
    if function is None or function.node.kind != Kind.FUNCTION or len(function.node.body.kids) != 1:
        return None
    statement = function.node.body.first
    inside = function.scope.inner()
    inside.bind(function.node.signature, None)
    return Definition(statement.value, inside) if statement.kind == Kind.RETURN and statement.kids else None


def answer_of(call: Node, scope: Scope) -> Node | None:
    """What a one-line function of the test code returns, in its caller's terms: a page's `can_pay()`, say."""
    function = language_in(scope.module).called(call, scope) if call.kind == Kind.CALL else None
    returned = _returned(function)
    if function is None or returned is None:
        return None
    self_names = returned.scope.module.language.self_names
    parameters = [parameter for parameter in function.node.parameters if parameter.text not in self_names]
    for parameter, argument in zip(parameters, call.arguments, strict=False):
        returned.scope.bind(parameter, scope.value(argument), scope)
    for name in self_names if call.receiver else ():
        returned.scope.bind(Node(Kind.NAME, name), call.receiver and scope.value(call.receiver), scope)
    return returned.scope.value(returned.node)


def comparison_of(value: Node, scope: Scope) -> Helper | None:
    """How a value compares itself with others, where the test code says so."""
    if value.kind == Kind.MAP and (method := value.keyword("asymmetricMatch")):
        return helper_of(Definition(method, scope))
    found = scope.definition(value) if value.kind == Kind.CALL and value.dotted else None
    if found is None or found.node.kind != Kind.CLASS:
        return None
    return helper_of(next(filter(None, map(found.scope.of_class(found.node).member, _COMPARISONS)), None))


def cleaner_of(subject: Node, scope: Scope) -> Helper | None:
    """The `clean` of `clean(render(page))`."""
    takes_result = any(argument.kind == Kind.CALL for argument in subject.arguments)
    return helper_of(scope.definition(subject.callee)) if takes_result else None


def helper_of(found: Definition | None) -> Helper | None:
    if found is None or found.node.kind != Kind.FUNCTION:
        return None
    return Helper(found.node, Place(found.scope.path, found.node.line, found.node.end))


def always_agrees(function: Node) -> bool:
    """Whether every answer of a function is `true`, or Jest's `{ pass: true }`."""
    results = [node.value for node in function.walk() if node.kind == Kind.RETURN] if function.kids else []
    results = [result.keyword("pass") or result for result in results if result.kind != Kind.TEMPLATE]
    answers = [result for result in results if result.kind != Kind.STRING]  # those are of its `message` function
    return bool(answers) and all(answer.kind == Kind.CONSTANT and truth(answer) for answer in answers)
