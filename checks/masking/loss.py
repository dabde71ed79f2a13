"""Something that a test had and no longer has, or that a new test is born without."""

from enum import StrEnum
from typing import NamedTuple

from checks.core.finding import Side
from checks.suite.condition import ALWAYS, Condition
from checks.suite.model import Check, Place, Test
from checks.syntax.node import Node


class Harm(StrEnum):
    """Each is the name of the masking rule that reports it."""

    SKIPPED = "skip-added"
    EXCUSED = "expected-failure"
    FOCUSED = "focus-added"
    RETRIED = "retry-added"
    TEST_REMOVED = "test-removed"
    CHECK_REMOVED = "assertion-removed"
    WEAKENED = "assertion-weakened"
    BYPASSED = "assertion-bypassed"
    SOFTENED = "soft-without-defect"
    CHECKS_NOTHING = "no-assertion"
    BENT = "expectation-changed"


class Loss(NamedTuple):
    harm: Harm
    what: str  # a sentence that follows the test's name
    place: Place
    side: Side
    before: Test | None
    after: Test | None
    tokens: tuple[str, ...]  # the offending code, for the fingerprint
    check: Check | None = None  # as it was at the base
    successor: Check | None = None
    row: Node | None = None
    when: Condition = ALWAYS  # where a skip or a bypass applies
    doubt: str = ""  # why it may be honest, where that is only plausible
    explained: bool = False  # the product's own change accounts for it

    @property
    def test(self) -> Test:
        test = self.after or self.before
        assert test is not None
        return test
