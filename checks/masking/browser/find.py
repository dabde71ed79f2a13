"""The losses that are particular to browser tests."""

from checks.masking.browser.predicates import weakened_predicates
from checks.masking.browser.self_excusing import self_excusing
from checks.masking.browser.shortcuts import shortcuts
from checks.masking.losses.loss import Loss, LossKind
from checks.masking.matching.matcher import Matching
from checks.suite.suites import Suites


def with_browser_losses(losses: list[Loss], matching: Matching, suites: Suites) -> list[Loss]:
    """The other losses of a matching, with these. No check and no line gets two of one kind."""
    predicates = [loss for match in matching.matches for loss in weakened_predicates(match, suites)]
    # A helper's edit also looks like a change of the check's subject. A sure loss here says better what happened.
    explained = {_assertion(loss) for loss in predicates if not loss.doubt}
    losses = [loss for loss in losses if _assertion(loss) not in explained or loss.kind is LossKind.STOPPED]
    reported = {_assertion(loss) for loss in losses} - explained
    losses += (loss for loss in predicates if _assertion(loss) not in reported)

    places = {(loss.rule, loss.place) for loss in losses}
    found = [loss for match in matching.matches for loss in shortcuts(match)]
    found += (loss for born in matching.born for loss in self_excusing(born))
    return losses + [loss for loss in found if (loss.rule, loss.place) not in places]


def _assertion(loss: Loss) -> object:
    """The statement of the base that a loss is about. One statement may make several checks."""
    return loss.old and (loss.before, loss.old.check.place, loss.old.check.written)
