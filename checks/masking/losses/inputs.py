"""Inputs that change under a check that stays, and inputs that stay while their test goes."""

from collections.abc import Iterator

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.likeness import is_telling
from checks.masking.losses.loss import Loss, LossKind, RuleId
from checks.masking.matching.matcher import Match, Matching
from checks.masking.matching.pairs import equal_pairs
from checks.masking.matching.subjects import inputs, shape
from checks.masking.terms import data, is_log_line
from checks.suite.model import Action, Test
from checks.syntax.node import Kind
from checks.syntax.show import show


def changed_set_up(match: Match) -> Iterator[Loss]:
    """`cart.add(5)` becomes `cart.add(4)`, and every check after it stays as it was."""
    if match.fresh or not match.pairs:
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


def _steps(test: Test) -> dict[str, Action]:
    """The calls in a test's own lines that come before its last check."""
    before_last = test.actions[: test.checks[-1].after] if test.checks else ()
    calls = (it for it in before_last if test.holds(it.place) and it.node.kind == Kind.CALL)
    return {show(action.node): action for action in calls if not is_log_line(action.node)}


def with_moved_inputs(losses: list[Loss], matching: Matching) -> list[Loss]:
    """A row or a test whose input now goes to another check has a new expectation, as when it becomes valid."""
    if not any(loss.rule is RuleId.TEST_REMOVED for loss in losses):
        return losses
    fresh = (claim for match in matching.matches for claim in match.fresh)
    born = (claim for profile in matching.born for claim in profile.own_claims)
    fed = data(*(node for claim in (*fresh, *born) for node in (claim.check.subject, claim.check.row)))
    return [loss._replace(kind=LossKind.REVISED) if set() < _telling_inputs(loss) <= fed else loss for loss in losses]


def _telling_inputs(loss: Loss) -> set[str]:
    if loss.before is None or (loss.rule, loss.kind, loss.side) != (RuleId.TEST_REMOVED, LossKind.REMOVED, Side.BASE):
        return set()
    given = data(loss.row) if loss.row else data(*(claim.check.subject for claim in loss.before.own_claims))
    return set(filter(is_telling, given))
