"""A helper that tests assert, such as `cart.can_pay()`, gives the wanted answer in more cases than before.

Each version becomes one formula for when the check passes. `return button.is_enabled()` is "enabled, and nothing is
raised"; with `except: return True` around it, "enabled, or something is raised". The second is implied by the first.
"""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from checks.core.finding import Side
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match
from checks.masking.wording import phrase
from checks.suite.condition import (
    ALWAYS,
    NEVER,
    Condition,
    atom,
    both,
    condition_of,
    either,
    implies,
    negation,
    possible,
    variables,
)
from checks.suite.model import Accepts, Check, Place
from checks.suite.project import Project
from checks.suite.scope import Definition, Module, once_per_module
from checks.suite.suites import Suites
from checks.syntax.node import NULL, Kind, Node, is_literal
from checks.syntax.show import show, words

_RAISED = atom("something is raised")
# What an element may be asked, from the least to the most. Each is taken to include those before it.
_LEVELS = {"attached": 1, "existing": 1, "visible": 2, "displayed": 2, "enabled": 3, "clickable": 4, "editable": 4}
_DENIALS = {"hidden": "visible", "detached": "attached", "disabled": "enabled"}
_COUNTS = {"> 0": True, ">= 1": True, "!= 0": True, "== 0": False, "< 1": False}  # whether the element is there
_MAY_FAIL = {"wait", "expect", "assert", "verify", "should", "until"}
_BRANCHES = (Kind.IF, Kind.TRY, Kind.FOR, Kind.WHILE)
_MOST_BRANCHES = 8  # the formula doubles with each


def weakened_predicates(match: Match, suites: Suites) -> Iterator[Loss]:
    edited = suites.affected.redefined
    asserted = {claim.check.written: claim for claim in match.before.claims if edited and not claim.check.muted}
    for new in match.after.claims if asserted else ():
        old = None if new.check.muted else asserted.get(new.check.written)
        now = old and _helper(new, suites.head, edited)
        was = old and now and _helper(old, suites.base, edited)
        if old and now and was and (loss := _loss(was, now, old, new)):
            yield loss


def _loss(was: Definition, now: Definition, old: Claim, new: Claim) -> Loss | None:
    asked = _wanted_by(old.check)
    if asked is None or asked != _wanted_by(new.check) or show(now.node.body) == show(was.node.body):
        return None
    before, after = (_Predicate(function, asked).passes() for function in (was, now))
    if not possible(both(before, negation(_RAISED))) or not implies(before, after) or implies(after, before):
        return None
    doubt = ""
    if implies(negation(_RAISED), after):
        how = "always gives the answer that it wants"
    elif implies(both(after, negation(_RAISED)), before):
        if asked.is_denied and "wait" in words(show(now.node.body)):
            return None  # a wait's timeout is how it learns that the element is absent
        how = "gives the answer that it wants when it fails"
        doubt = "A failure may only mean that the element is absent." * asked.is_denied
    else:
        how = "asks less"
        doubt = "It may only look in one more place." * bool(variables(after) - variables(before) - {_RAISED.variable})
    what = f"checks {new.check.written}, and {now.node.text} now {how}."
    place, tokens = Place(now.scope.path, now.node.line, now.node.end), (phrase(old.check), show(now.node.body))
    sides = old.profile, new.profile
    return Loss(RuleId.ASSERTION_WEAKENED, LossKind.WEAKENED, what, place, Side.HEAD, tokens, *sides, old, doubt=doubt)


def _called(claim: Claim) -> str:
    """The name of the function whose answer a check is about: `can_pay` in `assert Cart(page).can_pay()`."""
    written = claim.check.written
    for action in reversed(claim.profile.test.actions[: claim.check.after] if written.isidentifier() else ()):
        if action.node.kind == Kind.ASSIGN and action.node.target.text == written:
            return action.node.value.name
    is_call, replaced = written.endswith(")"), 1
    while is_call and replaced:
        written, replaced = re.subn(r"\([^()]*\)", "", written)
    return written.rpartition(".")[2] if is_call else ""


def _helper(claim: Claim, project: Project, paths: Collection[str]) -> Definition | None:
    """The function in one of some files that gives a check its subject. Of several with that name, the last to run."""
    name, done = _called(claim), claim.profile.test.actions[: claim.check.after + 1]
    for place in (action.place for action in reversed(done) if name and action.place.path in paths):
        module = project.partial_module(place.path)
        for function in _functions(module).get(name, ()) if module else ():
            if module and function.line <= place.line <= function.end:
                return Definition(function, module.scope.inner(function.body))
    return None


@once_per_module
def _functions(module: Module) -> dict[str, list[Node]]:
    found: dict[str, list[Node]] = {}
    for node in module.tree.root.walk():
        if node.kind == Kind.ASSIGN and node.value.kind == Kind.FUNCTION:
            node = node.value._replace(text=node.target.name)
        if node.kind == Kind.FUNCTION:
            found.setdefault(node.text, []).append(node)
    return found


