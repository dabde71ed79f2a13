"""Inputs that change under a check that stays, and new checks that take up what a removed one left."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.likeness import is_telling
from checks.masking.losses.loss import Loss, LossKind, RuleId, check_loss
from checks.masking.matching.claim import Claim
from checks.masking.matching.matcher import Match, Matching
from checks.masking.matching.pairs import equal_pairs
from checks.masking.matching.ranks import PARTIAL, is_absence, rank
from checks.masking.matching.subjects import inputs, is_wait, shape
from checks.masking.terms import data, is_log_line, names_a_value
from checks.masking.wording import phrase
from checks.suite.condition import NEVER
from checks.suite.model import Action, Test
from checks.syntax.node import Kind
from checks.syntax.show import show

_COUNTS_CHECKS = ("plan", "assertions")  # `t.plan(4)` gives the product nothing


def changed_set_up(match: Match) -> Iterator[Loss]:
    """`cart.add(5)` becomes `cart.add(4)`, and every check after it stays as it was."""
    if match.fresh or not match.pairs or any(old.check.when != new.check.when for old, new in match.pairs):
        return
    had, has = _steps(match.before.test), _steps(match.after.test)
    gone, new = ([it for text, it in one.items() if text not in other] for one, other in ((had, has), (has, had)))
    for was, now in equal_pairs(gone, new, lambda action: shape(action.node)):
        if not set(inputs(was.node)) <= match.after.all_terms:
            tokens = show(was.node), show(now.node)
            what = "ran {}; now it runs {}, and expects the same.".format(*map(shortened, tokens))
            rule, sides = RuleId.EXPECTATION_CHANGED, (match.before, match.after)
            yield Loss(
                rule, LossKind.CHANGED, what, now.place, Side.HEAD, tokens, *sides, doubt="Only its input changed."
            )
            return
    if has.keys() <= had.keys():
        yield from islice(_steps_left_out(match), 1)


def _steps_left_out(match: Match) -> Iterator[Loss]:
    """A check that nothing has happened passes all the more once the step before it is gone, or comes later."""
    for old, new in match.pairs:
        step = old.step[-1].node if old.step and old.key == new.key and _expects_nothing(old) else None
        if step is None or step.kind != Kind.CALL or is_log_line(step):
            continue
        taken = (show(action.node) for action in match.after.test.actions[: new.check.after])
        if old.path[0] in map(show, (step.receiver, *step.arguments)) and not is_wait(step) and show(step) not in taken:
            what = f"checked that {phrase(old.check)} after {shortened(show(step))}; now it checks without that step."
            loss = check_loss(RuleId.EXPECTATION_CHANGED, LossKind.CHANGED, what, match, old, new)
            yield loss._replace(doubt="Only its input changed.")


def _expects_nothing(claim: Claim) -> bool:
    return is_absence(claim.check) or (claim.is_exact and claim.demand.expected == "0")


def _steps(test: Test) -> dict[str, Action]:
    """The calls and the writes to fields that come before a test's last check, in its own lines and its hooks."""
    before_last = test.actions[: test.checks[-1].after] if test.checks else ()
    near = (it for it in before_last if test.holds(it.place) or (not it.entry and it.place.path == test.place.path))
    steps = (it for it in near if it.node.kind == Kind.CALL or _sets_a_field(it))
    return {show(it.node): it for it in steps if not is_log_line(it.node) and it.node.name not in _COUNTS_CHECKS}


def _sets_a_field(action: Action) -> bool:
    return action.node.kind == Kind.ASSIGN and not names_a_value(action) and not is_wait(action.node.target)


def with_new_expectations(losses: list[Loss], matching: Matching) -> list[Loss]:
    """What is removed is only revised where new checks take up its input or, in its own file, its subject."""
    if not any(loss.kind is LossKind.REMOVED for loss in losses):
        return losses
    fresh = (claim for match in matching.matches for claim in match.fresh)
    born = (claim for profile in matching.born for claim in profile.own_claims)
    new = [claim for claim in (*fresh, *born) if claim.where != NEVER and not claim.cannot_fail]
    fed = data(*(node for claim in new for node in (claim.check.subject, claim.check.row)))
    firmest: dict[tuple[str, ...], int] = defaultdict(int)
    for claim in new:
        firmest[_topic(claim)] = max(firmest[_topic(claim)], rank(claim.check))

    copied = {
        _spelling_in_file(claim) for profile in matching.born for claim in profile.own_claims if claim.where != NEVER
    }

    def is_taken_up(loss: Loss) -> bool:
        if loss.before is None or loss.kind is not LossKind.REMOVED or loss.side is not Side.BASE:
            return False
        if loss.old and loss.old.is_exact and not loss.row and _spelling_in_file(loss.old) in copied:
            return True
        claims = [loss.old] if loss.old else loss.before.own_claims
        given = data(loss.row) if loss.row else data(*(claim.check.subject for claim in claims))
        has_input = loss.rule is RuleId.TEST_REMOVED and set() < set(filter(is_telling, given)) <= fed
        return has_input or any(
            it.calls and firmest[_topic(it)] >= max(min(rank(it.check), PARTIAL), 1) for it in claims
        )

    return [loss._replace(kind=LossKind.REVISED) if is_taken_up(loss) else loss for loss in losses]


def _topic(claim: Claim) -> tuple[str, ...]:
    return claim.profile.test.path, *claim.calls


def _spelling_in_file(claim: Claim) -> tuple[object, ...]:
    return claim.profile.test.path, claim.spelling
