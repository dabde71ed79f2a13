"""Checks that every framework here has under some name: on what was thrown, and on the calls that a mock received."""

import re
from collections.abc import Sequence

from checks.suite.matchers import facet, length, matched, raises
from checks.suite.model import Accepts, Check
from checks.suite.scope import Scope
from checks.syntax.node import EMPTY, Kind, Node, links

ONCE = Node(Kind.NUMBER, "1")
NEVER_CALLED = Node(Kind.NUMBER, "0")
# However a test gets hold of an exception, it is known by this name, so that one style can replace another.
THROWN = Node(Kind.NAME, "thrown")

PHP_TYPES = {"array", "string", "int", "bool", "float", "numeric", "object"}
PHP_TYPES |= {"callable", "iterable", "resource", "scalar"}

_CATCHES = re.compile(
    r"(assert|expect|should|Should)(Throws?|Fails)\w{0,40}|Throws?(Any|Exception|Exactly)?(Async)?"
    r"|catch(Throwable|\w{0,40}Exception)\w{0,40}"
)
_ERROR_NAME = re.compile(r"\$?(e|ex|exc|t|err|error|expected|thrown|\w*[eE]xception|[a-z]{1,3}e)\d?")
_ERROR_PARTS = {"getMessage": "message", "Message": "message", "message": "message"}
_ERROR_PARTS |= {"getCause": "cause", "InnerException": "cause", "cause": "cause", "getPrevious": "cause"}
_ANY = re.compile(r"(any|Any|IsAny|isA|isNotNull|notNull|nullable|Ignored|_$|isInstanceOf|isType|ofType)")
_CAPTURES = re.compile(r"capture\w*|Do")
_EQUAL = {"eq", "same", "refEq", "equalTo", "identicalTo"}


def throws(act: Node, kind: Node | None, scope: Scope, negated: bool = False) -> Check:
    """`act` is a function, its name, or EMPTY where the reader knows it."""
    found = scope.lookup(act.text) if act.kind == Kind.NAME else None
    if found is not None and found.node.kind == Kind.FUNCTION and not found.node.text:
        act = found.node
    elif act.kind == Kind.ATTR:
        act = act.made(Kind.CALL, "", act)
    check = raises(act, kind)
    subject = check.subject.value if check.subject.kind == Kind.ASSIGN else check.subject
    return check._replace(subject=subject, negated=negated)


def on_message(matcher: str, expected: Node) -> list[Check]:
    return matched(matcher, facet(THROWN, "message"), [expected])


def plainly(check: Check, scope: Scope) -> Check:
    """One spelling for a check, whether a matcher or the standard library does the work."""
    subject, given = check.subject, check.subject.arguments
    if check.accepts is Accepts.EXACT and subject.name in ("getClass", "GetType") and subject.receiver and not given:
        check = check._replace(subject=subject.receiver, accepts=Accepts.TYPE)
    elif check.accepts is Accepts.PRESENCE and check.how == "truthy" and (meant := _predicate(subject)):
        check = check._replace(subject=meant.subject, accepts=meant.accepts, expected=meant.expected, how=meant.how)
    return _about_thrown(check, scope)


def _predicate(call: Node) -> Check | None:
    name, given = call.name, call.arguments
    if name == "Any" and call.receiver and given:
        return Check(call.receiver, Accepts.SUBSET, given[0])
    if name == "Any" and call.receiver:
        return Check(call.receiver, Accepts.PRESENCE, how="some")
    if name in ("in_array", "array_key_exists") and given[1:]:
        return Check(given[1], Accepts.SUBSET, given[0])
    if name in ("strpos", "str_contains") and given[1:]:
        return Check(given[0], Accepts.SUBSET, given[1])
    if name == "isset" and given and given[0].kind == Kind.INDEX:
        return Check(given[0].owner, Accepts.SUBSET, given[0].subscript)
    if name.startswith("is_") and name[3:] in PHP_TYPES and given:
        return Check(given[0], Accepts.TYPE, call.made(Kind.STRING, name[3:]))
    return None


