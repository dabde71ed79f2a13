"""Whether the product's own change accounts for a loss.

A loss is explained when the very code that it exercised is gone. It is plausible, and only warns, when that code
changed in meaning in a way that the test's own words point at. Any other edit to the product explains nothing.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial

from checks.core.change import Change
from checks.core.finding import Side
from checks.masking.explain.circumstances import newly_enabled, no_longer_listed, outlived, was_commented_out
from checks.masking.explain.facts import Facts
from checks.masking.explain.gone import subject_gone
from checks.masking.explain.modes import usual_values
from checks.masking.explain.product import ProductChange
from checks.masking.explain.reach import Reach
from checks.masking.explain.reverts import reverts
from checks.masking.explain.ties import Tie, closest_edit
from checks.masking.explain.twins import Twins
from checks.masking.loss import Harm, Loss
from checks.masking.vocabulary import check_terms, own_terms, terms
from checks.suite.model import Test
from checks.suite.suites import Suites

_MOST_SEARCHES = 200  # twins are sought for this many losses; the rest are reported as they stand
# The test or the check is still there, and only kept from running. No edit to the product makes that clean.
_SWITCHED_OFF = (Harm.SKIPPED, Harm.BYPASSED)
_TAKEN_AWAY = (Harm.TEST_REMOVED, Harm.CHECK_REMOVED, Harm.WEAKENED)


def explain(change: Change, suites: Suites, product: Callable[[], ProductChange], losses: list[Loss]) -> Iterator[Loss]:
    """Each loss with what speaks for it. One whose twin survives is no loss."""
    behaviour_moved = any(loss.harm is Harm.BENT for loss in losses)  # a mere rewrite of the product changes no value
    facts = Facts(
        change,
        suites,
        Reach(change),
        product,
        cache(partial(reverts, change)),
        cache(partial(usual_values, change, suites.head)),
        cache(partial(no_longer_listed, change, suites)),
    )
    twins, searches = Twins(change, suites.head), 0
    for loss in (_by_product(facts, each, behaviour_moved) for each in losses):
        removed = loss.harm in (Harm.TEST_REMOVED, Harm.CHECK_REMOVED) and loss.side is Side.BASE
        if removed and not loss.explained:
            searches += 1
            if searches <= _MOST_SEARCHES and _has_twin(loss, twins):
                continue
        yield loss


def _has_twin(loss: Loss, twins: Twins) -> bool:
    only_row = loss.row is not None and loss.check is None
    return loss.before is not None and not only_row and twins.exist_for(loss.before, loss.check)


def _by_product(facts: Facts, loss: Loss, behaviour_moved: bool) -> Loss:
    if loss.before is None:
        return loss._replace(doubt=was_commented_out(facts, loss)) if loss.harm is Harm.SKIPPED else loss
    if loss.harm is Harm.BENT:
        product = facts.product()
        rearranged = "The product's code was rearranged, which may account for it." if product.rearranged else ""
        return loss._replace(explained=bool(product.edits), doubt=loss.doubt or rearranged)
    if loss.harm not in (*_SWITCHED_OFF, *_TAKEN_AWAY):
        return loss

    lost = _lost_terms(loss, loss.before)
    gone = subject_gone(facts, loss, lost)
    if loss.harm in _SWITCHED_OFF:
        return loss._replace(doubt=loss.doubt or gone or newly_enabled(facts, loss))
    if gone:
        return loss._replace(explained=True, doubt=gone)
    tie, edit = closest_edit(facts, loss, lost, behaviour_moved)
    if edit is not None:
        doubt = f"This change also alters {edit.label}, which it exercised."
        return loss._replace(explained=tie is Tie.SURE, doubt=doubt)
    return loss._replace(doubt=loss.doubt or outlived(loss))


def _lost_terms(loss: Loss, test: Test) -> set[str]:
    """The names and values that went with the loss."""
    if loss.row is not None:
        return terms(loss.row)
    if loss.check is None:
        return own_terms(test) | terms(test.node.body)
    dropped = own_terms(test) - own_terms(loss.after) if loss.after else set()
    return check_terms(loss.check) | dropped
