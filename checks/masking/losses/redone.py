"""Tests, and parts of tests, that go while new tests seem to do them over again."""

from typing import NamedTuple

from checks.masking.likeness import is_mostly_in
from checks.masking.losses.loss import Loss, LossKind
from checks.masking.matching.claim import Claim, Profile
from checks.masking.matching.matcher import Match, Matching
from checks.masking.matching.where import is_collected
from checks.masking.terms import words_in
from checks.suite.condition import NEVER
from checks.suite.model import Accepts

_DOUBT = "New tests in this change do much the same."


class _Dropped(NamedTuple):
    """What went of one test."""

    test: Profile
    terms: set[str]
    claims: list[Claim]


def with_redone(losses: list[Loss], matching: Matching) -> list[Loss]:
    redone = _redone(matching) if any(map(_is_removal, losses)) else set()
    return [
        loss._replace(kind=LossKind.UNKNOWN, doubt=_DOUBT) if _is_removal(loss) and loss.before in redone else loss
        for loss in losses
    ]


def _is_removal(loss: Loss) -> bool:
    return loss.kind in (LossKind.REMOVED, LossKind.REVISED) and not (loss.new or loss.row or loss.doubt)


def _redone(matching: Matching) -> set[Profile]:
    """The tests whose words come back in new tests, or in new rows of old ones, with no fewer firm checks."""
    matches, gone, merged, born = matching
    grown = [it for it in matches if len(it.after.row_counts) > len(it.before.row_counts)]
    running = [it for it in (*born, *(it.after for it in grown)) if it.counts != NEVER and is_collected(it.test.path)]
    said = words_in(term for new in running for term in (new.test.name, *new.terms))
    dropped = [_Dropped(old, old.terms, old.own_claims) for old in gone]
    dropped += (_Dropped(it.before, it.before.terms - it.after.terms, it.lost) for it in matches if _loses_a_part(it))
    alike = [it for it in dropped if said and is_mostly_in(words_in(it.terms), said)]
    kept = [*merged, *(it.before for it in grown)]
    had = sum(_firm_checks(it.claims) for it in alike) + sum(_firm_checks(it.own_claims) for it in kept)
    has = sum(_firm_checks(it.own_claims) for it in running)
    return {it.test for it in alike} if has >= max(had, 1) else set()


def _loses_a_part(match: Match) -> bool:
    """Whether steps go with the checks, as when a test is split. A check that goes alone has not moved."""
    return bool(match.lost) and _count_steps(match.after) < _count_steps(match.before)


def _count_steps(profile: Profile) -> int:
    """Its own lines that do something, and check nothing."""
    test = profile.test
    acting = {action.place.line for action in test.actions if test.holds(action.place)}
    return len(acting - {check.entry for check in test.checks})


def _firm_checks(claims: list[Claim]) -> int:
    return sum(claim.check.accepts not in (Accepts.PRESENCE, Accepts.TYPE) for claim in claims)