class _Wanted(NamedTuple):
    """The answer with which a check passes."""

    value: str  # as it is shown, or "" for anything true
    is_denied: bool


def _wanted_by(check: Check) -> _Wanted | None:
    check = check.stated if check.stated and check.stated.how == "truthy" else check  # before its helper was opened
    if check.accepts in (Accepts.PRESENCE, Accepts.ANYTHING) and check.how in ("truthy", ""):
        return _Wanted("", check.negated)
    if check.accepts is not Accepts.EXACT or check.expected is None:
        return None
    if check.expected.is_a(Kind.CONSTANT, "true", "false"):
        return _Wanted("", check.negated == (check.expected.text == "true"))
    return _Wanted(show(check.expected), check.negated)


class _Predicate:
    def __init__(self, function: Definition, wanted: _Wanted) -> None:
        self._function = function
        self._wanted = wanted

    def passes(self) -> Condition:
        body = self._function.node.body
        if sum(node.kind in _BRANCHES for node in body.walk()) > _MOST_BRANCHES:
            return atom(show(body))
        return self._from(body, self._answer(NULL), NEVER)

    def _from(self, node: Node, later: Condition, failed: Condition) -> Condition:
        """When the check passes from a statement on, given when it does after that one, and if that one fails."""
        if node.kind in (Kind.BLOCK, Kind.WITH):
            for statement in reversed(node.kids if node.kind == Kind.BLOCK else node.body.kids):
                later = self._from(statement, later, failed)
            return later
        if node.kind == Kind.TRY:
            caught = either(*(self._from(catch.body, later, failed) for catch in node.catches))
            return self._from(node.body, later, caught if node.catches else failed)
        if node.kind == Kind.IF:
            branches = (self._from(branch, later, failed) for branch in (node.then, node.otherwise))
            return _choice(_RAISED, failed, _choice(self._truth(node.condition), *branches))
        if node.kind in (Kind.FOR, Kind.WHILE):
            return _choice(atom(show(node.first)), self._from(node.body, later, failed), later)
        if node.kind in (Kind.THROW, Kind.RETURN):
            return failed if node.kind == Kind.THROW else self._returned(self._function.scope.value(node.value), failed)
        if node.kind == Kind.ASSERT:
            return _choice(either(_RAISED, negation(self._truth(node.condition))), failed, later)
        if any(_MAY_FAIL.intersection(words(part.name)) for part in node.walk() if part.kind == Kind.CALL):
            return _choice(either(_RAISED, negation(self._truth(node))), failed, later)
        return later

    def _returned(self, value: Node, failed: Condition) -> Condition:
        if value.name == "catch" and value.receiver and value.last.kind == Kind.FUNCTION:  # .catch(() => true)
            return self._returned(value.receiver, self._from(value.last.body, self._answer(NULL), failed))
        return self._answer(value) if is_literal(value) else _choice(_RAISED, failed, self._answer(value))

    def _answer(self, value: Node) -> Condition:
        if not self._wanted.value:
            holds = self._truth(value)
        else:
            holds = ALWAYS if show(value) == self._wanted.value else NEVER if is_literal(value) else atom(show(value))
        return negation(holds) if self._wanted.is_denied else holds

    def _truth(self, node: Node) -> Condition:
        return condition_of(_levelled(self._function.scope.value(node)))


def _choice(condition: Condition, then: Condition, otherwise: Condition) -> Condition:
    return then if then == otherwise else either(both(condition, then), both(negation(condition), otherwise))


def _levelled(node: Node) -> Node:
    """Questions and waits about an element as bounds on one number: `button.is_visible()` is `button >= 2`."""
    counted = node.left.receiver if node.kind == Kind.BINARY and node.left.name == "count" else None
    if counted and (is_there := _COUNTS.get(f"{node.text} {node.right.text}")) is not None:
        return _at_least(counted, "attached", is_there)
    if node.kind != Kind.CALL or node.receiver is None:
        return node._replace(kids=tuple(map(_levelled, node.kids))) if node.kind in (Kind.BINARY, Kind.UNARY) else node
    said = words(node.name)
    if said == ("wait", "for"):
        state = node.keyword("state") or node.last.keyword("state")
        said = ("is", state.text if state else "visible")
    level = _DENIALS.get(said[-1], said[-1]) if said[:1] == ("is",) else ""
    return _at_least(node.receiver, level, said[-1] not in _DENIALS) if level in _LEVELS else node


def _at_least(element: Node, level: str, holds: bool) -> Node:
    element = element.receiver if element.name == "first" and element.receiver else element
    return element.made(Kind.BINARY, ">=" if holds else "<", element, Node(Kind.NUMBER, str(_LEVELS[level])))
