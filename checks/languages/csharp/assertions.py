"""How xUnit, NUnit, MSTest, FluentAssertions, Shouldly and the mocking libraries write a check."""

import re
from collections.abc import Sequence

from checks.languages._classes.assertions import (
    NEVER_CALLED,
    ONCE,
    THROWN,
    counted,
    ignoring,
    is_text,
    last_value,
    listed,
    plainly,
    received,
    throws,
)
from checks.languages._classes.language import stands_in, target
from checks.languages._classes.syntax import type_argument
from checks.suite.matchers import facet, failure, length, matched, matcher_name, negate
from checks.suite.model import Accepts, Check
from checks.suite.scope import Scope
from checks.suite.web import web_checks
from checks.syntax.node import EMPTY, Kind, Node, links
from checks.syntax.show import show
from checks.syntax.values import number

_CLASSES = re.compile(r"(Classic|Collection|String|File)?Assert|Should")
_GROUPS = {"Multiple", "MultipleAsync", "EnterMultipleScope", "All", "Collection"}
_NO_ARGUMENTS = {"true", "false", "null", "empty", "single", "zero", "positive", "negative", "nullorempty"}
_EXPECTED_FIRST = {"equal", "same", "equivalent", "contains", "contain", "startswith", "endswith", "matches", "match"}
_EXPECTED_FIRST |= {"type", "assignablefrom", "instance", "superset", "count", "sequenceequal"}
_RENAMED = {
    **dict.fromkeys(("instancetype", "assignable", "typeof"), "instance"),
    **dict.fromkeys(("containsingle", "singleitem"), "single"),
    **dict.fromkeys(("value", "anyitem"), "notNull"),
    **dict.fromkeys(("nullorempty", "nullorwhitespace"), "empty"),
    **dict.fromkeys(("superset", "containinorder", "containequivalent", "containall", "substring"), "contain"),
    "one": "oneOf",
    "after": "greater",
    "before": "less",
}
_SETTINGS = {"And", "Which", "Subject", "Within", "IgnoreCase", "Using", "After", "Percent", "AsCollection", "Because"}


def checks_of(node: Node, scope: Scope) -> Sequence[Check]:
    if node.kind != Kind.CALL:
        return ()
    holder = node.receiver.name if node.receiver and node.receiver.kind != Kind.CALL else ""
    if node.receiver is None:
        holder = next((i.text for i in scope.module.scope.wildcards if _CLASSES.fullmatch(i.text)), "")
        is_known = node.name.startswith(("Throws", "That", "Fail")) or _is_classic(node.name)
        holder = holder if is_known else ""
    checks = _static(node, holder, scope) if _CLASSES.fullmatch(holder) else _chained(node, scope)
    if checks and (own := target(node, scope)) and not stands_in(node, own, scope):
        return ()
    return [plainly(check, scope) for check in checks]


def _is_classic(name: str) -> bool:
    return matcher_name(name)[0] in _NO_ARGUMENTS | _EXPECTED_FIRST


def _static(node: Node, holder: str, scope: Scope) -> list[Check]:
    """`Assert.Equal(expected, actual)` and its kin."""
    name, kind = node.name, type_argument(node)
    key, negated = matcher_name(name)
    given = (*filter(None, map(node.keyword, ("expected", "actual", "condition"))), *node.arguments)
    if name == "Fail":
        return [failure()]
    if not given or name in ("Ignore", "Inconclusive", "Warn") or name.startswith("Skip"):
        return []
    if name in _GROUPS:
        return matched("count", given[0], [Node(Kind.NUMBER, str(len(given) - 1))]) if name == "Collection" else []
    if key.startswith(("throw", "catch")):
        acts = [argument for argument in given if not is_text(argument)]
        kind, acts = (acts[0], acts[1:]) if kind is None and acts[1:] else (kind, acts)
        is_awaited = name.endswith("Async") and not _uses(scope, "NUnit")
        named = matched("equal", facet(THROWN, "ParamName"), given[:1]) if is_text(given[0]) else []
        return [*(throws(act, kind, scope, negated)._replace(deferred=is_awaited) for act in acts[:1]), *named]
    if name == "That":
        if len(given) > 1 and not is_text(given[1]):
            return _constraint(given[0], scope.value(given[1]), scope)
        return [] if _uses(scope, "await Assert.That") else matched("true", given[0])
    if key in _NO_ARGUMENTS:
        return _matched(name, given[0], given[1:2] if key == "single" else ())
    if kind is not None and key in ("type", "assignablefrom", "instance", "instancetype"):
        return matched("instance", given[0], [kind], negated)
    is_subject_first = holder == "CollectionAssert" and key in ("contains", "contain")
    is_subject_first |= holder == "StringAssert" and not _uses(scope, "NUnit")
    is_subject_first |= key in ("contains", "contain") and given[-1].kind == Kind.FUNCTION
    if key in _EXPECTED_FIRST and len(given) > 1 and not is_subject_first:
        given = (given[1], given[0], *given[2:])
    if (node.keyword("ignoreCase") or EMPTY).text == "true":
        given = (ignoring(given[0], node.made(Kind.STRING, "case")), *given[1:])
    if key == "equal" and (margin := _margin(node, given, holder, scope)):
        return matched("near", given[0], [given[1], margin], negated)
    name = "ContainsInAnyOrder" if holder == "CollectionAssert" and key == "equivalent" else name
    return _matched(name, given[0], given[1:3] if key == "inrange" else given[1:2])


