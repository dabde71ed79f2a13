"""Guards that hide nothing, since another check demands what they ask. Typed tests narrow a union in that way."""

import re
from collections.abc import Iterator

from checks.masking.matching.claim import Claim
from checks.masking.matching.subjects import stands_in
from checks.masking.terms import names_a_value
from checks.suite.condition import NEVER, Condition, both, condition_of, either, negation
from checks.suite.matchers import facet, length
from checks.suite.model import Accepts, Check
from checks.syntax.node import Kind, Node, links
from checks.syntax.show import show
from checks.syntax.values import number

_REACH = 25  # checks on either side
_ZERO = Node(Kind.NUMBER, "0")


def demanded_beside(guarded: Claim) -> Condition:
    """What other checks demand where a guard stands. After `expect(result.ok).toBe(true)`, that `result.ok` holds."""
    profile = guarded.profile
    moments = {guarded.moment, *map(profile.moments_of_guards.get, guarded.check.guards)}
    at = profile.claims.index(guarded)
    near = profile.claims[max(at - _REACH, 0) : at + _REACH]
    others = [it for it in near if it.moment in moments and it is not guarded]
    firm = (it for it in others if not (it.check.muted or it.check.light or _may_be_false(it, guarded, others)))
    claims = (part for it in firm for part in (it, *it.parts.values()))
    checks = (check for it in claims for check in (it.check, it.check.stated) if check)
    return both(*(either(negation(it.when), _as_condition(it)) for it in checks))


def _may_be_false(other: Claim, guarded: Claim, others: list[Claim]) -> bool:
    """Whether a value that is only known to be defined may fail a guard: no check shows it to be an object."""
    asks_presence = re.search("null|undefined| in ", str(guarded.check.guards))
    if other.check.how != "defined" or other.check.negated or asks_presence:
        return False
    users = [it for it in (guarded, *others) if it.path != other.path or it.parts]
    if guarded.profile.test.path.endswith(".py"):
        return not any(it.is_within(other) and it.path[len(other.path)].isidentifier() for it in users)
    used = [*(it.subject for it in users), *(show(it.node) for it in guarded.step if not names_a_value(it))]
    return not any(stands_in(other.subject, text) for text in used)


def _as_condition(check: Check) -> Condition:
    asked = [condition_of(it) for it in _spellings(check)]
    if check.negated:
        return both(*(negation(it) for it in asked if it != NEVER))
    if check.accepts is Accepts.EXACT and show(check.expected) not in ("null", "undefined"):
        fields = (it for it in links(check.subject) if it.kind == Kind.ATTR and it.text != "length")
        asked += [condition_of(it.owner) for it in fields]  # `result?.kind == "ok"` needs a result
    return both(*(it for it in asked if it != NEVER))


def _spellings(check: Check) -> Iterator[Node]:
    """The ways in which a guard would ask what a check demands."""
    subject, expected = check.subject, check.expected or _ZERO
    operator = "==" if check.accepts is Accepts.EXACT else check.how
    if subject.kind == Kind.INDEX and subject.last.kind == Kind.STRING:  # a part of a whole
        yield _binary(facet(subject.owner, subject.last.text), operator, expected)
    if check.how == "some":
        yield from _of_size(check, subject, ">", _ZERO)
    elif subject.dotted == "len":
        yield from _of_size(check, subject.last, operator, expected)
    elif check.accepts in (Accepts.EXACT, Accepts.BOUND):
        yield _binary(subject, operator, expected)
    elif check.accepts is Accepts.TYPE:
        yield _binary(subject, "instanceof", expected)
        yield _binary(Node(Kind.UNARY, "typeof", (subject,)), "==", expected)
        yield Node(Kind.CALL, "", (Node(Kind.NAME, "isinstance"), subject, expected))
    elif check.accepts is Accepts.SUBSET:
        yield _binary(expected, "in", subject)
    elif check.how in ("truthy", "defined"):
        yield subject
        if subject.kind == Kind.ATTR and not check.negated:
            yield _binary(Node(Kind.STRING, subject.text), "in", subject.owner)


def _of_size(check: Check, items: Node, operator: str, size: Node) -> Iterator[Node]:
    if items.is_a(Kind.ATTR, "calls"):
        items = facet(facet(items.owner, "mock"), "calls")
    yield _binary(length(items), operator, size)
    yield _binary(facet(items, "length"), operator, size)
    least = 1 if check.how == "some" else (number(size) or 0) if operator in ("==", ">", ">=") else 0
    if least > 0 and not check.negated:
        yield from (items, facet(items, "length"))
        if not check.place.path.endswith(".py"):  # TypeScript has to be shown that an index holds something
            yield from (Node(Kind.INDEX, "", (items, Node(Kind.NUMBER, str(at)))) for at in range(3) if at < least)


def _binary(left: Node, operator: str, right: Node) -> Node:
    return Node(Kind.BINARY, operator, (left, right))
