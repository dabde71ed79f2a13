"""What the comparisons of this package report."""

from typing import NamedTuple

from checks.ci.model import FileLine


class CiLoss(NamedTuple):
    """One way in which the head checks less than the base."""

    message: str
    fix: str
    place: FileLine
    cause: str  # the offending text
    certain: bool = True
    deleted: bool = False  # the place is at the base
    evidence: tuple[str, ...] = ()