def _uses(scope: Scope, sign: str) -> bool:
    text = scope.module.text
    return sign in text or (sign == "NUnit" and re.search(r"\[Test(Case|Fixture)?\b", text) is not None)


def _margin(call: Node, given: Sequence[Node], holder: str, scope: Scope) -> Node | None:
    """xUnit takes a whole number for decimal places, and anything else for a tolerance."""
    margin = call.keyword("precision", "tolerance", "delta") or next(iter(given[2:]), None)
    value = scope.value(margin) if margin else EMPTY
    if margin and call.name == "Equal" and value.kind == Kind.NUMBER and value.text.isdecimal():
        return margin.made(Kind.KEYWORD, "places", margin)
    return margin if number(value) or "TimeSpan" in value.dotted else None


def _matched(name: str, subject: Node, given: Sequence[Node]) -> list[Check]:
    key, negated = matcher_name(name)
    if said := re.fullmatch(r"count((greater|less)\w+)", key):
        return matched(said[1], length(subject), given, negated)
    if key in ("single", "containsingle") and given and not is_text(given[0]):
        subject = facet(subject, "Where", given[0])
    if key in ("empty", "single", "true", "false", "null", "containsingle", "nullorempty", "nullorwhitespace"):
        given = ()
    if key in _RENAMED:
        return matched(_RENAMED[key], subject, given, negated)
    return matched(name, subject, given)


def _constraint(subject: Node, constraint: Node, scope: Scope) -> list[Check]:
    """NUnit's `Is.Not.Null.And.EqualTo(1).Within(0.1)`."""
    root, *chain = links(constraint)
    checks: list[Check] = []
    whole, negated = subject, False
    if root.text == "Throws":
        of_type = (link for link in chain[:2] if link.name.endswith("Of") and link.all_arguments)
        typed = (type_argument(link) or link.all_arguments[0] for link in of_type)
        kind = next(typed, None) or next((link for link in chain[:1] if link.name.endswith("Exception")), None)
        is_quiet = any(link.name == "Nothing" for link in chain)
        checks.append(throws(subject, kind and kind.made(Kind.NAME, kind.name), scope, is_quiet))
        whole = subject = THROWN
        chain = chain[next((at for at, link in enumerate(chain) if link.name in ("With", "And")), len(chain)) :]
    elif subject.kind == Kind.FUNCTION:
        whole = subject = last_value(subject)
    for link in chain:
        name, given = link.name, link.arguments or tuple(filter(None, [type_argument(link)]))
        if name in ("Not", "No", "None"):
            negated = not negated
        elif name == "Within" and checks and checks[-1].expected:
            checks[-1:] = matched("near", checks[-1].subject, [checks[-1].expected, *given], checks[-1].negated)
        elif name in ("And", "Or", "With"):
            subject = whole
        elif name in ("Count", "Length", "Message", "InnerException", "All", "Some", "Exactly") or name == "Property":
            subject = facet(subject, given[0].text if name == "Property" and given else name)
        elif name == "Items" and link.receiver:
            checks += matched("count", whole, link.receiver.arguments or [ONCE])
        elif name not in _SETTINGS or name == "IgnoreCase":
            name = {"AnyOf": "oneOf", "EquivalentTo": "ContainsInAnyOrder", "Member": "Contain"}.get(name, name)
            if name == "IgnoreCase" and checks:
                checks[-1] = checks[-1]._replace(accepts=Accepts.PATTERN, how="regex")
                continue
            made = _matched(name, subject, given)
            checks += [negate(check) for check in made] if negated else made
            negated = False
    if any(link.name == "Or" for link in chain):
        return [Check(whole, Accepts.ONE_OF, listed(constraint, [check.expected or check.subject for check in checks]))]
    return checks or [Check(whole, Accepts.CUSTOM, constraint, how="constraint")]


