"""How JUnit, TestNG, kotlin.test and Mockito write a check."""

import re
from collections.abc import Sequence

from checks.languages._classes.assertions import (
    NEVER_CALLED,
    THROWN,
    counted,
    is_text,
    last_value,
    on_message,
    plainly,
    received,
    throws,
)
from checks.languages._classes.language import is_own
from checks.languages._classes.syntax import type_argument
from checks.languages.java import web
from checks.languages.java.fluent import fluent_checks
from checks.languages.java.hamcrest import hamcrest, is_matcher
from checks.languages.java.syntax import announces
from checks.suite.matchers import facet, failure, matched, matcher_name
from checks.suite.model import Check
from checks.suite.named_values import comparison_of
from checks.suite.scope import Scope
from checks.syntax.node import EMPTY, Kind, Node
from checks.syntax.values import number

OPENERS = re.compile(r"assert(That\w*|WithMessage|About|Softly|_)|expect(That)?|assertFailure")

_PAIRS = re.compile(r"assert(Not)?(Equals|Same|(Array|Iterable|Content)Equals|EqualsNoOrder|EqualsDeep|LinesMatch)")
_SINGLES = re.compile(r"assert(True|False|(Not)?Null)")
_THROWS = re.compile(r"assertThrows(Exactly)?|expectThrows|assertFails(With)?")
_MARGIN = re.compile(r"(?i)delta|eps|tol|precision|margin|accuracy")


def checks_of(node: Node, scope: Scope) -> Sequence[Check]:
    if node.kind != Kind.CALL:
        return ()
    checks = _assertion(node, scope)
    if checks and is_own(node, scope):
        return ()
    checks = checks or fluent_checks(node, scope) or _verified(node) or web.checks_of(node)
    is_soft = node.dotted.lower().startswith("soft")
    return [plainly(check._replace(soft=True) if is_soft else check, scope) for check in checks]


def _assertion(node: Node, scope: Scope) -> list[Check]:
    name, arguments = node.name, node.arguments
    if name in ("fail", "failBecauseExceptionWasNotThrown", "shouldHaveThrown"):
        holder = node.receiver.name if node.receiver else "Assert"
        return [failure()] if re.match(r"(?i)assert|fail|soft|TestCase", holder) else []
    if announces(node):
        return _announced(node, scope)
    if not name.startswith(("assert", "expect")):
        return []
    arguments = (*filter(None, (node.keyword("expected"), node.keyword("actual"))), *arguments)
    kind = type_argument(node)
    if not arguments:
        return []
    if _PAIRS.fullmatch(name):
        return _compared(node, list(arguments), scope)
    if _SINGLES.fullmatch(name):
        subject = arguments[-1] if _style(node, scope) == "message first" else arguments[0]
        subject = arguments[-1] if is_text(subject) and arguments[1:] and not is_text(arguments[-1]) else subject
        return matched(name, last_value(subject) if subject.kind == Kind.FUNCTION else subject)
    if _THROWS.fullmatch(name) or name == "assertDoesNotThrow":
        given = [argument for argument in arguments if not is_text(argument) and not is_text(last_value(argument))]
        kind, given = (given[0], given[1:]) if given[1:] and kind is None else (kind, given)
        return [throws(act, kind, scope, negated=name == "assertDoesNotThrow") for act in given[:1]]
    if name == "assertInstanceOf" and kind is None:
        return matched("instance", arguments[-1] if len(arguments) < 3 else arguments[1], arguments[:1])
    if name in ("assertIs", "assertIsNot", "assertInstanceOf") and kind:
        return matched("instance", arguments[0], [kind], negated=name == "assertIsNot")
    if name == "assertContains" and scope.path.endswith(".kt"):
        return matched("contain", arguments[0], arguments[1:2])
    if name == "assertThat" and len(arguments) > 1 and arguments[-1].kind != Kind.FUNCTION:
        if own := comparison_of(scope.value(arguments[-1]), scope):
            return [check._replace(helper=own) for check in hamcrest(arguments[-2], scope.value(arguments[-1]))]
        is_reason = len(arguments) == 2 and is_text(arguments[0]) and not is_matcher(scope.value(arguments[1]))
        return matched("true", arguments[1]) if is_reason else hamcrest(arguments[-2], scope.value(arguments[-1]))
    return []


def _style(call: Node, scope: Scope) -> str:
    """Where a framework takes the message, and the actual value."""
    root = call.dotted.partition(".")[0]
    found = scope.lookup(root)
    origins = [found.node.text] if found and found.node.kind == Kind.IMPORT else [call.dotted] * bool(call.receiver)
    origins += [node.text for node in scope.module.scope.wildcards] + [scope.module.text[:20_000]]
    for origin in origins:
        if "AssertJUnit" in origin or re.search(r"junit\.(Assert\b|framework)", origin):
            return "message first"
        if "org.testng" in origin:
            return "actual first"
        if "jupiter" in origin or "kotlin.test" in origin:
            return "message last"
    return "message first"


def _compared(node: Node, arguments: list[Node], scope: Scope) -> list[Check]:
    if node.dotted.startswith("JSONAssert.") and len(arguments) > 2:
        expected, subject, mode = arguments[-3:]
        return matched("equal" if mode.text in ("true", "STRICT") else "contain", subject, [expected])
    style = _style(node, scope)
    has_margin = len(arguments) > 2 and _is_margin(arguments[2], scope) and not _is_message(arguments[0], scope)
    if style == "message first" and (len(arguments) == 4 or (len(arguments) == 3 and not has_margin)):
        arguments = arguments[1:]
        has_margin = len(arguments) == 3
    if len(arguments) < 2:
        return []
    expected, subject = arguments[1::-1] if style == "actual first" else arguments[:2]
    margin = arguments[2] if has_margin else node.keyword("absoluteTolerance")
    negated = matcher_name(node.name)[1]
    if margin is not None and number(scope.value(margin)) != 0:
        return matched("near", subject, [expected, margin], negated)
    return matched("containsInAnyOrder" if node.name.endswith("NoOrder") else "equal", subject, [expected], negated)


def _is_message(node: Node, scope: Scope) -> bool:
    return is_text(scope.value(node)) or re.search(r"(?i)msg|message|desc|label|reason", node.name) is not None


def _is_margin(node: Node, scope: Scope) -> bool:
    return number(scope.value(node)) is not None or _MARGIN.search(node.dotted) is not None


def _announced(call: Node, scope: Scope) -> list[Check]:
    given = call.arguments[0]
    if call.name == "expect":
        return [throws(EMPTY, given, scope)] if given.kind != Kind.CALL and given.name[:1].isupper() else []
    if call.name == "expectCause":
        return hamcrest(facet(THROWN, "cause"), given)
    return hamcrest(facet(THROWN, "message"), given) if is_matcher(given) else on_message("contain", given)


def _verified(call: Node) -> list[Check]:
    """Mockito's `verify(mock, times(2)).save(order)` and `then(mock).should().save(order)`."""
    if call.name in ("verifyNoInteractions", "verifyZeroInteractions"):
        return [check for mock in call.arguments for check in received(mock, (), NEVER_CALLED)]
    opening = call.receiver
    if opening is None or opening.kind != Kind.CALL:
        return []
    given = opening.arguments
    if opening.name == "should" and opening.receiver and opening.receiver.name == "then":
        given = (*opening.receiver.arguments[:1], *given)
    elif opening.name != "verify":
        return []
    if not given:
        return []
    return received(facet(given[0], call.name), call.arguments, *counted(next(iter(given[1:]), None)))
