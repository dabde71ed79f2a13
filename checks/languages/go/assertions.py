"""How Go's testing package and its assertion libraries write a check."""

import re
from collections.abc import Sequence

from checks.languages.go.panics import PANICS
from checks.suite.matchers import facet, failure, is_matcher, matched, matcher_name, raises, truths
from checks.suite.model import Accepts, Check
from checks.suite.scope import Scope, is_unknown
from checks.syntax.node import Kind, Node, is_null, links

_FAILURES = {"Error", "Errorf", "Fatal", "Fatalf", "Fail", "FailNow"}
_HANDLE_TYPES = {"T", "TB", "B", "F", "C", "R", "TestingT", "CollectT", "testingT", "GinkgoTInterface"}
_HANDLE_NAMES = {"t", "tb", "T", "TB", "GinkgoT"}
_LIBRARY = re.compile(r"(assert|require|must|verify|test|should)(/v\d+)?")
# testify names the expected value first in these, and the subject first in all others.
_EXPECTED_FIRST = {"equal", "equalvalues", "exactly", "same", "jsoneq", "yamleq", "equalexportedvalues", "eq"}
_EXPECTED_FIRST |= {"indelta", "inepsilon", "regexp", "type", "implements", "withinduration", "equals"}
_NO_ARGUMENT = {"true", "false", "nil", "empty", "zero", "positive", "negative", "error", "nilerror", "err", "check"}
_NO_ARGUMENT |= {"", "fileexists", "direxists", "panics", "ok", "occurred", "succeed", "blank"}
_ALIASES = {
    **dict.fromkeys(("equalexportedvalues", "yamleq", "equivalentto", "identicalto", "comparableto"), "equal"),
    **dict.fromkeys(("matchjson", "matchyaml", "resemble", "cmpequals", "jsonequals", "equivalent"), "equal"),
    **dict.fromkeys(("containsubstring", "containelement", "stringcontains", "strcontains"), "contain"),
    **dict.fromkeys(("matchregexp",), "match"),
    **dict.fromkeys(("assignabletypeof", "fitstypeof", "implements", "sametypeas"), "type"),
    "containelements": "containsAll",
    "consist": "elementsMatch",
    "exactelements": "containsExactly",
    "element": "oneOf",
    "withinduration": "near",
    "nilerror": "nil",
    "succeed": "nil",
    "blank": "empty",
}
_SET_UP_PACKAGES = {"os", "io", "ioutil", "json", "xml", "yaml", "net", "http", "exec", "filepath", "syscall", "sql"}
_SET_UP = re.compile(r"Close|Remove|Flush|Write|Shutdown|Stop|Start|Wait|Set|Clean|Mkdir|Chdir|Sync|Kill|Listen|Serve")
_ERRORS = ("error", "err", "occurred")
_COMPARISONS = {"==": "equal", "~": "near", ">": "gt", ">=": "ge", "<": "lt", "<=": "le"}
_GOMEGA_OPENS = {"expect", "Eventually", "Consistently", "EventuallyWithOffset"}
_GOMEGA_VERBS = {"To": False, "Should": False, "ToNot": True, "NotTo": True, "ShouldNot": True}


def is_handle(node: Node | None, scope: Scope) -> bool:
    """Whether an expression is a `*testing.T` or its like."""
    if node is None:
        return False
    found = scope.lookup(node.text) if node.kind == Kind.NAME else None
    if found is None:
        return node.name in _HANDLE_NAMES and not node.arguments
    if found.node.kind == Kind.CALL and is_unknown(found.node):
        return found.node.name in _HANDLE_TYPES and found.node.dotted not in ("T", "B", "F", "R")  # generics
    if found.node.kind == Kind.IMPORT or _is_detached(found.node):
        return False
    return found.node.name in _HANDLE_NAMES or node.text in _HANDLE_NAMES


def _is_detached(value: Node) -> bool:
    """A `testing.T` that the test makes itself tells the runner nothing."""
    made = value.last if value.kids and (value.text == "&" or value.dotted == "new") else value
    return made is not value and "testing.T" in (made.text, made.dotted)


def only_guards(check: Check) -> bool:
    """Whether a check says no more than that a step gave no error: the step is there for its value, or is set-up."""
    subject = check.subject
    if check.accepts is not Accepts.EXACT or check.negated or check.expected is None or not is_null(check.expected):
        return False
    if subject.kind == Kind.INDEX:
        return (
            subject.owner.kind == Kind.CALL and subject.subscript.kind == Kind.NUMBER and subject.subscript.text != "0"
        )
    if subject.kind == Kind.CALL:
        return links(subject)[0].text in _SET_UP_PACKAGES or _SET_UP.match(subject.name) is not None
    return subject.kind == Kind.NAME and subject.text.lower().endswith("err")


