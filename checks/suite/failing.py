"""Code that fails a test by hand, and handlers that keep it from failing."""

import re
from collections.abc import Iterator

from checks.suite.calling import entered, helper_called, outside_functions
from checks.suite.language import language_in
from checks.suite.matchers import cannot_fail, raises, truths
from checks.suite.model import Accepts, Action, Check
from checks.suite.scope import Scope
from checks.syntax.node import EMPTY, Kind, Node
from checks.syntax.show import show
from checks.syntax.values import number

CAUGHT = "its failure is caught"
IGNORED = "no error that is ignored comes first"  # the guard of a check in a `try` with a narrow, idle handler

_ANY_ERROR = ("Exception", "Throwable", "StandardError", "BaseException")
_LOGS = r"console\.|print|log|System\.(out|err)\.|\w+\.printStackTrace|Console\.|puts"
_FALSE = ("false", "0", '"false"', '"0"')
_HANDS_ON = r"done|rej|reject|next|cb|callback|append|push|add|set_?[eE]xception|completeExceptionally"


def is_failure(check: Check) -> bool:
    """`fail()`, `assert False`, or `expect(true).toBe(false)`."""
    if check.accepts is Accepts.EXACT and check.subject.kind == Kind.CONSTANT and not check.negated:
        return {check.subject.text, show(check.expected)} == {"true", "false"}
    false = check.accepts is Accepts.PRESENCE and not check.negated and show(check.subject) in _FALSE
    return false or check.accepts is Accepts.NOTHING


def fails(block: Node, scope: Scope) -> bool:
    """Whether reaching this code is a failure."""
    language = language_in(scope.module)
    for node in block.statements:
        node = node.value if node.kind in (Kind.RETURN, Kind.AWAIT) and node.kids else node
        if node.kind == Kind.THROW:
            return not any(mark for part in (node, *node.kids) for mark in language.marks(part, scope))
        if node.kind == Kind.IF and fails(node.otherwise, scope) and fails(node.then, scope):
            return not _returns(block)
        made = language.checks(node, scope) if node.kind in (Kind.CALL, Kind.NAME) else ()
        if any(map(is_failure, truths(node.condition) if node.kind == Kind.ASSERT else made)):
            return True
    return False


def _returns(block: Node) -> bool:
    return any(node.kind == Kind.RETURN for node in outside_functions(block))


def fails_through_helper(block: Node, scope: Scope) -> bool:
    """Whether this code calls a function of the test code that does nothing but report a failure."""
    for node in block.statements:
        helper = helper_called(node, scope) if node.kind == Kind.CALL else None
        is_straight = helper and all(it.kind not in (Kind.RETURN, Kind.THROW) for it in helper.node.body.walk())
        if helper and is_straight and fails(helper.node.body, entered(helper, node, scope)):
            return True
    return False


def gives_up(catch: Node, scope: Scope) -> bool:
    """Whether a handler returns and tells nobody, so that the checks after its `try` are never made."""
    hands_on = any(re.fullmatch(_HANDS_ON, node.name) and node.arguments for node in catch.body.walk())
    return catch.body.last.kind == Kind.RETURN and not hands_on and not fails(catch.body, scope)


def reports_error(test: Node, block: Node, scope: Scope) -> bool:
    """Whether a branch hands the error that it tests to the runner, as `if (err) return done(err)` does."""
    first = next((it for it in block.statements if not re.match(_LOGS, it.dotted)), block)
    call = first.value if first.kind == Kind.RETURN and first.kids else first
    if test.kind != Kind.NAME or len(call.arguments) != 1 or not call.arguments[0].is_a(Kind.NAME, test.text):
        return False
    own = scope.definition(call.callee)
    return show(scope.value(call.callee)) in ("done", "reject") and not (own and own.node.kind == Kind.FUNCTION)


def merely_throws(block: Node) -> bool:
    """Whether code throws an ordinary error, as a guard on an argument does."""
    thrown = [show(node)[:60] for node in block.walk() if node.kind == Kind.THROW]
    return bool(thrown) and not re.search("Assert|Fail|Expect", thrown[0])


