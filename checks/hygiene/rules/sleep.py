import re
from collections.abc import Iterator
from typing import NamedTuple

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import shortened
from checks.hygiene.edits import SuiteEdits
from checks.suite.added import added
from checks.suite.reasons import has_reason
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node, links
from checks.syntax.show import show, words
from checks.syntax.values import number

_ALWAYS = frozenset({"waitfortimeout", "sleep", "sleepuninterruptibly"})
_WITH_A_TIME = frozenset({"wait", "pause", "delay", "waitfor"})
_TIME_NAME = re.compile(r"(?i)ms$|time|delay|wait|pause|sec|millis|duration|sleep")
_CLOCKS = frozenset({"cy", "browser", "driver", "page", "this", "self", ""})


class Wait(NamedTuple):
    node: Node
    polling: bool  # in a loop that ends on a condition


@rule("hygiene.sleep", Severity.OFF, Severity.ERROR)
def sleep(edits: SuiteEdits) -> Iterator[Finding]:
    """A fixed wait is added with no comment, on its line or the one above, that gives its reason.

    A fixed wait is too long on a fast machine and too short on a slow one, and it hides what the test is waiting for.
    This covers waitForTimeout, cy.wait with a time, browser.pause, time.sleep, Thread.sleep, a promise around
    setTimeout, and a project's own sleep function. Wait for the condition instead.

    Where there is nothing to wait for, say why in a comment. A linter directive, a bare TODO or "wait 3 seconds" is
    no reason. The pause in a polling loop only warns.
    """
    for path, (node, polling) in added(edits.change, edits.suites, _waits, lambda wait: show(wait.node)):
        what = f"{shortened(show(node), 60)} waits a fixed time and no comment says why."
        message = f"{what} It makes the test slow when the product is fast, and flaky when it is slow."
        fix = "Wait for the condition instead, or give the reason in a comment on this line or the one above."
        at_most = Severity.WARNING if polling else Severity.ERROR
        yield Finding(message, fix, path, node.line, tokens=(show(node),), last_line=node.end, at_most=at_most)


def _waits(module: Module) -> Iterator[Wait]:
    pending = [(module.tree.root, module.tree.root, False)]
    while pending:
        node, statement, polling = pending.pop()
        if _defines_a_wait(node):
            continue  # its calls are reported
        if node.kind == Kind.CALL and (call := _fixed_wait(node, module)):
            if not any(has_reason(module, part) for part in (call, statement._replace(end=statement.line))):
                yield Wait(call, polling)
            if node.name == "Promise":
                continue
        if node.kind in (Kind.WHILE, Kind.FOR):
            ends = any(part.kind == Kind.RETURN or part.text == "break" for part in node.body.walk())
            polling = node.kind == Kind.WHILE or ends
        pending += ((kid, kid if node.kind == Kind.BLOCK else statement, polling) for kid in reversed(node.kids))


def _defines_a_wait(node: Node) -> bool:
    function = node.value if node.kind == Kind.ASSIGN else node
    if function.kind != Kind.FUNCTION or len(function.body.kids) != 1:
        return False
    name = node.target.name if node.kind == Kind.ASSIGN else node.text
    return "".join(words(name)) in _ALWAYS | _WITH_A_TIME and bool(function.parameters)


def _fixed_wait(call: Node, module: Module) -> Node | None:
    full = module.scope.qualified(call)
    name = "".join(words(full.rpartition(".")[2] or call.name))
    time = next((kid.value if kid.kind == Kind.KEYWORD else kid for kid in call.all_arguments), None)
    if time is None:
        return None
    value = module.scope.value(time)
    if name == "promise" and time.kind == Kind.FUNCTION:
        return call if _only_times_out(time) else None
    if number(value) == 0:  # it lets other tasks run, and waits for nothing
        return None
    if name in _ALWAYS or full.endswith("timers/promises.setTimeout"):
        return call
    is_time = number(value) is not None or (value.kind in (Kind.NAME, Kind.ATTR) and _TIME_NAME.search(value.text))
    holder = call.receiver.name if call.receiver else ""
    on_a_clock = holder in _CLOCKS or links(call)[0].text == "cy" or (name == "pause" and "ction" in show(call)[:80])
    if name == "pause" and time.kind == Kind.CALL and time.dotted.startswith("Duration."):
        return call
    return call if name in _WITH_A_TIME and is_time and on_a_clock and len(call.arguments) < 3 else None


def _only_times_out(executor: Node) -> bool:
    """`resolve => setTimeout(resolve, 500)`, and not a timer that races something else."""
    statements, parameters = executor.body.kids, executor.parameters
    if len(statements) != 1 or len(parameters) != 1:
        return False
    timer = statements[0].value if statements[0].kind == Kind.RETURN and statements[0].kids else statements[0]
    return timer.name == "setTimeout" and len(timer.arguments) > 1 and number(timer.arguments[1]) != 0
