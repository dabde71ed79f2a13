"""Which check of a test became which. What is left on the base's side is lost."""

from collections.abc import Callable, Hashable

from checks.core.finding import Side
from checks.masking.compare.claim import Claim, claims_of, is_covered
from checks.masking.compare.marks import narrowing
from checks.masking.compare.phrasing import phrase
from checks.masking.loss import Harm, Loss
from checks.masking.vocabulary import likeness
from checks.suite.condition import ALWAYS, NEVER, both, either, possible
from checks.suite.model import Accepts, Test
from checks.syntax.show import show

_MOST_COMPARED = 250  # leftovers of one test that are compared each with each
_ALIKE = 0.5


class Matching:
    """One pair of tests. `lost` and `fresh` shrink, and `kept` grows, as successors are found."""

    def __init__(self, before: Test, after: Test) -> None:
        """Match the checks that are plainly the same."""
        self.before, self.after = before, after
        self.claims = claims_of(after)
        ran = {show(row.values) for row in before.rows if possible(row.counts)}
        idle = {show(row.values) for row in before.rows} - ran
        self.lost = [claim for claim in claims_of(before) if ran and claim.is_live and claim.row not in idle]
        self.fresh = list(self.claims)
        self.kept: list[tuple[Claim, Claim]] = []
        self._match(lambda claim: (claim.key, claim.check.when, claim.check.muted))
        self._match(lambda claim: (claim.key, claim.check.when == NEVER))
        self._match(lambda claim: (claim.key, claim.row))
        self._match(lambda claim: (claim.check.written, claim.demand, claim.row))
        self.fresh = [c for c in self.fresh if c.check.when != NEVER or c.check.row is None or c.row in ran]
        self.lost = [claim for claim in self.lost if not claim.is_useless and not claim.never_passes]

    def finish(self, moved: Callable[[Claim, Test], bool]) -> None:
        """Match the rest by likeness. `moved` says whether another test of this change has taken a check over."""
        self._drop_needless()
        self.lost = [old for old in self.lost if not self._branches_merged(old) and not moved(old, self.after)]
        if len(self.lost) > _MOST_COMPARED:
            self._match(lambda claim: claim.path)
            self._match(lambda claim: claim.check.written)
        self._relate(lambda old, new: old.is_about(new) and 1 + _closeness(old, new))
        self._relate(lambda old, new: old.overlaps(new) and 1 + _closeness(old, new))
        self._relate(lambda old, new: closeness if (closeness := _closeness(old, new)) >= _ALIKE else 0)

    def loss(self, harm: Harm, what: str, old: Claim, new: Claim | None = None, doubt: str = "") -> Loss:
        tokens = tuple(phrase(claim.check) + repr(claim.demand[3:]) for claim in (old, new) if claim)
        place, side = (new.check.place, Side.HEAD) if new else (old.check.place, Side.BASE)
        successor = new.check if new else None
        return Loss(harm, what, place, side, self.before, self.after, tokens, old.check, successor, doubt=doubt)

    def _match(self, key: Callable[[Claim], Hashable]) -> None:
        waiting: dict[Hashable, list[Claim]] = {}
        for claim in reversed(self.fresh) if self.lost else ():
            waiting.setdefault(key(claim), []).append(claim)
        self._settle([(old, waiting[key(old)].pop()) for old in self.lost if waiting.get(key(old))])

    def _relate(self, score: Callable[[Claim, Claim], float]) -> None:
        olds, news = self.lost[:_MOST_COMPARED], self.fresh[:_MOST_COMPARED]
        options = [(found, old, new) for old in olds for new in news if (found := score(old, new)) > 0]
        pairs, taken = [], set[int]()
        for _, old, new in sorted(options, key=lambda option: -option[0]):
            if taken.isdisjoint((id(old), id(new))):
                taken |= {id(old), id(new)}
                pairs.append((old, new))
        self._settle(pairs)

    def _settle(self, pairs: list[tuple[Claim, Claim]]) -> None:
        self.kept += pairs
        settled = {id(claim) for pair in pairs for claim in pair}
        self.lost = [claim for claim in self.lost if id(claim) not in settled]
        self.fresh = [claim for claim in self.fresh if id(claim) not in settled]

    def _drop_needless(self) -> None:
        related: dict[str, list[Claim]] = {}
        for claim in self.claims if self.lost else ():
            for key in () if claim.check.muted else {claim.path[0], claim.demand[3], claim.check.accepts.name}:
                related.setdefault(key, []).append(claim)
        matched = {id(new): old.key for old, new in self.kept}
        needless = set()
        for old in self.lost:
            keys = [old.path[0], old.subject, *[Accepts.RAISES.name] * old.is_about_message]
            nearby = [claim for key in keys for claim in related.get(key, [])[:1000]]
            # A check that is repeated after something has happened is not made needless by its earlier twin.
            if self._is_needless(old, [claim for claim in nearby if matched.get(id(claim)) != old.key]):
                needless.add(id(old))
        self.lost = [old for old in self.lost if id(old) not in needless]

    def _is_needless(self, old: Claim, claims: list[Claim]) -> bool:
        if not is_covered(old, claims):
            return False
        covering = [claim.check for claim in claims if claim.implies(old) or claim.is_within(old)]
        reached = either(*(check.when for check in covering))
        alike = any(check.guards == old.check.guards and possible(check.when) for check in covering)
        return alike or narrowing(both(self.before.counts, old.check.when), reached) is None

    def _branches_merged(self, old: Claim) -> bool:
        """Branches that each expected their own value may become one check that is made everywhere."""
        if old.check.when == ALWAYS:
            return False
        others = (check.when for check in self.before.checks[:_MOST_COMPARED] if check.written == old.check.written)
        everywhere = (new for new in self.claims[:_MOST_COMPARED] if new.check.when == ALWAYS)
        return any(when not in (ALWAYS, old.check.when) for when in others) and any(
            new.is_about(old) and new.is_as_strict_as(old) for new in everywhere
        )


def _closeness(old: Claim, new: Claim) -> float:
    was, now = old.check, new.check
    written, valued, values = map(likeness, old.traits, new.traits)
    subjects = max(written, valued * 0.9)
    if old.demand == new.demand and was.expected is not None:
        return _ALIKE + subjects / 2 if subjects or len(old.demand[3]) > 6 else 0.3
    same_row = was.row is not None and old.row == new.row
    return 0.6 * subjects + 0.4 * values + 0.1 * same_row + 0.05 * (was.accepts is now.accepts)
