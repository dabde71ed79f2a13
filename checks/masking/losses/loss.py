"""One thing that a test has lost, or that a new test is born without."""

from enum import Enum, StrEnum
from typing import NamedTuple

from checks.core.finding import Side
from checks.core.text import shortened
from checks.masking.matching.claim import Claim, Profile
from checks.masking.matching.matcher import Match
from checks.masking.wording import token
from checks.suite.condition import ALWAYS, Condition
from checks.suite.model import Place, Test
from checks.syntax.node import Node
from checks.syntax.show import show


class RuleId(StrEnum):
    SKIP_ADDED = "masking.skip-added"
    EXPECTED_FAILURE = "masking.expected-failure"
    FOCUS_ADDED = "masking.focus-added"
    RETRY_ADDED = "masking.retry-added"
    TEST_REMOVED = "masking.test-removed"
    ASSERTION_REMOVED = "masking.assertion-removed"
    ASSERTION_WEAKENED = "masking.assertion-weakened"
    ASSERTION_BYPASSED = "masking.assertion-bypassed"
    SOFT_WITHOUT_DEFECT = "masking.soft-without-defect"
    NO_ASSERTION = "masking.no-assertion"
    EXPECTATION_CHANGED = "masking.expectation-changed"


class LossKind(Enum):
    """The columns of the policy table."""

    STOPPED = "stopped"  # it is still there, and runs or counts in fewer places
    REMOVED = "removed"
    WEAKENED = "weakened"
    REVISED = "revised"  # a shorter text, the opposite answer, another row: weaker, or just a new expectation
    CHANGED = "changed"  # as strict, with another input or expected value
    UNKNOWN = "unknown"  # rewritten so that neither version implies the other
    FAULT = "fault"  # a focus, a retry, a soft or empty test: nothing speaks for these


class Loss(NamedTuple):
    rule: RuleId
    kind: LossKind
    what: str  # a sentence that follows the test's name
    place: Place  # the lines at fault
    side: Side
    tokens: tuple[str, ...]  # the offending code, for the fingerprint
    before: Profile | None
    after: Profile | None
    old: Claim | None = None  # the check as it was
    new: Claim | None = None  # the check in its place
    row: Node | None = None  # the table row that went
    when: Condition = ALWAYS  # where a skip or a bypass applies
    doubt: str = ""  # why truegreen cannot be sure that anything is lost

    @property
    def test(self) -> Test:
        profile = self.after or self.before
        assert profile is not None
        return profile.test


def check_loss(rule: RuleId, kind: LossKind, what: str, match: Match, old: Claim, new: Claim | None = None) -> Loss:
    """A loss that stands at the new check, or at the old one where there is none."""
    stated = (Claim(it.check.stated, it.profile) if it.check.stated else it for it in (old, new) if it)
    tokens = tuple(token(it.check) + repr((it.demand.expected, it.demand.margin)) for it in stated)
    place, side = (new.check.place, Side.HEAD) if new else (old.check.place, Side.BASE)
    return Loss(rule, kind, what, place, side, tokens, match.before, match.after, old, new)


def row_loss(match: Match, row: Node, old: Claim | None = None) -> Loss:
    place = (old.check.place if old else match.before.test.place)._replace(line=row.line, end=row.end)
    what = f"no longer runs with the row {shortened(show(row))}."
    sides = match.before, match.after
    return Loss(RuleId.TEST_REMOVED, LossKind.REMOVED, what, place, Side.BASE, (show(row),), *sides, old, row=row)