def checks_of(node: Node, scope: Scope) -> Sequence[Check]:
    if node.kind != Kind.CALL:
        return ()
    name, arguments, receiver = node.name, node.arguments, node.receiver
    if name in _FAILURES and is_handle(receiver, scope):
        return [failure()]
    if node.dotted in ("Fail", "ginkgo.Fail") or node.dotted.startswith(("log.Fatal", "log.Panic")):
        return [failure()]
    if name == PANICS:
        return [raises(arguments[0])]
    if name in _GOMEGA_VERBS and receiver is not None and arguments:
        return _gomega(receiver, arguments[0], _GOMEGA_VERBS[name])
    if name in ("Assert", "Check", "So") and (checked := _with_checker(node, scope)):
        return checked
    if receiver is None:
        dotted = any("assert" in module.text or "require" in module.text for module in scope.module.scope.wildcards)
        known = dotted and arguments and is_handle(arguments[0], scope) and _is_known(name)
        return _assertion(node, arguments[1:]) if known else ()
    if _is_library(receiver, scope):
        if name in ("New", "CallerInfo") or name.startswith("Objects") or scope.definition(node.callee):
            return ()
        return () if arguments and _is_detached(scope.value(arguments[0])) else _assertion(node, arguments[1:])
    if name.startswith("Assert") and arguments and is_handle(arguments[0], scope) and not scope.definition(node.callee):
        return [Check(receiver, Accepts.CUSTOM, node.made(Kind.LIST, "", *arguments[1:]), how=name)]  # a mock
    return _assertion(node, arguments) if _is_known(name) and _is_asserter(receiver, node, scope) else ()


def _is_library(node: Node, scope: Scope) -> bool:
    found = scope.lookup(node.text) if node.kind == Kind.NAME else None
    if found is None:
        return node.is_a(Kind.NAME, "assert", "require")
    module = found.node.text if found.node.kind == Kind.IMPORT else ""
    last = _LIBRARY.fullmatch(module.rpartition("/")[2]) or _LIBRARY.fullmatch("/".join(module.split("/")[-2:]))
    return last is not None and (last[1] in ("assert", "require") or "shoenig" in module)


def _is_asserter(receiver: Node, call: Node, scope: Scope) -> bool:
    """`assert.New(t)`, `is.New(t)`, a suite, or a suite's `Require()`."""
    found = scope.lookup(receiver.text) if receiver.kind == Kind.NAME else None
    value = found.node if found else receiver
    if value.kind != Kind.CALL:
        return False
    if value.name == "New" and value.receiver is not None:
        return value.receiver.text in ("assert", "require", "is") or _is_library(value.receiver, scope.module.scope)
    if value.name in ("Require", "Assert", "Assertions"):
        return True
    owner = scope.definition(receiver) if is_unknown(value) else None
    bases = [base.name for base in owner.node.bases] if owner and owner.node.kind == Kind.CLASS else []
    suite = is_unknown(value) and any("suite" in name.lower() or name == "Assertions" for name in (value.name, *bases))
    return suite and not scope.definition(call.callee)


def _plain(name: str) -> str:
    """Without the `f` of a variant that formats its message. The `Is` of `ErrorIs` is no filler."""
    return name if name.endswith("Of") else name.removesuffix("f").replace("ErrorIs", "Identical")


def _is_known(name: str) -> bool:
    key = matcher_name(_plain(name))[0]
    special = key.startswith(("error", "panics", "fail", "eventually", "equalerror")) or name == "Never"
    return special or (key != "" and (is_matcher(_plain(name)) or key in _ALIASES or key in _NO_ARGUMENT))


def _assertion(node: Node, arguments: Sequence[Node]) -> list[Check]:
    name = _plain(node.name)
    key = matcher_name(name)[0]
    if key in ("fail", "failnow"):
        return [failure()]
    if not arguments:
        return []
    subject, rest = arguments[0], list(arguments[1:])
    if key in _EXPECTED_FIRST and rest:
        subject, rest[0] = rest[0], subject
    if name in ("Eventually", "Never", "Condition"):
        return _polled(subject, name != "Never")
    if name == "EventuallyWithT":
        return []  # its function makes the checks
    if key.startswith("panicswith") and rest:
        return [raises(rest[0], None, subject)]
    if key in ("", "check") and subject.receiver and subject.receiver.text in ("is", "cmp") and subject.arguments:
        return _matching(subject.name, subject.arguments[0], subject.arguments[1:], False)
    if key in ("", "check"):
        return truths(subject)
    if key == "inepsilon" and rest[1:]:
        rest[1] = rest[1].made(Kind.KEYWORD, "rel", rest[1])
    taken = 0 if key in _NO_ARGUMENT else 2 if key in ("indelta", "inepsilon", "withinduration", "withinrange") else 1
    return _matching(name, subject, rest[:taken], False)


