"""What an audit finds in one test file."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from checks.core.finding import Finding
from checks.core.text import first_of

_MOST_TESTS = 10


class Category(StrEnum):
    UNIT = "unit"
    INTEGRATION = "integration"
    E2E = "e2e"


class FaultTarget(Enum):
    """What a fault is about."""

    TEST = auto()
    MOCK = auto()  # one mock, which may spoil many tests
    FILE = auto()


class Fault(NamedTuple):
    line: int
    message: str
    fix: str
    cause: str  # the offending code, free of layout
    tests: tuple[str, ...]  # the titles of the tests that it touches
    affected: frozenset[int] = frozenset()
    of: FaultTarget = FaultTarget.TEST
    rule: str = ""  # `audit_file` fills it in

    def finding(self, path: str) -> Finding:
        subject = self.tests[0] if self.of is FaultTarget.TEST else ""
        evidence = first_of(self.tests, _MOST_TESTS) if self.of is FaultTarget.MOCK else ()
        tokens = (self.cause,)
        return Finding(self.message, self.fix, path, self.line, subject=subject, tokens=tokens, evidence=evidence)


class Idleness(StrEnum):
    """Why a test keeps itself, or other tests, from checking anything."""

    SKIPPED = "skipped"
    MAY_SKIP = "may skip itself"  # under a condition in its body
    FOCUSED = "focused"
    CHECKS_NOTHING = "checks nothing"


class IdleTest(NamedTuple):
    why: Idleness
    title: str
    line: int

    @property
    def is_wasted(self) -> bool:
        """Whether none of its lines can catch anything."""
        return self.why in (Idleness.SKIPPED, Idleness.CHECKS_NOTHING)


class FileAudit(NamedTuple):
    path: str
    category: Category
    reason: str  # for the category
    content: tuple[Category, ...]  # what its groups turn out to be
    tests: int
    total_lines: int
    verification: int
    affected: int  # the verification lines that are not effective
    indicators: tuple[str, ...]
    deep_reason: str | None  # why it needs deep analysis, if it does
    faults: tuple[Fault, ...]
    idle: tuple[IdleTest, ...]

    @property
    def effectiveness(self) -> float:
        is_all_wasted = 0 < self.tests <= sum(test.is_wasted for test in self.idle)  # such tests may have no lines
        return 0.0 if is_all_wasted else 1 - self.affected / max(self.verification, 1)


def percent(effectiveness: float) -> str:
    """A share as text. It is rounded down, so that 100% means that no line is affected."""
    return f"{int(effectiveness * 100 + 1e-9)}%"
