"""New statements that put the expected value where a check will find it, so that the product is no longer asked."""

import re
from collections.abc import Iterator

from checks.core.finding import Side
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match
from checks.masking.matching.subjects import path_of
from checks.masking.terms import terms
from checks.masking.wording import phrase
from checks.suite.model import Action
from checks.syntax.node import Kind, Node, is_literal, links
from checks.syntax.show import show

_IN_PAGE = {"evaluate", "$eval", "$$eval", "evaluateHandle", "execute_script", "executeScript", "execute"}
_WRITES = re.compile(r"setAttribute|\.(textContent|innerText|innerHTML|value|hidden|disabled|checked|display) = ")
_MOCKING = {"patch", "setattr", "spyOn", "mock", "doMock", "stub", "object", "receive", "method"}
_MOST_SUSPECTS = 100


def planted(match: Match) -> Iterator[Loss]:
    suspects = [action for action in match.after.test.actions if _is_suspect(action)]
    if not suspects:
        return
    known = {show(action.node) for action in match.before.test.actions}
    mocked = "\n".join(show(old.node) for old in match.before.test.actions if old.node.name in _MOCKING)
    written = {show(old.node.target) for old in match.before.test.actions if old.node.kind == Kind.ASSIGN}
    kept = [new for old, new in match.pairs if old.key == new.key]
    for action in [it for it in suspects if show(it.node) not in known][:_MOST_SUSPECTS]:
        for claim in kept:
            if how := _writes_result(action, claim, written) or _satisfies(action, claim, mocked):
                what = f"now {how} before it checks that {phrase(claim.check)}."
                rule, tokens = RuleId.ASSERTION_BYPASSED, (show(action.node),)
                yield Loss(rule, LossKind.FAULT, what, action.place, Side.HEAD, tokens, match.before, match.after)
                break


def _is_suspect(action: Action) -> bool:
    if action.node.kind == Kind.ASSIGN and action.node.target.kind != Kind.NAME:
        return bool(action.entry)
    names = {part.name for part in action.node.walk()}
    return action.node.name in ("on", "once") or bool(action.entry and names & (_IN_PAGE | _MOCKING))


def _writes_result(action: Action, claim: Claim, written_before: set[str]) -> str:
    """`ticket["gate"] = "B"` as the last thing before `assert ticket["gate"] == "B"`."""
    node = action.node
    if node.kind != Kind.ASSIGN or show(node.target) in written_before or action not in claim.step[-3:]:
        return ""
    is_subject = show(node.target) == claim.check.written or (
        path_of(node.target)[1:] == claim.path[-len(links(node.target)) + 1 :]
        and claim.check.written.startswith(show(links(node.target)[0]))
    )
    is_last = all(later.node.kind == Kind.ASSIGN for later in claim.step[claim.step.index(action) :])
    return "writes the result itself" if is_subject and is_last and show(node.value) == claim.demand.expected else ""


def _satisfies(action: Action, claim: Claim, mocked_before: str) -> str:
    """How a statement satisfies a check by itself, if it does."""
    text, expected = show(action.node), claim.check.expected
    values = terms(expected) if expected and is_literal(expected) else set()
    if re.match(r'(cy|Cypress)\.on(ce)?\("fail"', text):
        return "" if "throw(" in text or "expect(" in text else "swallows every failure"
    if action.node.name in _IN_PAGE:
        has_value = not values or any(value and value in text for value in values)
        is_before = action.entry < claim.check.entry
        return "writes to the page itself" if _WRITES.search(text) and has_value and is_before else ""
    calls = (part.name for part in claim.check.subject.walk() if part.kind == Kind.CALL and part.name != "len")
    name = next(calls, "")
    is_replaced = name in {term.rpartition(".")[2] for term in _mocked(action.node)} and name not in mocked_before
    return f"replaces {name} with the expected value" if is_replaced and set() < values <= terms(action.node) else ""


def _mocked(statement: Node) -> Iterator[str]:
    """What a statement gives to a mocking call, or reaches on a mock. A builder's `.method(POST)` mocks no more."""
    for part in statement.walk():
        if part.kind == Kind.CALL and part.name in _MOCKING:
            yield from terms(*part.all_arguments)
        elif part.kind == Kind.ATTR and not _MOCKING.isdisjoint(part.dotted.split(".")):
            yield part.text
