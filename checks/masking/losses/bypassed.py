"""Checks that are still there, and can fail their test in fewer places."""

import re
from collections.abc import Iterator

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.losses.doubts import PRECONDITION, is_precondition
from checks.masking.losses.loss import Loss, LossKind, RuleId, check_loss
from checks.masking.losses.marks import REWORDED
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match
from checks.masking.matching.ranks import Strictness
from checks.masking.matching.strictness import strictness
from checks.masking.matching.subjects import stands_in
from checks.masking.matching.where import Extent, extent
from checks.masking.wording import phrase
from checks.suite.condition import (
    ALWAYS,
    CI,
    SYSTEM,
    Condition,
    both,
    condition_of,
    described,
    either,
    implies,
    negation,
    possible,
    variables,
)
from checks.suite.failing import IGNORED
from checks.suite.model import Accepts, Check, Test
from checks.syntax.node import Kind, Node
from checks.syntax.show import show

_OPERATORS = {Accepts.EXACT: "==", Accepts.TYPE: "instanceof"}
_MOST_DEMANDS = 50


def bypassed(match: Match, old: Claim, new: Claim) -> Loss | None:
    was, now = old.check, new.check
    if now.muted and (not now.light or new.profile.test.holds(now.place)):
        return _loss(f"can no longer fail on {phrase(was)}: {now.muted}.", match, old, new)
    if old.subject != new.subject and _made_up_on_error(new) > _made_up_on_error(old):
        return _loss(f"now makes up a result when its call fails, and checks that {phrase(was)}.", match, old, new)
    if was.when == now.when or was.light or now.light or _keeps_guards(old, new):
        return None
    branches = [claim for claim in match.fresh if not claim.check.muted and claim.row == new.row]
    as_strict = [claim.check.when for claim in branches if claim.is_about(new) and _is_as_strict(claim, old)]
    # Where the test's marks stop it, they are at fault and not the guard. Where another check fails, nothing is lost.
    found = extent(old.where, either(now.when, *as_strict, negation(both(match.after.counts, _demanded(new)))))
    if found is Extent.KEPT:
        return None
    doubt = REWORDED if found is Extent.UNKNOWN else ""
    doubt = doubt or PRECONDITION * is_precondition(old)
    if now.guards == (*was.guards, IGNORED) and was.accepts is not Accepts.RAISES:
        doubt = "A wrong answer still fails it. Only that error does not."
    if implies(was.when, either(now.when, *(claim.check.when for claim in branches if _is_other_way(claim, old)))):
        doubt = "Where it is not made, the test now makes other exact checks."
    what = f"never reaches its check that {phrase(was)}."
    if possible(both(now.when, match.after.counts)):
        what = f"checks that {phrase(was)} only when {shortened(described(now.when), 120)}."
    loss = _loss(what, match, old, new)
    return loss._replace(when=negation(now.when), tokens=(*loss.tokens, described(now.when)), doubt=doubt)


def _demanded(guarded: Claim) -> Condition:
    """What other checks demand at that moment. After `expect(result.ok).toBe(true)`, `if (result.ok)` hides nothing."""
    others = (it for it in guarded.profile.claims[:_MOST_DEMANDS] if it.moment == guarded.moment)
    checks = (it.check for it in others if not _may_be_false(it, guarded))
    return both(*(_as_condition(it) for it in checks if it.when == ALWAYS and not (it.muted or it.light)))


def _may_be_false(other: Claim, guarded: Claim) -> bool:
    """Whether a value that is only known to be defined may fail a guard: no check shows it to be an object."""
    if other.check.how != "defined" or other.check.negated or re.search("null|undefined", str(guarded.check.guards)):
        return False
    users = [it for it in guarded.profile.claims[:_MOST_DEMANDS] if it.path != other.path or it.parts]
    if guarded.profile.test.path.endswith(".py"):
        return not any(it.is_within(other) and it.path[len(other.path)].isidentifier() for it in users)
    return not any(stands_in(other.subject, it.subject) for it in users)


def _as_condition(check: Check) -> Condition:
    subject, operator = check.subject, _OPERATORS.get(check.accepts)
    if operator and check.expected:
        subject = subject.made(Kind.BINARY, operator, subject, check.expected)
    elif check.how not in ("truthy", "defined"):
        return ALWAYS
    found = condition_of(subject)
    if check.accepts is Accepts.TYPE and not check.negated:  # as Python spells it
        found = both(found, condition_of(subject.made(Kind.CALL, "", Node(Kind.NAME, "isinstance"), *subject.kids)))
    return (negation(found) if check.negated else found) if variables(found) else ALWAYS


def ends_blindly(match: Match) -> Iterator[Loss]:
    """A test that ends by calling `done` no longer hands it the error, or calls it before its callbacks have run."""
    was, now = match.before.test, match.after.test
    takes_done = all(any(it.text == "done" for it in test.node.parameters) for test in (was, now))
    if not takes_done or any(it.muted for it in now.checks):
        return
    (had, had_plain), (has, has_plain) = _uses_of_done(was), _uses_of_done(now)
    early = [call for call in has_plain if call in now.node.body.kids]
    waited = not any(call in was.node.body.kids for call in had_plain)
    if early and waited and any(new.check.place.line > early[0].end for _, new in match.pairs):
        what, call = "now calls done() before it gets to its checks.", early[0]
    elif had and not has and len(has_plain) > len(had_plain) and not match.fresh:
        what, call = "now calls done() without the error, so it passes when there is one.", has_plain[-1]
    else:
        return
    place = now.place._replace(line=call.line, end=call.end)
    yield Loss(RuleId.ASSERTION_BYPASSED, LossKind.FAULT, what, place, Side.HEAD, ("done",), match.before, match.after)


def _uses_of_done(test: Test) -> tuple[int, list[Node]]:
    """In how many ways an error can get to `done` or be thrown, and the calls that give it none."""
    parts = list(test.node.body.walk())
    plain = [part for part in parts if part.kind == Kind.CALL and show(part) == "done()"]
    return sum(part.is_a(Kind.NAME, "done") or part.kind == Kind.THROW for part in parts) - len(plain), plain


def _loss(what: str, match: Match, old: Claim, new: Claim) -> Loss:
    return check_loss(RuleId.ASSERTION_BYPASSED, LossKind.STOPPED, what, match, old, new)


def _made_up_on_error(claim: Claim) -> bool:
    """Whether a handler gives a variable of the subject a value of its own, in place of the product's."""
    return not claim.profile.set_in_handlers.isdisjoint(claim.terms)


def _keeps_guards(old: Claim, new: Claim) -> bool:
    """The same guards, over other values."""
    gains_place = not {SYSTEM, CI}.isdisjoint(variables(new.check.when) - variables(old.check.when))
    return old.check.guards == new.check.guards and possible(new.check.when) and not gains_place


def _is_as_strict(new: Claim, old: Claim) -> bool:
    return strictness(old.check, new.check) not in (Strictness.LOOSER, Strictness.SHORTER)


def _is_other_way(new: Claim, old: Claim) -> bool:
    """Whether a new check is a firm one in a new branch."""
    is_firm = new.check.accepts in (Accepts.EXACT, Accepts.RAISES) and not (new.check.negated or new.cannot_fail)
    return is_firm and new.check.guards != old.check.guards
