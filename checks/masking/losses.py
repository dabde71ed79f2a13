"""Every loss in a change: pair, compare, explain."""

from collections.abc import Callable, Iterator

from checks.core.change import Change
from checks.core.finding import Side
from checks.masking.compare.additions import checks_nothing, planted, softened
from checks.masking.compare.altered import altered
from checks.masking.compare.arrivals import Arrivals, rewritten
from checks.masking.compare.claim import claims_of
from checks.masking.compare.dropped import dropped
from checks.masking.compare.marks import born_marks, changed_marks, is_collected
from checks.masking.compare.matching import Matching
from checks.masking.explain.product import ProductChange
from checks.masking.loss import Harm, Loss
from checks.masking.pairing import pair
from checks.suite.condition import possible
from checks.suite.matchers import cannot_fail
from checks.suite.model import Check, Place, Test
from checks.suite.suites import Suites
from checks.syntax.show import show


def losses(change: Change, suites: Suites, product: Callable[[], ProductChange]) -> list[Loss]:
    """Also those that the product's change explains."""
    compared = list(_compared(suites))
    if not any(loss.before or loss.harm is Harm.SKIPPED for loss in compared):
        return compared
    from checks.masking.explain.explainer import explain  # most changes lose nothing, and need not load it

    return [_at_call(change, loss) for loss in explain(change, suites, product, compared)]


def _compared(suites: Suites) -> Iterator[Loss]:
    tests = suites.affected
    head = suites.head
    pairs, gone, born = pair(tests.before, tests.after)
    matchings = [Matching(before, after) for before, after in pairs]
    wanted = bool(gone) or any(matching.lost for matching in matchings)
    fresh = [claim for matching in matchings for claim in matching.fresh] if wanted else []
    arrivals = Arrivals(fresh + [claim for test in born if wanted for claim in claims_of(test)])

    for matching in matchings:
        before, after = matching.before, matching.after
        marked = list(changed_marks(before, after))
        yield from marked
        if possible(after.runs) or not marked:
            matching.finish(arrivals.has)
            yield from altered(matching)
            yield from dropped(matching)
        yield from planted(before, after)
        checks: list[tuple[Check | None, Check]] = [(old.check, new.check) for old, new in matching.kept]
        was_soft = sum(check.soft for check in before.checks) >= sum(check.soft for check in after.checks)
        checks += [] if was_soft else [(None, new.check) for new in matching.fresh]
        yield from softened(before, after, checks, head)
    gone = [test for test in gone if _mattered(test) and not arrivals.absorbed(test)]
    redone = rewritten(gone, born)
    for test in gone:
        doubt = "New tests in this change do much the same." if id(test) in redone else ""
        doubt = doubt if is_collected(test.path) else "Test runners do not collect its file by default."
        yield Loss(
            Harm.TEST_REMOVED, "is gone.", test.place, Side.BASE, test, None, (show(test.node.body),), doubt=doubt
        )
    for test in born:
        yield from born_marks(test)
        yield from checks_nothing(test)
        yield from softened(None, test, [(None, check) for check in test.checks], head)


def _at_call(change: Change, loss: Loss) -> Loss:
    """Where a check is made by a helper and it is the call that changed, the fault is at the call."""
    test, check = (loss.before, loss.check) if loss.side is Side.BASE else (loss.after, loss.successor)
    if test is None or check is None or not check.entry or loss.place != check.place:
        return loss
    if test.holds(check.place):
        return loss
    edited = change.hunks(test.place.path)
    if check.place.path in change.files and check.entry not in (
        edited.removed if test is loss.before else edited.added
    ):
        return loss
    return loss._replace(place=Place(test.place.path, check.entry, check.entry))


def _mattered(test: Test) -> bool:
    """Whether a test could ever have turned the run red."""
    acts = any(action.entry for action in test.actions)
    return possible(test.counts) and (acts or any(check.entry and not cannot_fail(check) for check in test.checks))
