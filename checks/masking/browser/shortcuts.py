"""An existing test stops doing what a user does: it forces a click, clicks from a script, or stubs a route."""

from collections.abc import Iterator

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.matcher import Match
from checks.suite.model import Place, Test
from checks.syntax.node import Kind, Node
from checks.syntax.show import show, words

_GESTURES = {"click", "dblclick", "tap", "check", "uncheck", "hover", "fill", "type", "select", "drag", "clear"}
_RUNS_SCRIPT = {"evaluate", "eval", "execute"}
_UNREACHABLE = "That works even where a user could not reach the element."


def shortcuts(match: Match) -> Iterator[Loss]:
    """Only a test that has more of a kind than before is reported, so editing an old one is clean."""
    had, has = (_shortcuts_in(profile.test) for profile in (match.before, match.after))
    for (what, doubt), found in has.items():
        old = [show(node) for node in had.get((what, doubt), {}).values()]
        fresh = [(place, show(node)) for place, node in found.items() if show(node) not in old]
        for place, code in fresh if len(found) > len(old) else ():
            said, sides = f"now {what}: {shortened(code, 80)}.", (match.before, match.after)
            yield Loss(RuleId.ASSERTION_BYPASSED, LossKind.FAULT, said, place, Side.HEAD, (code,), *sides, doubt=doubt)


def _shortcuts_in(test: Test) -> dict[tuple[str, str], dict[Place, Node]]:
    """By what the test does, and why that may hide a fault."""
    found: dict[tuple[str, str], dict[Place, Node]] = {}
    for action in test.actions:
        if action.node.kind == Kind.CALL and (what := _gesture(action.node)):
            found.setdefault((what, _UNREACHABLE), {})[action.place] = action.node
    for patch in test.patches:
        if patch.is_route:
            kind = "answers a request itself", "What the server would have said is no longer checked."
            found.setdefault(kind, {})[patch.place] = patch.value
    return found


def _gesture(call: Node) -> str:
    said = set(words(call.name))
    force = call.keyword("force") or call.last.keyword("force")
    if said & _GESTURES and ((force is not None and force.text == "true") or "setForce(true)" in show(call)):
        return "forces an action"
    is_dispatched = said == {"dispatch", "event"} and any(each.text == "click" for each in call.arguments)
    if is_dispatched or (said & _RUNS_SCRIPT and any(".click(" in show(each) for each in call.arguments)):
        return "clicks from a script"
    return ""
