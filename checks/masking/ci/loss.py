"""What the comparisons of this package report."""

from collections.abc import Collection
from enum import Enum
from typing import NamedTuple

from checks.ci.model import FileLine
from checks.core.text import counted

RUN_THEM_AGAIN = "Run those tests again, and fix any that fail."
REMOVE_RETRIES = "Remove the retries, and fix what makes the tests fail."


class Doubt(Enum):
    """Why a loss is a warning and no error. The finding shows the words."""

    NOT_KNOWN = "The text alone does not show whether any test is checked less."
    OTHER_JOB = "Another job still runs these tests, perhaps on other versions."
    UNFOLLOWED = "A command that truegreen cannot follow may run these tests."
    NOT_CALLED = "No CI job is seen to call this script."
    NOT_TESTS = "This gate checks types or style, not behaviour."


class CiLoss(NamedTuple):
    """One way in which the head checks less than the base."""

    message: str
    fix: str
    place: FileLine
    cause: str  # the offending text, which is part of the finding's fingerprint
    doubt: Doubt | None = None
    deleted: bool = False  # the place is at the base
    evidence: tuple[str, ...] = ()

    def doubted(self, doubt: Doubt | None) -> "CiLoss":
        """The same loss, with this doubt unless it has one already."""
        return self._replace(doubt=self.doubt or doubt)


def some(paths: Collection[str], noun: str = "test file") -> str:
    return min(paths) if len(paths) == 1 else counted(len(paths), noun)