def _polled(subject: Node, holds: bool) -> list[Check]:
    last = subject.body.last if subject.kind == Kind.FUNCTION else subject
    return truths(last.value if last.kind == Kind.RETURN and last.kids else subject, holds)


def _matching(name: str, subject: Node, arguments: Sequence[Node], negated: bool) -> list[Check]:
    key, denied = matcher_name(name.replace("ErrorIs", "Identical"))
    negated = negated != denied
    text = subject.made(Kind.CALL, "", facet(subject, "Error"))
    if key in _ERRORS:
        return matched("nil", subject, negated=not negated)
    if key in ("equalerror", "errorcontains", "errormatches", "matcherror", "eqerror") and arguments:
        by_value = key == "matcherror" and arguments[0].kind != Kind.STRING
        how = {"errorcontains": "contain", "errormatches": "match"}.get(key, "equal")
        checks = matched(how, subject if by_value else text, arguments[:1], negated)
        return checks if negated or by_value else matched("nil", subject, negated=True) + checks
    if key == "erroras" and arguments:
        call = subject.made(Kind.CALL, "", facet(subject.made(Kind.NAME, "errors"), "As"), subject, arguments[0])
        return truths(call, not negated)
    if key in ("panic", "panicwith", "panicmatches"):
        return matched("panics", subject, arguments, negated)
    if key == "keywithvalue" and len(arguments) == 2:
        return matched("equal", subject.made(Kind.INDEX, "", subject, arguments[0]), arguments[1:], negated)
    if key in ("numerically", "temporally") and arguments and arguments[0].text in _COMPARISONS:
        return matched(_COMPARISONS[arguments[0].text], subject, arguments[1:], negated)
    return matched(_ALIASES.get(key, key), subject, arguments, negated)


def _gomega(opening: Node, matcher: Node, negated: bool) -> list[Check]:
    while opening.name not in _GOMEGA_OPENS and opening.receiver is not None:
        opening = opening.receiver
    given = opening.arguments[opening.name.endswith("Offset") :] if opening.name in _GOMEGA_OPENS else ()
    return _applied(matcher, raises(given[0]).subject, negated) if given else []


def _applied(matcher: Node, subject: Node, negated: bool) -> list[Check]:
    """A matcher that is a value: Gomega's `Not(BeNil())`, gocheck's `Not(Equals)`."""
    if matcher.name == "Not" and matcher.arguments:
        return _applied(matcher.arguments[0], subject, not negated)
    if matcher.name in ("And", "SatisfyAll") and not negated:
        return [check for part in matcher.arguments for check in _applied(part, subject, False)]
    if matcher.name in ("Or", "SatisfyAny") and not negated:
        options = (next(iter(part.arguments), part) for part in matcher.arguments)
        return [Check(subject, Accepts.ONE_OF, matcher.made(Kind.LIST, "", *options))]
    if not matcher.name:
        return [Check(subject, Accepts.CUSTOM, matcher, negated)]
    return _matching(matcher.name, subject, matcher.arguments, negated)


def _with_checker(node: Node, scope: Scope) -> list[Check]:
    """`c.Assert(got, Equals, want)` in gocheck and quicktest, and GoConvey's `So(got, ShouldEqual, want)`."""
    arguments = node.arguments
    if node.receiver is not None and node.receiver.text in ("qt", "quicktest"):
        arguments = arguments[1:]
        if len(arguments) == 1 and arguments[0].arguments:
            return _matching(arguments[0].name, arguments[0].arguments[0], arguments[0].arguments[1:], False)
    elif node.name != "So" and not (node.receiver and (node.receiver.text == "c" or is_handle(node.receiver, scope))):
        return []
    if len(arguments) < 2 or not arguments[1].name[:1].isupper():
        return []
    subject, checker, *rest = arguments
    negated = checker.name == "Not" and bool(checker.arguments)
    name = checker.arguments[0].name if negated else checker.name
    return _matching(name, subject, [given for given in rest if given.name != "Commentf"], negated)