def _chained(node: Node, scope: Scope) -> list[Check]:
    """The libraries whose checks follow their subject."""
    name, receiver = node.name, node.receiver
    if receiver is None or receiver.name == "Verifier":
        is_snapshot = name in ("Verify", "VerifyJson") and node.arguments and "Verif" in scope.module.text
        return [Check(node.arguments[0], Accepts.CUSTOM, how="snapshot")] if is_snapshot else []
    if re.fullmatch(r"Should[A-Z]\w*", name) and name != "ShouldSatisfyAllConditions":
        return _link(node, receiver, scope, name.removeprefix("Should"))
    if mocked := _mocked(node, receiver):
        return mocked
    chain = links(node)
    for index in reversed(range(len(chain) - 1)):
        link, between = chain[index], chain[index + 1 : -1]
        if link.kind != Kind.CALL or any(step.name in ("Which", "Subject") for step in between):
            continue
        if link.name == "Should" and link.receiver:
            is_thrown = any(step.name.startswith("Throw") for step in between)
            if name == "Should" or any(step.kind == Kind.ATTR and step.name != "And" for step in between):
                return []
            return _link(node, THROWN if is_thrown else link.receiver, scope, name)
        if link.dotted in ("Assert.That", "Check.That") and link.arguments:
            return _link(node, link.arguments[0], scope, name)
        if link.name == "Expect" and link.arguments and name.endswith("Async"):
            negated = any(step.name == "Not" for step in between)
            checks = web_checks(name.removesuffix("Async"), link.arguments[0], node.arguments, negated)
            return [check._replace(deferred=True) for check in checks]
        if re.fullmatch(r"Should[A-Z]\w*", link.name) and name.startswith(("With", "Only")):
            return _link(node, THROWN if "Throw" in link.name else link, scope, name)
    return []


def _link(node: Node, subject: Node, scope: Scope, name: str) -> list[Check]:
    given, kind = node.arguments, type_argument(node)
    key, negated = matcher_name(name)
    if key.startswith("throw"):
        act = scope.value(subject) if subject.kind == Kind.NAME and scope.value(subject).kind == Kind.CALL else subject
        act = act.arguments[0] if act.name in ("Invoking", "Awaiting", "Enumerating") and act.arguments else act
        return [throws(act, kind, scope, negated)._replace(deferred=name.endswith("Async"))]
    if name == "WithMessage" and given:
        text = scope.value(given[0])
        how = {(True, True): "contain", (True, False): "endsWith", (False, True): "startsWith", (False, False): "equal"}
        ends = (text.text.startswith("*"), text.text.endswith("*")) if text.kind == Kind.STRING else (False, False)
        return matched(how[ends], facet(subject, "Message"), [text._replace(text=text.text.strip("*"))])
    if name.startswith("WithInnerException") and kind:
        return matched("instance", facet(subject, "InnerException"), [kind])
    if kind is not None and not given:
        return _matched(name, subject, [kind])
    is_close = key in ("approximately", "close") or (key == "" and given[1:] and number(scope.value(given[1])))
    if is_close and len(given) > 1:
        return matched("near", subject, given[:2], negated)
    if key in ("equal", "one", "containinorder", "containall") and given[1:] and not is_text(given[-1]):
        given = (listed(node, given),)
    elif key == "equivalent" and given[1:] and given[1].kind == Kind.FUNCTION:
        subject = ignoring(subject, last_value(given[1])) if "Exclud" in show(given[1]) else subject
    elif key == "match" and given and given[0].kind == Kind.FUNCTION:
        return [Check(subject, Accepts.CUSTOM, given[0], how="predicate")]
    is_known = key in _RENAMED or matched(name, subject, given)[0].accepts is not Accepts.CUSTOM
    return _matched(name, subject, given if not is_known else given[:2] if key == "inrange" else given[:1])


def _mocked(node: Node, receiver: Node) -> list[Check]:
    """Moq's `Verify`, NSubstitute's `Received` and FakeItEasy's `MustHaveHappened`."""
    given = node.arguments
    if node.name == "Verify" and given and (call := last_value(given[0])).kind == Kind.CALL:
        mode = next((argument for argument in given[1:2] if not is_text(argument)), None)
        times = counted(mode) if mode else (ONCE, "atLeast")
        return received(facet(receiver, call.name), call.arguments, *times)
    if receiver.kind == Kind.CALL and receiver.receiver and re.match(r"Received|DidNotReceive", receiver.name):
        count = NEVER_CALLED if receiver.name[0] == "D" else next(iter(receiver.arguments), None)
        wanted = () if receiver.name.endswith("AnyArgs") else given
        return received(facet(receiver.receiver, node.name), wanted, count or ONCE, "equal" if count else "atLeast")
    if re.match(r"Must(Not)?HaveHappened", node.name) and receiver.arguments:
        call = last_value(receiver.arguments[0])
        count = NEVER_CALLED if "Not" in node.name else Node(Kind.NUMBER, "2") if "Twice" in node.name else ONCE
        said = given[1].name if given[1:] else node.name  # `MustHaveHappened(2, Times.OrLess)`
        how = "equal" if said.endswith("Exactly") else "atMost" if said.endswith("OrLess") else "atLeast"
        return received(call.callee, call.arguments, next(iter(given), count), how) if call.kind == Kind.CALL else []
    return []
