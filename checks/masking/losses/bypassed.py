"""Checks that are still there, and can fail their test in fewer places."""

from collections import Counter
from collections.abc import Iterable, Iterator

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.losses.doubts import PRECONDITION, is_precondition
from checks.masking.losses.loss import Loss, LossKind, RuleId, check_loss
from checks.masking.losses.marks import REWORDED
from checks.masking.losses.narrowing import demanded_beside
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match
from checks.masking.matching.ranks import Strictness
from checks.masking.matching.strictness import strictness
from checks.masking.matching.subjects import stands_in
from checks.masking.matching.where import Extent, extent
from checks.masking.wording import phrase
from checks.suite.condition import CI, SYSTEM, both, described, either, implies, negation, possible, variables
from checks.suite.failing import IGNORED
from checks.suite.model import Accepts, Test
from checks.syntax.node import Kind, Node
from checks.syntax.show import show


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
    passing = both(match.after.counts, demanded_beside(new))
    found = extent(old.where, either(now.when, *as_strict, negation(passing)))
    if found is Extent.KEPT:
        return None
    doubt = REWORDED if found is Extent.UNKNOWN else _doubt(old, new, branches)
    what = f"never reaches its check that {phrase(was)}."
    if possible(both(now.when, match.after.counts)):
        what = f"checks that {phrase(was)} only when {shortened(described(now.when), 120)}."
    loss = _loss(what, match, old, new)
    return loss._replace(when=negation(now.when), tokens=(*loss.tokens, described(now.when)), doubt=doubt)


def _doubt(old: Claim, new: Claim, fresh: list[Claim]) -> str:
    """Why a new guard may take nothing away. `fresh` are the checks that the test gains."""
    was, now = old.check, new.check

    def leaves_no_gap(others: Iterable[Claim]) -> bool:
        return implies(was.when, either(now.when, *(claim.check.when for claim in others)))

    alike = (claim for claim in new.profile.claims if claim.is_about(new) and claim.row == new.row)
    if leaves_no_gap(claim for claim in (*fresh, *alike) if _is_other_way(claim, old)):
        return "Where it is not made, the test makes other exact checks."
    if _chooses_by_row(old, new) and leaves_no_gap(fresh):
        return "The other branch may be for the new rows of its table."
    if old.demand != new.demand and leaves_no_gap(claim for claim in fresh if claim.demand == old.demand):
        return "It may live on in another new check."
    asked = variables(now.when) - variables(was.when)
    if not new.profile.test.holds(now.place) and asked and all(_is_optional(it, new) for it in asked):
        return "The helper only asks whether it was given an option or a value to expect."
    if now.guards == (*was.guards, IGNORED) and was.accepts is not Accepts.RAISES:
        return "A wrong answer still fails it. Only that error does not."
    return PRECONDITION * is_precondition(old)


def _is_optional(variable: str, claim: Claim) -> bool:
    """Whether a helper's guard asks for the expected value itself, or for an option where the test gives none."""
    return variable == claim.demand.expected or variable.startswith(("{}.", "null.", "undefined."))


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
    """The same guards or fewer, over other values."""
    gains_place = not {SYSTEM, CI}.isdisjoint(variables(new.check.when) - variables(old.check.when))
    gained = Counter(new.check.guards) - Counter(old.check.guards)
    stood_there = all(f"if({guard.removeprefix('not ')}," in old.profile.body for guard in gained)
    were_settled = stood_there and old.row != new.row  # a guard that its row decides is not recorded
    return (were_settled or not gained) and possible(new.check.when) and not gains_place


def _chooses_by_row(old: Claim, new: Claim) -> bool:
    """Whether a test has become a table, and its guards ask about the columns."""
    had, has = ({name.text for name in it.profile.test.node.parameters} for it in (old, new))
    asked = (*new.check.guards, *variables(new.check.when))
    return any(stands_in(column, guard) for column in has - had for guard in asked)


def _is_as_strict(new: Claim, old: Claim) -> bool:
    return strictness(old.check, new.check) not in (Strictness.LOOSER, Strictness.SHORTER)


def _is_other_way(new: Claim, old: Claim) -> bool:
    """Whether a new check is a firm one in a new branch."""
    is_firm = new.check.accepts in (Accepts.EXACT, Accepts.RAISES) and not (new.check.negated or new.cannot_fail)
    return is_firm and new.check.guards != old.check.guards