def ignoring(subject: Node, *what: Node) -> Node:
    """The subject of a comparison that overlooks some fields, or case. The reader knows `omit` for a loss."""
    return subject.made(Kind.CALL, "", facet(subject, "omit"), *what)


def _about_thrown(check: Check, scope: Scope) -> Check:
    """The check with a caught exception, and its message and cause, under their common names."""
    chain = links(check.subject)
    start = next((index for index, link in enumerate(chain) if _is_thrown(link, chain[index + 1 :], scope)), None)
    if start is None or check.accepts is Accepts.RAISES:
        return check
    caught = scope.value(chain[-1])
    if check.accepts is Accepts.TYPE and caught.name == "catchThrowable" and caught.arguments and not check.negated:
        return throws(caught.arguments[0], check.expected, scope)._replace(stated=check._replace(subject=THROWN))
    subject = THROWN
    for link in chain[start + 1 :]:
        if link.name in _ERROR_PARTS and not link.arguments:
            subject = facet(subject, _ERROR_PARTS[link.name])
        elif link.kind == Kind.CALL and link.receiver is not None:
            subject = link._replace(kids=(facet(subject, link.name), *link.all_arguments))
        else:
            subject = link._replace(kids=(subject, *link.rest))
    return check._replace(subject=subject)


def _is_thrown(node: Node, following: Sequence[Node], scope: Scope) -> bool:
    value = scope.value(node) if node.kind == Kind.NAME else node
    if value.kind == Kind.CALL:
        return _CATCHES.fullmatch(value.name) is not None
    is_looked_into = bool(following) and following[0].name in _ERROR_PARTS
    return value.kind == Kind.NAME and is_looked_into and _ERROR_NAME.fullmatch(value.text) is not None


def received(method: Node, arguments: Sequence[Node], times: Node | None = ONCE, how: str = "equal") -> list[Check]:
    """A mock's method was called so often, with these arguments. Each argument is a check, which a wildcard loosens."""
    if times is not None and times.is_a(Kind.NUMBER, NEVER_CALLED.text):
        return matched("equal", length(facet(method, "calls", *filter(_is_particular, arguments))), [times])
    checks = matched(how, length(facet(method, "calls")), [times]) if times else []
    for index, argument in enumerate(arguments):
        subject = facet(method, "argument", method.made(Kind.NUMBER, str(index + 1)))
        if _ANY.match(argument.name) and argument.kind != Kind.NAME:
            checks.append(Check(subject, Accepts.PRESENCE, how="defined"))
        elif argument.kind == Kind.CALL and argument.name in _EQUAL:
            checks += matched("equal", subject, argument.arguments[:1])
        elif not _CAPTURES.fullmatch(argument.name):
            checks.append(Check(subject, Accepts.EXACT, argument))
    return checks


def _is_particular(argument: Node) -> bool:
    return not _ANY.match(argument.name)


def counted(mode: Node | None) -> tuple[Node | None, str]:
    """How often a mock must be called, from `times(2)`, `Times.Never` or `atLeastOnce()`: a number and a matcher."""
    name = mode.name.lower() if mode else "once"
    given = next(iter(mode.arguments), ONCE) if mode else ONCE
    if name == "never":
        return NEVER_CALLED, "equal"
    if name == "any" or (name == "atleast" and given.text == "0"):
        return None, "equal"
    how = "atLeast" if name.startswith("atleast") else "atMost" if name.startswith("atmost") else "equal"
    return ONCE if name in ("timeout", "after") else given, how


def is_text(node: Node) -> bool:
    if node.is_a(Kind.BINARY, "+"):
        return any(map(is_text, node.kids))
    return node.kind in (Kind.STRING, Kind.TEMPLATE) or node.dotted in ("String.format", "string.Format")


def listed(place: Node, arguments: Sequence[Node]) -> Node:
    return place.made(Kind.LIST, "", *arguments)


def last_value(function: Node) -> Node:
    """What a one-line function gives."""
    return raises(function).subject if function.kind == Kind.FUNCTION else EMPTY
