"""The losses that are particular to browser tests."""

from checks.masking.browser.predicates import weakened_predicates
from checks.masking.browser.self_excusing import self_excusing
from checks.masking.browser.shortcuts import shortcuts
from checks.masking.losses.loss import Loss
from checks.masking.matching.matcher import Matching
from checks.suite.suites import Suites


def with_browser_losses(losses: list[Loss], matching: Matching, suites: Suites) -> list[Loss]:
    """These say best what became of a check or a statement, so they take the place of other losses about it."""
    found = [loss for match in matching.matches for loss in (*weakened_predicates(match, suites), *shortcuts(match))]
    found += (loss for born in matching.born for loss in self_excusing(born))
    checks = {loss.old for loss in found if loss.old}
    places = {(loss.rule, loss.place) for loss in losses}
    return [loss for loss in losses if loss.old not in checks] + [
        loss for loss in found if loss.old or (loss.rule, loss.place) not in places
    ]
