"""The one table that says how a loss is reported, given what speaks for it. The manual prints it."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from checks.masking.evidence.evidence import Evidence, Excuse
from checks.masking.losses.loss import Loss, LossKind


class Treatment(IntEnum):
    CLEAN = 0  # no finding
    LISTED = 1  # a notice of `behaviour.changed`
    WARNING = 2
    FULL = 3  # the rule's own severity


class Judgement(NamedTuple):
    loss: Loss
    treatment: Treatment
    evidence: Evidence | None  # what lowered it


_TABLE = """
                    stopped  removed  weakened  revised  changed  unknown
NEVER_COUNTED       clean    clean    clean     clean    clean    clean
SUBJECT_GONE        warning  listed   listed    listed   listed   listed
VALUE_GONE          -        listed   listed    listed   listed   listed
DUPLICATE           -        clean    -         clean    -        clean
SUBJECT_CUT         -        warning  -         warning  listed   listed
CUT_EARLIER         -        warning  -         warning  -        -
SUBJECT_EDITED      -        -        -         warning  listed   listed
PRODUCT_EDITED      -        -        -         warning  listed   -
DEPENDENCY_MOVED    -        -        -         warning  listed   -
REVERTED            -        warning  warning   warning  listed   -
OLD_VERSIONS_ONLY   -        warning  warning   warning  -        -
HARMLESS_GUARD      warning  -        -         -        -        -
"""
_COLUMNS, *_ROWS = (line.split() for line in _TABLE.strip().split("\n"))

POLICY: dict[Excuse, dict[LossKind, Treatment]] = {
    Excuse[name]: {
        LossKind(column): Treatment[cell.upper()] for column, cell in zip(_COLUMNS, cells, strict=True) if cell != "-"
    }
    for name, *cells in _ROWS
}


def decide(loss: Loss, evidence_of: Callable[[Excuse], Evidence | None]) -> Judgement:
    """The mildest treatment that some evidence earns. Evidence is sought only while it could lower the treatment."""
    found = Judgement(loss, Treatment.WARNING if loss.doubt else Treatment.FULL, None)
    for excuse, cells in POLICY.items():
        treatment = cells.get(loss.kind, Treatment.FULL)
        is_worth_seeking = treatment < found.treatment and found.treatment >= Treatment.WARNING
        if is_worth_seeking and (evidence := evidence_of(excuse)):
            found = Judgement(loss, treatment, evidence)
    return found
