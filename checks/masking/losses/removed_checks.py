"""Checks with nothing in their place: removed, or rewritten so that truegreen cannot tell."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from checks.core.finding import Side
from checks.masking.losses.doubts import MOST_HEIRS, Doubts, is_about
from checks.masking.losses.loss import Loss, LossKind, RuleId, check_loss, row_loss
from checks.masking.matching.claim import Claim
from checks.masking.matching.implication import is_about_message
from checks.masking.matching.matcher import Match
from checks.masking.matching.ranks import Strictness, rank
from checks.masking.matching.strictness import strictness
from checks.masking.matching.subjects import lost_through
from checks.masking.terms import is_log_line
from checks.masking.wording import phrase
from checks.suite.condition import ALWAYS, implies
from checks.suite.model import Accepts
from checks.syntax.node import Kind, Node
from checks.syntax.show import show

_OUTCOME = re.compile(r"(#|count|status|code|kind|type)(\(\))?$", re.IGNORECASE)
_CATCHES = re.compile(r"raise|suppress", re.IGNORECASE)


class Leftovers:
    """Says what became of each check of one test that has nothing in its place."""

    def __init__(self, match: Match) -> None:
        self.match = match
        self.before, self.after = match.before, match.after
        self.trivial = [claim for claim in match.fresh if claim.cannot_fail]
        self.doubts = Doubts(match)

    def loss(self, old: Claim) -> Loss | None:
        check, match = old.check, self.match
        if self._stays_with_its_hook(old) or (check.light and not self._goes_unchecked(old)):
            return None
        if check.row is not None and self._went_with_its_row(old):
            return row_loss(match, check.row, old)
        had = f"checked that {phrase(check)}"
        if check.when != ALWAYS and (merged := self._merged_branch(old)):
            what = f"{had} in one branch; now it expects there too that {phrase(merged.check)}."
            return check_loss(RuleId.EXPECTATION_CHANGED, LossKind.CHANGED, what, match, old, merged)
        if blurred := next((new for new in self.doubts.fresh if _cleans_both_sides(old, new)), None):
            what = f"{had}; now it cleans both sides first."
            return check_loss(RuleId.ASSERTION_WEAKENED, LossKind.WEAKENED, what, match, old, blurred)
        if self.trivial and not old.cannot_fail:
            what = f"{had}; the check in its place cannot fail."
            return check_loss(RuleId.ASSERTION_WEAKENED, LossKind.WEAKENED, what, match, old, self.trivial.pop(0))
        log_lines = (action for action in self.doubts.new_actions if is_log_line(action.node))
        if logged := next((line for line in log_lines if is_about(line, old)), None):
            what = f"{had}; now it only writes a log line."
            loss = check_loss(RuleId.ASSERTION_BYPASSED, LossKind.STOPPED, what, match, old)
            return loss._replace(place=logged.place, side=Side.HEAD, doubt=self.doubts.about(old))
        doubt = self.doubts.about(old)
        kind = LossKind.UNKNOWN if doubt else LossKind.REVISED if self._is_revised(old) else LossKind.REMOVED
        what = f"no longer checks that {phrase(check)}."
        return check_loss(RuleId.ASSERTION_REMOVED, kind, what, match, old)._replace(doubt=doubt)

    def _is_revised(self, old: Claim) -> bool:
        """Whether the test now says something else: of this subject, under a new title, or that a call works."""
        is_retitled = self.before.title_words != self.after.title_words and bool(self.doubts.new_checks)
        now_works = (old.check.accepts is Accepts.RAISES or is_about_message(old)) and self._no_longer_fails
        return old.check.light or is_retitled or now_works or self._follows_outcome(old)

    @cached_property
    def _no_longer_fails(self) -> bool:
        """Whether a call that had to raise is now a statement of its own, where nothing catches an error."""
        had, has = (Counter(map(show, _uncaught(side.test.node.body))) for side in (self.before, self.after))
        raising = (old.check.written for old in self.match.lost if old.check.accepts is Accepts.RAISES)
        return not {_callee(it) for it in has - had}.isdisjoint(map(_callee, raising))

    def _follows_outcome(self, old: Claim) -> bool:
        """A detail goes with its outcome: the error as `valid` turns true, an item as the count falls."""
        return any(old.path[:depth] in self._expected_otherwise for depth in range(1, len(old.path) + 1))

    @cached_property
    def _expected_otherwise(self) -> set[tuple[str, ...]]:
        """The subjects of which a check that stays now expects another value, type or outcome."""
        alike = ((old, new) for old, new in self.match.pairs if old.path == new.path)
        changed = (old for old, new in alike if strictness(old.check, new.check) is Strictness.CHANGED)
        return {old.path[:-1] if _is_outcome(old) else old.path for old in changed}

    def _stays_with_its_hook(self, old: Claim) -> bool:
        was, now = self.before.test, self.after.test
        return not old.check.entry and (was.path, was.groups) != (now.path, now.groups)

    def _goes_unchecked(self, old: Claim) -> bool:
        """Whether the test still takes a step, but no longer sees whether it worked. One that throws is seen."""
        if old.check.entry and not self.after.own_claims and not any(it.entry for it in self.after.test.actions):
            return True  # it was all that the test did
        step = next((show(node) for node in old.check.subject.walk() if node.kind == Kind.CALL), None)
        if step is None or not old.check.entry:
            return False
        if old.check.accepts is Accepts.RAISES:  # `not.toThrow()` is there for its own sake, and may not go alone
            goes_alone = self.before.test.holds(old.check.place) and not (self.doubts.new_actions or self.match.fresh)
            return goes_alone and not old.check.muted and step not in self._steps and step not in self._watched
        return (step in self._steps and step not in self._watched) or step in self._newly_discarded

    @cached_property
    def _steps(self) -> str:
        return "\n".join(show(action.node) for action in self.after.test.actions)

    @cached_property
    def _newly_discarded(self) -> set[str]:
        """The calls whose last result now goes to `_`, as Go's error may."""
        had, has = (
            {
                show(it.node.value)
                for it in side.test.actions
                if it.node.kind == Kind.ASSIGN and it.node.target.last.is_a(Kind.NAME, "_")
            }
            for side in (self.before, self.after)
        )
        return has - had

    @cached_property
    def _watched(self) -> str:
        return "\n".join(claim.subject for claim in self.after.claims if not claim.check.guards)

    def _went_with_its_row(self, old: Claim) -> bool:
        return old.row not in self._rows and old.check.written in self._looping

    @cached_property
    def _rows(self) -> set[str]:
        return {claim.row for claim in self.after.claims}.union(self.after.row_counts)

    @cached_property
    def _looping(self) -> set[str]:
        """The subjects that are still checked for each row of a table, be it a filtered one."""
        is_filtered = lost_through(self.after.test.node)["items"] > lost_through(self.before.test.node)["items"]
        return {claim.check.written for claim in self.after.claims if claim.check.row is not None or is_filtered}

    def _merged_branch(self, old: Claim) -> Claim | None:
        """Branches that each expected their own value may become one check that is made in all of them."""
        widened = (new for was, new in self.match.pairs[:MOST_HEIRS] if was.check.when != new.check.when)
        as_strict = (new for new in widened if new.is_about(old) and rank(new.check) >= rank(old.check))
        return next((new for new in as_strict if implies(old.check.when, new.check.when)), None)


def _is_outcome(claim: Claim) -> bool:
    """Whether a field tells what kind of answer its owner is: a yes or no, a count or a status."""
    return len(claim.path) > 1 and (claim.check.how == "truthy" or _OUTCOME.search(claim.path[-1]) is not None)


def _uncaught(block: Node) -> Iterator[Node]:
    """The statements of a test, with those under a `with` that has no part in errors."""
    for statement in block.kids:
        if statement.kind == Kind.WITH and not any(_CATCHES.search(show(it)) for it in statement.resources):
            yield from _uncaught(statement.body)
        else:
            yield statement.value if statement.kind == Kind.AWAIT else statement


def _callee(call: str) -> str:
    return call.partition("(")[0]


def _cleans_both_sides(old: Claim, new: Claim) -> bool:
    """Whether the old expected value is still compared, but both sides now go through the same lossy call."""
    shared = lost_through(new.check.subject) & lost_through(new.check.expected)
    is_compared = "" != old.demand.expected in f"{new.subject}\n{new.demand.expected}"
    return old.is_exact and is_compared and bool(shared - lost_through(old.check.subject))
