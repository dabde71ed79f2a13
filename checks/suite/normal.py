"""One spelling for each check, so that a change of style is no change."""

import re

from checks.suite.bounded import bounded_value
from checks.suite.matchers import facet, length, matched, matcher_name, truths
from checks.suite.model import MEANING, Accepts, Check
from checks.suite.named_values import always_agrees, answer_of, cleaner_of, comparison_of, with_settings
from checks.suite.quantifiers import of_each_item
from checks.suite.rows import callback_of
from checks.suite.scope import Scope
from checks.syntax.node import EMPTY, SCALARS, Kind, Node, is_literal, is_null
from checks.syntax.show import show
from checks.syntax.values import number, respelled, without_class

_LENGTHS = {"length", "size", "count", "len", "Count", "Length"}
_CLASS_NAMES = {"getName", "getSimpleName", "__name__", "name", "Name", "FullName"}
# Wherever these are imported from, their subject comes first or the order does not matter.
_KNOWN_ASSERTION = r"assert(_?([Nn]ot_?)?([Ss]trict)?[Ee]quals?|_?[Tt]rue|_?[Ff]alse|Exists)"
_ZERO = Node(Kind.NUMBER, "0")


def normalised(check: Check, scope: Scope) -> list[Check]:
    """The check with names replaced by their values. What they stood for may turn out to be several checks."""
    subject = _subject(check.subject, scope)
    expected = check.expected and scope.value(check.expected)
    if check.via and _calls_product(check.via, subject, expected):
        negated = check.negated != matcher_name(check.via.name)[1]
        return [Check(scope.value(check.via), Accepts.PRESENCE, None, negated, "truthy", None, check.soft)]
    sides = (subject, expected) if expected and check.accepts is not Accepts.RAISES else ()
    matcher = check.helper or next(filter(None, (comparison_of(side, scope) for side in sides)), None)
    if not check.negated and (_is_uncalled(check, subject, scope) or (matcher and always_agrees(matcher.function))):
        return [Check(subject, Accepts.ANYTHING, soft=check.soft)]
    if (answer := answer_of(check.subject, scope)) and (
        check.how == "truthy" or _is_stand_in(check.subject, answer, scope)
    ):
        subject = answer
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
    helper = matcher or cleaner_of(subject, scope)
    return [
        _canonical(it._replace(soft=check.soft, deferred=check.deferred, light=light, helper=helper)) for it in made
    ]


def _calls_product(call: Node, subject: Node, expected: Node | None) -> bool:
    """`equal(1, 1)` says nothing as a comparison, so it is `equal` that is under test."""
    are_known = expected is not None and (show(subject) == show(expected) or is_literal(subject))
    return are_known and not (call.receiver and is_literal(call.receiver))


def _is_uncalled(check: Check, subject: Node, scope: Scope) -> bool:
    """A function that is not called is always true."""
    found = scope.lookup(subject.text) if subject.kind == Kind.NAME and check.accepts is Accepts.PRESENCE else None
    is_function = found is not None and found.node.kind == Kind.FUNCTION and not found.node.decorators
    return is_function and not scope.module.language.implicit_self  # there a bare name may be a call


def _is_stand_in(call: Node, answer: Node, scope: Scope) -> bool:
    """Whether a call gives a constant, or is of a function of this file. A page's locators are no part of a subject."""
    given = scope.lookup(call.name) if call.callee.kind == Kind.NAME else None
    is_plain_function = given is not None and given.node.kind == Kind.FUNCTION and given.scope.owner is None
    return answer.kind in SCALARS or is_plain_function


def restated(check: Check, scope: Scope) -> list[Check]:
    """What a check comes to with more of the test code worked out. Each result that differs keeps it as `stated`."""
    if each := of_each_item(check, scope):
        return [_with_values(_canonical(part), scope)._replace(stated=check) for part in each]
    if check.subject.dotted == "cmp.Diff" and check.subject.arguments[1:] and show(check.expected) == '""':
        return [_as_comparison(check)._replace(stated=check)]
    if check.accepts is Accepts.CUSTOM and re.fullmatch(_KNOWN_ASSERTION, check.how):
        arguments = check.expected.kids[:1] if check.expected else ()
        return [_meaning(check, part, scope) for part in matched(check.how, check.subject, arguments)]
    if check.how in ("with", "nthcalledwith") and check.expected:
        return [_of_one_call(_with_values(check, scope), check.expected)._replace(stated=check)]
    if check.subject.name == "call_args" and check.accepts is Accepts.SUBSET and check.expected:
        calls = (check._replace(accepts=Accepts.EXACT, expected=it, how="with") for it in _calls_in(check.expected))
        return [_with_values(call, scope)._replace(stated=check) for call in calls]
    if check.how == "satisfy" and check.expected and (callback := callback_of(check.expected, scope)):
        asked = respelled(callback[1], {callback[0].text: check.subject})
        return [_meaning(check, part, scope) for part in truths(asked, not check.negated)]
    if _is_choice(check):
        chosen = check._replace(subject=check.expected or EMPTY, accepts=Accepts.ONE_OF, expected=check.subject)
        return [chosen._replace(written=show(check.expected), stated=check)]
    asked = _as_operator(check.subject)
    is_opened = check.how == "truthy" and asked.kind in (Kind.BINARY, Kind.UNARY)  # a predicate's expression
    parts = truths(asked, not check.negated) if is_opened else []
    if parts and parts[0].subject is not asked:
        made = [_meaning(check, part, scope) for part in parts]
        return made if asked is check.subject else [it._replace(written=show(it.subject)) for it in made]
    return [_with_values(check, scope)]