def way_out(statement: Node) -> Node | None:
    """The last branch by which a statement returns. In `if ok { return }; fail()`, its condition is the check."""
    if statement.kind not in (Kind.IF, Kind.FOR, Kind.WHILE, Kind.BLOCK):
        return None
    branches = [node for node in statement.walk() if node.kind == Kind.IF]
    leaving = [node for node in branches if any(k.kind == Kind.RETURN for k in (node.then, *node.then.kids))]
    return leaving[-1] if leaving else None


def with_failures_inside(statements: tuple[Node, ...], scope: Scope) -> Iterator[Node]:
    """`try { act() } catch { return }; fail()` as `try { act(); fail() } catch { return }`."""
    for node, following in zip(statements, (*statements[1:], EMPTY), strict=False):
        leaves = node.kind == Kind.TRY and node.catches and all(it.body.last.kind == Kind.RETURN for it in node.catches)
        if leaves and fails(following, scope):
            node = node._replace(kids=(node.body._replace(kids=(*node.body.kids, following)), *node.rest))
        yield node


def counts_on_handler(catch: Node, test_body: Node, actions: list[Action]) -> bool:
    """Whether `expect.assertions(1)`, in a test or a hook, asks for more checks than stand outside a handler."""
    inside = show(catch).count("expect(")
    counts = (it.node for it in actions if it.node.dotted in ("expect.assertions", "expect.hasAssertions"))
    asked = (1 if (given := number(call.last)) is None else given for call in counts)
    return inside > 0 and any(count > show(test_body).count("expect(") - inside for count in asked)


def swallows(catch: Node, checks: list[Check], scope: Scope) -> bool:
    """Whether a handler catches a failed check and lets the test pass. `checks` are those that it makes itself."""
    types, block = catch.kids
    failure_types = scope.module.language.failure_types
    if types.kids and not any(kind.name in failure_types for kind in types.kids):
        return False
    parts = list(block.walk())
    throws = fails(block, scope)
    if throws or any(node.kind == Kind.THROW for node in parts):
        chooses = not throws or _returns(block)
        return chooses and not any(node.name in failure_types - {"Error"} for node in parts)
    takers = (node for node in parts if node.kind == Kind.ASSIGN or _hands_on(node, scope))
    if any(part.is_a(Kind.NAME, catch.text) for node in takers for kid in node.rest for part in kid.walk()):
        return False
    loose = (Accepts.PRESENCE, Accepts.TYPE)
    return not any(c.accepts not in loose and not cannot_fail(c) and c.expected and not c.negated for c in checks)


def _hands_on(call: Node, scope: Scope) -> bool:
    """`errors.append(error)` does so only if a line of the file then asks about `errors`."""
    if call.name not in ("append", "push") or call.receiver is None:
        return re.fullmatch(_HANDS_ON, call.name) is not None
    uses = (line for line in scope.module.lines if call.receiver.name in line and f".{call.name}" not in line)
    return any(not re.match(_LOGS, line.strip()) and not re.search(r"= ?(\[\]|list\(\))", line) for line in uses)


def no_error_check(attempt: Node, scope: Scope) -> Check | None:
    """`try { pay() } catch { fail() }` checks that paying throws nothing. With an empty handler, that cannot fail."""
    act = attempt.body.first
    act = act.value if act.kind in (Kind.ASSIGN, Kind.AWAIT) else act
    handler = attempt.catches[0].body
    reports = fails(handler, scope) and all(node.kind != Kind.THROW for node in handler.kids)
    kinds = {kind.name for kind in attempt.catches[0].caught_types}
    takes_any = not kinds or not kinds.isdisjoint(_ANY_ERROR)  # a named error may be the expected one
    is_idle = takes_any and does_nothing(handler)
    if act.kind not in (Kind.CALL, Kind.AWAIT) or not (reports or is_idle):
        return None
    return raises(act)._replace(negated=True, muted="" if reports else CAUGHT)


def always_throws(handler: Node) -> bool:
    """One that throws only some errors again lets the rest pass."""
    return handler.last.kind == Kind.THROW and all(node.kind != Kind.RETURN for node in handler.walk())


def does_nothing(handler: Node) -> bool:
    return all(re.match(_LOGS, node.dotted) for node in handler.kids)


def tries_again(attempt: Node) -> bool:
    """Whether a `try` in a loop leaves the loop once it succeeds."""
    return any(node.kind in (Kind.RETURN, Kind.JUMP) for node in attempt.walk())
