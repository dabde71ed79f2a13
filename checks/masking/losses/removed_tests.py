"""Tests and table rows that are gone."""

from collections.abc import Iterator

from checks.core.finding import Side
from checks.masking.likeness import is_mostly_in
from checks.masking.losses.loss import Loss, LossKind, RuleId, row_loss
from checks.masking.matching.claim import Claim, Demand, Profile
from checks.masking.matching.matcher import Match
from checks.masking.matching.where import is_collected
from checks.masking.terms import words_in
from checks.suite.condition import ALWAYS, NEVER
from checks.suite.matchers import always_passes
from checks.suite.model import Accepts
from checks.syntax.show import show


def removed_tests(gone: list[Profile], born: list[Profile], matches: list[Match]) -> Iterator[Loss]:
    redone = _redone(gone, born) if gone else set()
    hooked = {_gist(new): new for it in matches for new in it.fresh if not new.check.entry and new.where == ALWAYS}
    for old in gone:
        loss = Loss(
            RuleId.TEST_REMOVED, LossKind.REMOVED, "is gone.", old.test.place, Side.BASE, (old.body,), old, None
        )
        if not is_collected(old.test.path):
            loss = loss._replace(doubt="Test runners do not collect its file by default.")
        elif _is_toothless(old):
            loss = loss._replace(doubt="None of its checks could fail.")
        elif old in redone:
            loss = loss._replace(kind=LossKind.UNKNOWN, doubt="New tests in this change do much the same.")
        elif old.own_claims and all(_is_in_hook(claim, hooked.get(_gist(claim))) for claim in old.own_claims):
            loss = loss._replace(kind=LossKind.UNKNOWN, doubt="Its checks may live on in the set-up of other tests.")
        yield loss


def _gist(claim: Claim) -> tuple[str, Demand]:
    return claim.path[-1], claim.demand


def _is_in_hook(old: Claim, new: Claim | None) -> bool:
    return new is not None and old.terms <= new.profile.all_terms


def _is_toothless(profile: Profile) -> bool:
    """Such a test still shows that its steps do not crash."""
    written = [check for check in profile.test.checks if check.entry]
    return bool(written) and all(check.muted or always_passes(check) for check in written)


def _redone(gone: list[Profile], born: list[Profile]) -> set[Profile]:
    """The deleted tests that the new ones seem to do over again, with no fewer firm checks."""
    running = [new for new in born if new.counts != NEVER and is_collected(new.test.path)]
    said = words_in(term for new in running for term in (new.test.name, *new.terms))
    alike = [old for old in gone if said and is_mostly_in(words_in(old.terms), said)]
    had, has = (sum(_is_firm(claim) for it in tests for claim in it.own_claims) for tests in (alike, running))
    return set(alike) if has >= max(had, 1) else set()


def _is_firm(claim: Claim) -> bool:
    return claim.check.accepts not in (Accepts.PRESENCE, Accepts.TYPE)


def removed_rows(match: Match) -> Iterator[Loss]:
    """Of a test whose rows have no checks of their own to lose."""
    if match.before.test.abridged or not match.before.claims:
        had, has = ({show(row.values): row.values for row in it.test.rows} for it in (match.before, match.after))
        gone = [row for values, row in had.items() if row and values not in has]
        yield from (row_loss(match, row) for row in gone[len(has.keys() - had.keys()) :])
