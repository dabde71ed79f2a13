"""One spelling for each check, so that a change of style is no change."""

from checks.suite.matchers import length, matched, truths
from checks.suite.model import Accepts, Check
from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node, is_null
from checks.syntax.show import show
from checks.syntax.values import number

_LENGTHS = {"length", "size", "count", "len", "Count", "Length"}
_ZERO = Node(Kind.NUMBER, "0")


def normalised(check: Check, scope: Scope) -> list[Check]:
    """The check with names replaced by their values. What they stood for may turn out to be several checks."""
    subject = _subject(check.subject, scope)
    expected = check.expected and scope.value(check.expected)
    qualifier = check.qualifier and scope.value(check.qualifier)
    made = [check._replace(subject=subject, expected=expected, qualifier=qualifier)]
    if check.accepts is Accepts.PRESENCE and check.how == "truthy" and check.subject.kind == Kind.NAME:
        made = [
            each._replace(qualifier=each.qualifier or qualifier) if each.how == "truthy" else each
            for each in truths(subject, not check.negated)
        ]
    elif check.accepts is Accepts.EXACT and expected and not check.negated and _are_tuples(check.subject, expected):
        made = [
            c for one, other in zip(subject.kids, expected.kids, strict=False) for c in matched("equal", one, [other])
        ]
    elif check.accepts is Accepts.EXACT and expected is not None and not check.how:
        made = matched("equal", subject, [expected], check.negated)
    light = check.light or (check.accepts is Accepts.RAISES and check.negated)
    return [_canonical(each._replace(soft=check.soft, deferred=check.deferred, light=light)) for each in made]


def _are_tuples(subject: Node, expected: Node) -> bool:
    """`(a, b) == (1, 2)` is two checks."""
    return subject.kind == expected.kind == Kind.LIST and len(subject.kids) == len(expected.kids) > 0


def _subject(node: Node, scope: Scope) -> Node:
    """A list or map that a test made empty is there to be filled, so its first value says nothing of it."""
    value = scope.value(node)
    if node.kind == Kind.NAME and value.kind in (Kind.LIST, Kind.MAP) and not value.kids:
        return node
    return value


def _canonical(check: Check) -> Check:
    subject, accepts, expected, negated, how = check.subject, check.accepts, check.expected, check.negated, check.how
    if subject.name in _LENGTHS and subject.receiver is not None and not subject.arguments:
        subject = length(subject.receiver)
    elif subject.dotted in ("count", "sizeof", "strlen") and len(subject.arguments) == 1:
        subject = length(subject.arguments[0])
    sized = subject.kind == Kind.CALL and subject.dotted == "len" and len(subject.kids) == 2
    if accepts is Accepts.EXACT and negated and expected is not None and is_null(expected):
        return check._replace(subject=subject, accepts=Accepts.PRESENCE, expected=None, negated=False, how="defined")
    if accepts is Accepts.EXACT and not sized and show(expected) in ("[]", "{}"):
        subject, expected, sized = length(subject), _ZERO, True
    some = (accepts, negated, how, number(expected)) in (
        (Accepts.EXACT, True, "", 0),
        (Accepts.BOUND, False, ">", 0),
        (Accepts.BOUND, False, ">=", 1),
    )
    if sized and some:
        return check._replace(subject=subject.last, accepts=Accepts.PRESENCE, expected=None, negated=False, how="some")
    return check._replace(subject=subject, expected=expected)
