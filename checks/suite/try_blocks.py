"""Reading a `try`: the error that it demands, and the checks that its handlers keep from failing."""

from collections.abc import Callable
from itertools import takewhile

from checks.suite import failing
from checks.suite.condition import ALWAYS, NEVER, Condition, atom, negation
from checks.suite.failing import CAUGHT, IGNORED, does_nothing, fails, no_error_check, swallows
from checks.suite.flow import IN_TEST, Flow
from checks.suite.matchers import raises
from checks.suite.model import Effect, Mark
from checks.suite.record import Record
from checks.syntax.node import EMPTY, Kind, Node
from checks.syntax.show import show


def read_try(node: Node, flow: Flow, record: Record, visit: Callable[[Node, Flow], Condition], test: Node) -> Condition:
    """Returns the condition under which the code after it is reached. `visit` reads a block; `test` is the test's."""
    body, catches = node.body, node.catches
    demands = bool(catches) and fails(body, flow.scope)
    start, steps = len(record.checks), len(record.actions)
    goes_on = visit(body, flow)
    stop = len(record.checks)
    calls = len(record.actions) > steps or any("(" in it.written for it in record.checks[start:])
    if demands:  # try { act(); fail() } catch (Expected) {}
        acts = list(takewhile(lambda statement: not fails(statement, flow.scope), body.kids))
        kind = next(iter(catches[0].caught_types), None)
        record.add_check(raises(acts[-1] if acts else EMPTY, kind), node._replace(end=body.end), flow)
    for catch in catches:
        flow.scope.bind(Node(Kind.NAME, catch.text), None)
        before = len(record.checks)
        must_run = demands or failing.counts_on_handler(catch, test, record.actions)
        when = ALWAYS if must_run else atom(f"{show(catch.first)} is raised")
        inside = flow._replace(certain=False).under(when, "caught")
        visit(catch.body, inside)
        if start == stop or not swallows(catch, record.checks[before:], flow.scope):
            if calls and flow.entry == IN_TEST and not (demands or flow.looping) and does_nothing(catch.body):
                record.guard(start, stop, negation(when), IGNORED)
            continue
        if not (flow.looping and failing.tries_again(body)):
            record.mute(start, stop, CAUGHT)
        elif flow.entry == IN_TEST:  # in a helper, that is polling
            record.marks.append(Mark(Effect.RETRY, catch._replace(end=catch.line), path=flow.scope.path))
    if catches and not demands and flow.entry == IN_TEST and (check := no_error_check(node, flow.scope)):
        record.add_check(check, node._replace(end=node.line) if check.muted else catches[0], flow)
    if visit(node.finalizer, flow) == NEVER and node.finalizer.last.kind == Kind.RETURN:
        record.mute(start, stop, CAUGHT)
    if not demands and any(failing.gives_up(catch, flow.scope) for catch in catches):
        return negation(atom(f"{show(body.first)} fails"))
    return ALWAYS if catches else goes_on
