"""Tests and table rows that are gone."""

from collections.abc import Iterator

from checks.core.finding import Side
from checks.masking.losses.loss import Loss, LossKind, RuleId, row_loss
from checks.masking.matching.claim import Claim, Demand, Profile
from checks.masking.matching.matcher import Match, Matching
from checks.masking.matching.where import is_collected
from checks.suite.condition import ALWAYS
from checks.suite.matchers import always_passes
from checks.syntax.show import show


def removed_tests(matching: Matching) -> Iterator[Loss]:
    fresh = (new for match in matching.matches for new in match.fresh)
    hooked = {_gist(new): new for new in fresh if not new.check.entry and new.where == ALWAYS}
    for old in matching.gone:
        loss = Loss(
            RuleId.TEST_REMOVED, LossKind.REMOVED, "is gone.", old.test.place, Side.BASE, (old.body,), old, None
        )
        if not is_collected(old.test.path):
            loss = loss._replace(doubt="Test runners do not collect its file by default.")
        elif _is_toothless(old):
            loss = loss._replace(doubt="None of its checks could fail.")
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


def removed_rows(match: Match) -> Iterator[Loss]:
    """Of a test whose rows have no checks of their own to lose."""
    if match.before.test.abridged or not match.before.claims:
        had, has = ({show(row.values): row.values for row in it.test.rows} for it in (match.before, match.after))
        gone = [row for values, row in had.items() if row and values not in has]
        yield from (row_loss(match, row) for row in gone[len(has.keys() - had.keys()) :])