def _meaning(stated: Check, meant: Check, scope: Scope) -> Check:
    """What one check demands, in the place of another."""
    meant = _canonical(meant)
    check = stated._replace(**{name: getattr(meant, name) for name in MEANING})
    return _with_values(check, scope)._replace(stated=stated)


def _of_one_call(check: Check, given: Node) -> Check:
    """A mock's arguments are those of one of its calls. Where the check names none, the first stands for it."""
    if check.how == "with":
        return check._replace(subject=facet(check.subject, "0"))
    place, *arguments = given.kids if given.kind == Kind.LIST else (given,)
    at = f"{(number(place) or 1) - 1:g}"
    call, listed = facet(facet(check.subject, "calls"), at), given.made(Kind.LIST, "", *arguments)
    written = f"{check.written}.calls[{at}]"
    return check._replace(subject=call, accepts=Accepts.EXACT, expected=listed, how="with", written=written)


def _calls_in(given: Node) -> list[Node]:
    """The arguments of each call that Python's `assert_any_call` or `assert_has_calls` asks for."""
    listed = given.first.kids if given.first.kind == Kind.LIST and given.first.first.name == "call" else ()
    return [call.made(Kind.LIST, "", *call.all_arguments) for call in listed] or [given]


def _as_operator(call: Node) -> Node:
    """`Array.isArray(x)` as `x instanceof Array`, and `a.issubset(b)` as `a <= set(b)`."""
    if call.receiver is None or not call.arguments:
        return call
    if call.name == "issubset":
        return call.made(Kind.BINARY, "<=", call.receiver, call.made(Kind.CALL, "", Node(Kind.NAME, "set"), call.last))
    return call.made(Kind.BINARY, "instanceof", call.last, call.receiver) if call.dotted == "Array.isArray" else call


def _as_comparison(diff: Check) -> Check:
    """Go's `cmp.Diff(want, got, options...) == ""`. The reader knows `omit` for a loss."""
    want, got, *options = diff.subject.arguments
    lax = (option for option in options if option.name.startswith(("Ignore", "SortSlices")))
    if ignored := [option for option in lax if "Unexported" not in option.name]:
        got = facet(got, "omit", *ignored)
    return diff._replace(subject=got, expected=want)


def _is_choice(check: Check) -> bool:
    """`expect(["paid", "sent"]).toContain(state)` is about the state."""
    is_listed = check.subject.kind == Kind.LIST and len(check.subject.kids) > 1 and is_literal(check.subject)
    return is_listed and check.accepts is Accepts.SUBSET and not check.how and not is_literal(check.expected or _ZERO)


def _with_values(check: Check, scope: Scope) -> Check:
    """The check with settings replaced by their values, and a comparison of a class's name as a check of the type."""
    kind = check.subject.receiver if check.subject.name in _CLASS_NAMES and check.accepts is Accepts.EXACT else None
    instance = kind and without_class(kind)
    if instance and instance is not kind and check.expected and check.expected.kind == Kind.STRING:
        name = check.expected.made(Kind.NAME, check.expected.text.rpartition(".")[2])
        return check._replace(subject=instance, accepts=Accepts.TYPE, expected=name, stated=check)
    asks_type = check.subject.is_a(Kind.UNARY, "typeof") or (check.subject.dotted == "type" and check.subject.arguments)
    is_type = check.expected and (check.expected.kind != Kind.CALL or check.expected.dotted == "type")
    if asks_type and is_type and check.accepts is Accepts.EXACT:
        return check._replace(subject=check.subject.last, accepts=Accepts.TYPE, stated=check)
    expected = check.expected and with_settings(check.expected, scope)
    qualifier = check.qualifier and with_settings(check.qualifier, scope)
    is_same = expected is check.expected and qualifier is check.qualifier
    return check if is_same else check._replace(expected=expected, qualifier=qualifier, stated=check)


def _are_tuples(subject: Node, expected: Node) -> bool:
    """`(a, b) == (1, 2)` is two checks."""
    return subject.kind == expected.kind == Kind.LIST and len(subject.kids) == len(expected.kids) > 0


def _subject(node: Node, scope: Scope) -> Node:
    """A list or map that a test made empty is there to be filled, so its first value says nothing of it."""
    value = bounded_value(node, scope)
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
