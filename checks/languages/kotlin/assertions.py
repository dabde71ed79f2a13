"""How Kotest and MockK write a check. kotlin.test and assertk are read by Java's rules."""

import re
from collections.abc import Sequence

from checks.languages._classes.assertions import NEVER_CALLED, ONCE, listed, on_message, received, throws
from checks.languages._classes.syntax import type_argument
from checks.suite.matchers import facet, matched, matcher_name
from checks.suite.model import Check
from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node

_MATCHERS = {
    **dict.fromkeys(("equalcomparing", "equalcomparingfields", "equaljson"), "equal"),
    "containexactly": "containsExactly",
    **dict.fromkeys(("containexactlyinanyorder", "containonly"), "containsInAnyOrder"),
    **dict.fromkeys(("containall", "containinorder"), "containsAll"),
    "singleton": "single",
    "blank": "empty",
    **dict.fromkeys(("in", "one"), "oneOf"),
}


def checks_of(node: Node, scope: Scope) -> Sequence[Check]:
    name, subject, given = node.name, node.receiver, node.arguments
    kind = type_argument(node)
    if re.fullmatch(r"should(Not)?Throw\w*|shouldFail", name) and (given or subject):
        act = given[-1] if given and given[-1].kind == Kind.FUNCTION else subject or given[0]
        check = throws(act, kind, scope, negated="Not" in name)
        return [check, *(on_message("equal", given[0]) if given[1:] else ())]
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
