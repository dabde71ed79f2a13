"""How Kotest and Spek declare a test, and how Kotest and MockK write a check."""

import re
from collections.abc import Iterator, Sequence

from checks.languages._classes.assertions import NEVER_CALLED, ONCE, last_value, listed, received, throws
from checks.languages._classes.language import base_names
from checks.languages._classes.syntax import type_argument
from checks.languages._classes.tables import table
from checks.languages.kotlin.syntax import SPECS
from checks.lazy import regex
from checks.suite.condition import negation
from checks.suite.language import Declared, Part
from checks.suite.matchers import facet, matched, matcher_name
from checks.suite.model import Check, Effect, Mark
from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node, links
from checks.syntax.show import show
from checks.syntax.values import items, number

_BLOCKS = regex(r"(?i)([xf]?)(test|it|should|expect|scenario|then|context|describe|feature|given|when|and|group)")
_HOOK = regex(r"(before|after)(Test|Each|Any|Spec|Container|EachTest|Group)")
_MATCHERS = {
    **dict.fromkeys(("equalcomparing", "equalcomparingfields", "equaljson"), "equal"),
    "containexactly": "containsExactly",
    **dict.fromkeys(("containexactlyinanyorder", "containonly"), "containsInAnyOrder"),
    **dict.fromkeys(("containall", "containinorder"), "containsAll"),
    "singleton": "single",
    "blank": "empty",
    **dict.fromkeys(("in", "one"), "oneOf"),
}


def declared(node: Node, scope: Scope) -> Declared | None:
    if node.kind not in (Kind.CALL, Kind.BINARY) or node.kids[-1].kind != Kind.FUNCTION:
        return None
    if not any(base.endswith(SPECS) for base in base_names(scope)):
        return None
    body = node.kids[-1]
    if _HOOK.fullmatch(node.name):
        return Declared(Part.HOOK, node.name, body)
    if node.name == "withData":
        given = [kid for kid in node.arguments if kid is not body]
        rows = items(scope.value(given[0])) if len(given) == 1 else given
        parameters = body.kids[0].kids or (Node(Kind.NAME, "it"),)
        return Declared(Part.TEST, "withData", body, tables=table(parameters, rows or ()))
    opening = node.kids[0] if node.kind == Kind.BINARY else links(node)[0]
    if opening.kind == Kind.CALL and opening.callee.kind in (Kind.STRING, Kind.TEMPLATE):
        opening = opening.callee
    word = _BLOCKS.fullmatch(opening.name) if opening.kind == Kind.CALL and opening.arguments else None
    if word is None and opening.kind not in (Kind.STRING, Kind.TEMPLATE):
        return None
    name = scope.value(opening.arguments[0] if word else opening)
    title = name.text if name.kind == Kind.STRING else show(name).strip('"')
    marks = [*_prefix_marks(opening, word[1].lower() if word else "", title), *_settings(node, scope)]
    is_group = any(_declares(inner) for statement in body.body.kids for inner in _statements(statement))
    return Declared(Part.GROUP if is_group else Part.TEST, re.sub(r"^(!|f:) ?", "", title), body, marks)


def _statements(node: Node) -> Iterator[Node]:
    if node.kind in (Kind.BLOCK, Kind.FOR, Kind.IF):
        yield from (inner for kid in node.kids for inner in _statements(kid))
    else:
        yield node


def _declares(node: Node) -> bool:
    if node.kind not in (Kind.CALL, Kind.BINARY) or node.kids[-1].kind != Kind.FUNCTION:
        return False
    opening = node.kids[0] if node.kind == Kind.BINARY else links(node)[0]
    is_titled = opening.kind in (Kind.STRING, Kind.TEMPLATE) and node.name in ("", "config", "should", "When", "when")
    return (
        is_titled
        or opening.name == "withData"
        or (bool(opening.arguments[1:] or node.name == "config") and bool(_BLOCKS.fullmatch(opening.name)))
    )


def _prefix_marks(node: Node, prefix: str, title: str) -> Iterator[Mark]:
    place = node._replace(end=node.line)
    if prefix == "x" or title.startswith("!"):
        yield Mark(Effect.SKIP, place)
    elif prefix == "f" or title.startswith("f:"):
        yield Mark(Effect.FOCUS, place)


def _settings(node: Node, scope: Scope) -> Iterator[Mark]:
    """`.config(enabled = false)`."""
    if enabled := node.keyword("enabled", "enabledIf", "enabledOrReasonIf"):
        test = last_value(enabled) if enabled.kind == Kind.FUNCTION else enabled
        yield Mark(Effect.SKIP, enabled, negation(scope.condition(test)))
    if (skip := node.keyword("skip")) and skip.name == "Yes":
        yield Mark(Effect.SKIP, skip)
    if retries := node.keyword("retries"):
        yield Mark(Effect.RETRY, retries, times=number(retries) or 1)


def checks_of(node: Node, scope: Scope) -> Sequence[Check]:
    name, subject, given = node.name, node.receiver, node.arguments
    kind = type_argument(node)
    if re.fullmatch(r"should(Not)?Throw\w*|shouldFail", name) and (given or subject):
        act = given[-1] if given and given[-1].kind == Kind.FUNCTION else subject or given[0]
        check = throws(act, kind, scope, negated="Not" in name)
        return [check, *(matched("equal", facet(Node(Kind.NAME, "thrown"), "message"), given[:1]) if given[1:] else ())]
    if re.fullmatch(r"(coV|v)erify(Order|Sequence|All)?", name) and given and given[-1].kind == Kind.FUNCTION:
        return _verified(node, given[-1])
    if subject is None or not re.fullmatch(r"should([A-Z]\w*)?|`?should [\w ]+", name):
        return ()
    negated = matcher_name(name)[1]
    if name in ("should", "shouldNot", "shouldHave", "shouldNotHave"):
        if not given or given[0].kind != Kind.CALL:
            return ()
        name, kind = given[0].name, type_argument(given[0])
        given = given[0].arguments
    key = matcher_name(name)[0]
    if key == "" and given and given[0].name == "plusOrMinus" and given[0].receiver:
        return matched("near", subject, [given[0].receiver, *given[0].arguments], negated)
    if key == "message":
        return matched("equal", facet(subject, "message"), given, negated)
    if key == "singleelement":
        return matched("equal", subject, [listed(node, given)], negated)
    given = (kind,) if kind and not given else given
    return matched(_MATCHERS.get(key, key or "equal"), subject, given, negated)


def _verified(node: Node, block: Node) -> list[Check]:
    limits = ((node.keyword(name), how) for name, how in (("exactly", "equal"), ("atMost", "atMost")))
    times, how = next((limit for limit in limits if limit[0]), (node.keyword("atLeast") or ONCE, "atLeast"))
    checks = []
    for call in block.body.kids:
        if call.name == "wasNot" and call.receiver:
            checks += received(call.receiver, (), NEVER_CALLED)
        elif call.kind == Kind.CALL:
            checks += received(call.callee, call.arguments, times, how)
    return checks
