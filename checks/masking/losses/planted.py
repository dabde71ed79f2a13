"""New statements that put the expected value where a check will find it, so that the product is no longer asked."""

import re
from collections.abc import Iterator
from itertools import takewhile

from checks.core.finding import Side
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match
from checks.masking.matching.subjects import path_of
from checks.masking.terms import names_a_value, terms
from checks.masking.wording import phrase
from checks.suite.model import Action
from checks.syntax.node import Kind, is_literal
from checks.syntax.show import show

_IN_PAGE = {"evaluate", "$eval", "$$eval", "evaluateHandle", "execute_script", "executeScript", "execute"}
_WRITES = re.compile(r"setAttribute|\.(textContent|innerText|innerHTML|value|hidden|disabled|checked|display) = ")
_IN_PLACE = {"sort", "sort!", "uniq!", "update", "merge!", "setdefault", "Sort"}
_MOST_SUSPECTS = 100


def planted(match: Match) -> Iterator[Loss]:
    suspects = list(filter(_is_suspect, match.after.test.actions))
    if not suspects:
        return
    known = {_identity(action) for action in match.before.test.actions}
    kept = [new for old, new in match.pairs if old.key == new.key]
    for action in [it for it in suspects if _identity(it) not in known][:_MOST_SUSPECTS]:
        for claim in kept:
            if how := _how_it_satisfies(action, claim):
                what = f"now {how} before it checks that {phrase(claim.check)}."
                rule, tokens = RuleId.ASSERTION_BYPASSED, (show(action.node),)
                yield Loss(rule, LossKind.FAULT, what, action.place, Side.HEAD, tokens, match.before, match.after)
                break


def _is_suspect(action: Action) -> bool:
    acts_on_result = action.node.name in _IN_PAGE or _writes(action) or _changes_in_place(action)
    return action.node.name in ("on", "once") or (bool(action.entry) and acts_on_result)


def _writes(action: Action) -> bool:
    return action.node.kind == Kind.ASSIGN and not names_a_value(action)


def _changes_in_place(action: Action) -> bool:
    return action.node.kind == Kind.CALL and action.node.name in _IN_PLACE


def _identity(action: Action) -> str:
    """A field that the test wrote before may be given another value."""
    return show(action.node.target if _writes(action) else action.node)


def _how_it_satisfies(action: Action, claim: Claim) -> str:
    if _changes_in_place(action):
        is_last = action in claim.step[-1:] and show(action.node.receiver) == claim.subject and claim.is_exact
        return f"calls {action.node.name} on the result itself" if is_last else ""
    if _writes(action):
        return "writes the result itself" if _writes_result(action, claim) else ""
    text, expected = show(action.node), claim.check.expected
    if re.match(r'(cy|Cypress)\.on(ce)?\("fail"', text):
        return "" if "throw(" in text or "expect(" in text else "swallows every failure"
    values = terms(expected) if expected and is_literal(expected) else set()
    has_value = not values or any(value and value in text for value in values)
    writes_first = action.node.name in _IN_PAGE and _WRITES.search(text) and action.entry < claim.check.entry
    return "writes to the page itself" if writes_first and has_value else ""


def _writes_result(action: Action, claim: Claim) -> bool:
    """`ticket["gate"] = "B"`, and nothing but other such statements, before `assert ticket["gate"] == "B"`."""
    target, last_steps = action.node.target, takewhile(_writes, reversed(claim.step))
    root, *fields = path_of(target)
    is_subject = claim.check.written.startswith(root) and claim.path[-len(fields) :] == tuple(fields)
    return is_subject and claim.is_exact and show(action.node.value) == claim.demand.expected and action in last_steps
