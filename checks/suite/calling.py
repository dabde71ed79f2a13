"""What a call in a test runs, and with which values."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from checks.suite.language import language_in
from checks.suite.matchers import is_matcher
from checks.suite.model import Accepts, Check
from checks.suite.scope import Definition, Scope
from checks.syntax.node import EMPTY, NULL, Kind, Node
from checks.syntax.show import show

_CHECKING_NAME = re.compile(r"_*([Aa]ssert|[Ee]xpect|[Vv]erify|refute|must(?=_)|wont(?=_))([A-Z_]|$)")
_CHECKS_OR_WAITS = re.compile(r"assert|expect|verif|check|should|ensure|valid|wait|until|must|require", re.IGNORECASE)
_LONGEST_SPELLING = 200


def helper_called(call: Node, scope: Scope) -> Definition | None:
    """The function in test code that a call runs. Among overloads, the one with as many parameters."""
    language = language_in(scope.module)
    found = language.called(call, scope) if call.callee.kind != Kind.FUNCTION else None
    if found is None or found.node.kind != Kind.FUNCTION:
        return None
    rivals = found.scope.overloads.get(found.node.text, ()) if not language.redefines else ()
    fitting = [rival for rival in rivals if len(rival.parameters) == len(call.kids) - 1]
    return found._replace(node=fitting[0]) if fitting else found


def entered(function: Definition, call: Node | None, caller: Scope) -> Scope:
    """The scope of one run of a function. With no call, as for a callback, its parameters are unknown."""
    scope = function.scope.inner()
    parameters = [p for p in function.node.parameters if p.text not in scope.module.language.self_names]
    if call is not None and call.last.kind == Kind.FUNCTION and scope.module.language.name == "Ruby":
        scope.bind(Node(Kind.NAME, "yield"), call.last, caller)
    for index, parameter in enumerate(parameters):
        name = parameter.first if parameter.kind in (Kind.ASSIGN, Kind.SPREAD) else parameter
        rest = call.arguments[index:] if call else ()
        given = call and (call.keyword(name.text) or next(iter(rest), None))
        if parameter.kind == Kind.SPREAD:
            scope.bind(name, caller.value(parameter.made(Kind.LIST, "", *rest)) if rest else None, caller)
        elif given is not None:
            scope.bind(name, given if given.kind == Kind.FUNCTION else caller.value(given), caller)
            if given.kind != Kind.FUNCTION and len(show(spelled := caller.spelled(given))) < _LONGEST_SPELLING:
                scope.spellings[name.text] = spelled
        elif call is not None and parameter.kind == Kind.ASSIGN:
            scope.bind(name, scope.value(parameter.value))
        else:
            omitted = call is not None and parameter.kind == Kind.NAME and call.last.kind != Kind.SPREAD
            scope.bind(name, NULL if omitted else None)
    return scope


def outside_functions(node: Node) -> Iterator[Node]:
    """The parts of some code that run with it. A function's own statements run only where it is called."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node.kind not in (Kind.FUNCTION, Kind.CLASS, Kind.UNREAD):
            yield node
            pending += reversed(node.kids)


def is_named_in_config(call: Node, scope: Scope) -> bool:
    """Whether a call is of a function that the configuration's `assertions` lists, by its name or its full name."""
    patterns = scope.module.project.checking_names
    names = (call.name, call.dotted, scope.qualified(call)) if patterns else ()
    return any(fnmatchcase(name, pattern) for pattern in patterns for name in names if name)


def is_checker(function: Node, call: Node | None) -> bool:
    """Whether a function's name says that it is there to fail a test."""
    name = function.text or (call.name if call else "")
    return bool(_CHECKS_OR_WAITS.search(name) or (call and call.receiver and is_matcher(name)))


def unknown_checks(call: Node) -> list[Check]:
    """A function that is out of sight counts as a check where it is named like one. A bare `expect(x)` does not."""
    return [custom_check(call)] if _CHECKING_NAME.match(call.name) and call.name != "expect" else []


def custom_check(call: Node) -> Check:
    """A call that is known to check its first argument, in some way, against the others."""
    subject = call.arguments[0] if call.arguments else call.receiver or EMPTY
    rest = call.made(Kind.LIST, "", *call.all_arguments[1:])
    return Check(subject, Accepts.CUSTOM, rest if rest.kids else None, how=call.name)


def step_title(node: Node, scope: Scope) -> str:
    """The title in `test.step("...")` and its kin."""
    if node.kind != Kind.CALL or node.name not in ("step", "Step") or not node.arguments:
        return ""
    title = scope.value(node.arguments[0])
    return title.text if title.kind == Kind.STRING else show(title).strip('"') if title.kind == Kind.TEMPLATE else ""
