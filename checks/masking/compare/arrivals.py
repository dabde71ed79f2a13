"""Looking for what a test lost among the checks and tests that the same change adds."""

from collections.abc import Iterable

from checks.masking.compare.claim import Claim, is_covered, real_claims
from checks.masking.compare.marks import is_collected, narrowing
from checks.masking.vocabulary import own_terms, share, words_in
from checks.suite.condition import NEVER, both
from checks.suite.model import Accepts, Test

_SAME_WORK = 0.9  # the share of a check's names and values that the test which takes it over must have
_FOLDED_WORK = 0.75  # the same for a whole test, and those that it is folded into
_REDONE_WORDS = 0.8  # the share of its words that new tests must have, to seem to do it over again
_FIRM = set(Accepts) - {Accepts.PRESENCE, Accepts.TYPE}


class Arrivals:
    """The checks that this change adds anywhere. A check that left one test may have come to another."""

    def __init__(self, claims: Iterable[Claim]) -> None:
        self._by_root: dict[object, list[Claim]] = {}
        for claim in claims:
            if claim.is_live:
                for key in {claim.path[:2], claim.path[:1], (claim.check.written, claim.demand)}:
                    self._by_root.setdefault(key, []).append(claim)

    def takers(self, old: Claim) -> list[Test]:
        """The other tests that now make a check, and run wherever it ran."""
        related = self._by_root.get(old.path[:2], []) + self._by_root.get(old.path[:1], [])[:200]
        alike = self._by_root.get((old.check.written, old.demand), [])
        found = [new for new in related[:600] if new.implies(old)] + alike[:50]
        found = found or (related[:600] if is_covered(old, related[:600]) else [])
        made = both(old.test.counts, old.check.when)
        runs = (new for new in found if is_collected(new.test.path) or not is_collected(old.test.path))
        return [new.test for new in runs if narrowing(made, both(new.test.counts, new.check.when)) != ""]

    def has(self, old: Claim, successor: Test) -> bool:
        """Whether a check left the test that became `successor` for another."""
        others = [test for test in self.takers(old) if test is not successor]
        return any(share(old.terms, own_terms(test)) >= _SAME_WORK for test in others[:20])

    def absorbed(self, test: Test) -> bool:
        """Whether a deleted test was folded into others."""
        takers = [self.takers(claim)[:20] for claim in real_claims(test)]
        done = set[str]().union(*map(own_terms, {id(t): t for found in takers for t in found}.values()))
        return bool(takers) and all(takers) and share(own_terms(test), done) >= _FOLDED_WORK


def rewritten(gone: list[Test], born: list[Test]) -> set[int]:
    """The ids of the deleted tests that the new ones seem to do over again, with no fewer checks."""
    running = [test for test in born if test.counts != NEVER and is_collected(test.path)] if gone else []
    said = words_in(term for test in running for term in (test.name, *own_terms(test)))
    alike = [test for test in gone if said and share(words_in(own_terms(test)), said) >= _REDONE_WORDS]
    had, has = (
        sum(claim.check.accepts in _FIRM for test in tests for claim in real_claims(test)) for tests in (alike, running)
    )
    return {id(test) for test in alike} if has >= max(had, 1) else set()
