"""The one matcher, for renames, moves, splits, merges and duplicates: any new check may keep any old one."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from checks.masking.likeness import is_mostly_in
from checks.masking.matching.claim import Claim, Profile
from checks.masking.matching.implication import Pool, implies
from checks.masking.matching.pairs import Option, best_pairs, equal_pairs, neighbours
from checks.masking.matching.ranks import is_spelled_out
from checks.masking.matching.replacements import propose_replacements
from checks.masking.matching.subjects import inputs
from checks.masking.matching.successors import propose_successors
from checks.masking.terms import terms, work_of
from checks.suite.condition import NEVER
from checks.suite.model import Accepts, Test

_MANY_NEW, _FEW = 2000, 5  # among so many new checks, as when a suite changes framework, few related ones are tried
_MANY = 50  # leftovers of one test, past which the plainly alike are paired without scoring them
# What makes two checks of one test plainly the same check, the surest first.
_SAME: tuple[Callable[[Claim], Hashable], ...] = (
    lambda claim: (claim.key, claim.check.when, claim.check.muted, claim.check.source),
    lambda claim: (claim.key, claim.check.when, claim.check.muted),
    lambda claim: (claim.key, claim.check.when == NEVER),
    lambda claim: (claim.key, claim.row),
    lambda claim: (claim.check.written, claim.demand, claim.row),
    lambda claim: (claim.check.written, claim.check.source, claim.row) if claim.is_whole_line else claim,
)


class Match(NamedTuple):
    """A test of the base and its successor. A check that is in none of the lists is implied by others, and so kept."""

    before: Profile
    after: Profile
    pairs: list[tuple[Claim, Claim]]  # each old check with the one that stands in its place, still to be compared
    lost: list[Claim]  # old checks with nothing in their place
    fresh: list[Claim]  # new checks that stand in the place of none


class Matching(NamedTuple):
    matches: list[Match]
    gone: list[Profile]  # tests with no successor, and with a check that nothing implies
    merged: list[Profile]  # tests with no successor, all of whose checks live on in others
    born: list[Profile]


def match(before: list[Test], after: list[Test]) -> Matching:
    pairs, gone, born = propose_successors([Profile(test) for test in before], [Profile(test) for test in after])
    matches = [_match_same(old, new) for old, new in pairs]
    if not gone and not any(found.lost for found in matches):
        return Matching(matches, [], [], born)
    new = [claim for claims in (*(m.fresh for m in matches), *(it.claims for it in born)) for claim in claims]
    arrivals = Pool(new, _FEW) if len(new) > _MANY_NEW else Pool(new)
    merged = {profile: None for profile in gone if is_taken_over(profile, arrivals)}
    gone = [profile for profile in gone if profile not in merged]
    return Matching([_match_rest(found, arrivals) for found in matches], gone, list(merged), born)


def is_taken_over(profile: Profile, pool: Pool) -> bool:
    """Whether other tests now make every check of a test, and do what it did."""
    takers: set[Profile] = set()
    for old in profile.own_claims:
        if not (cover := pool.cover(old, lambda _: True)):
            return False
        takers.update(new.profile for new in cover)
    done = set[str]().union(*(profile.terms & taker.all_terms for taker in takers))
    return bool(takers) and is_mostly_in(profile.terms, done)


def _match_same(before: Profile, after: Profile) -> Match:
    found = Match(before, after, [], _made_by(before, before), _made_by(after, before))
    for key in _SAME:
        found = _paired(found, equal_pairs(found.lost, found.fresh, key))
    return found


def _made_by(profile: Profile, base: Profile) -> list[Claim]:
    """A branch that some rows or calls take is no check of the others, unless the change keeps them from it."""
    taken = {claim.check.place for claim in profile.claims if claim.check.when != NEVER}
    untaken = [claim for claim in profile.claims if claim.check.when == NEVER and claim.check.place in taken]
    if not untaken:
        return profile.claims
    old_rows, rows = ({claim.row for claim in side.claims} for side in (base, profile))
    dropped = old_rows - rows if rows <= old_rows else set()  # each is a loss of its own
    made = ((it for it in side.claims if it.check.when != NEVER and it.row not in dropped) for side in (base, profile))
    had, has = (Counter(claim.spelling for claim in claims) for claims in made)
    old_guards = {guard for claim in base.claims for guard in _asked_before(claim)}

    def is_kept_out(claim: Claim) -> bool:
        is_newly_guarded = claim.row in old_rows and not _asked_before(claim) <= old_guards
        return is_newly_guarded or has[claim.spelling] < had[claim.spelling]

    spare = {claim for claim in untaken if not is_kept_out(claim)}
    return [claim for claim in profile.claims if claim not in spare]


def _asked_before(claim: Claim) -> set[str]:
    """The questions of its guards, whichever the answer."""
    return {guard.removeprefix("not ") for guard in claim.check.guards}


def _match_rest(found: Match, arrivals: Pool) -> Match:
    if not found.lost:
        return found
    own = Pool(found.after.claims)
    was = {new: old for old, new in found.pairs}

    def is_kept(old: Claim) -> bool:
        if own.cover(old, lambda new: new not in was or _may_have_implied(was[new], old)):
            return True
        # A variable that only the steps before it fill is the same subject where the same steps are taken.
        work = old.terms if old.check.subject.kids else terms(*map(work_of, old.step))

        def does_the_same(new: Claim) -> bool:
            return new.profile is not found.after and is_mostly_in(work, new.profile.all_terms)

        return arrivals.keeps(old, does_the_same)

    kept = dict.fromkeys(filter(is_kept, found.lost))
    found = found._replace(lost=[old for old in found.lost if old not in kept])
    found = _paired(found, _tightened(list(kept), found.fresh))
    if len(found.lost) > _MANY:  # as when every call follows a new signature
        found = _paired(found, equal_pairs(found.lost, found.fresh, _outline))
    able = [old for old in found.lost if old.where != NEVER and not old.cannot_fail]
    return _paired(found, propose_replacements(able, found.fresh))


def _tightened(kept: list[Claim], fresh: list[Claim]) -> list[tuple[Claim, Claim]]:
    """A check that is made stricter is its own successor, and so cannot also stand in for one that goes."""
    alike = (pair for pair in neighbours(kept, fresh) if len({(it.path, it.check.accepts) for it in pair}) == 1)
    return best_pairs((Option(1, old, new) for old, new in alike if old.where == new.where and implies(new, old)), 1)


def _may_have_implied(other: Claim, old: Claim) -> bool:
    """Of two checks that stood side by side. One says nothing of another moment, or of a second value made alike.

    Nor does equality with a value that is not written down say what that value is like.
    """
    is_opaque = other.is_exact and not is_spelled_out(other.check.expected)
    is_same_value = other.demand.expected in (old.demand.expected, old.unwrapped[1])
    is_telling = not is_opaque or old.check.accepts is Accepts.PRESENCE or is_same_value
    return other.moment == old.moment and other.key != old.key and is_telling


def _outline(claim: Claim) -> Hashable:
    return claim.demand, tuple(claim.calls), tuple(inputs(claim.check.subject)[:1])


def _paired(found: Match, pairs: list[tuple[Claim, Claim]]) -> Match:
    taken = {claim for pair in pairs for claim in pair}
    lost, fresh = ([claim for claim in side if claim not in taken] for side in (found.lost, found.fresh))
    return found._replace(pairs=found.pairs + pairs, lost=lost, fresh=fresh)
