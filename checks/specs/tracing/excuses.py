"""The steps of a case that a CLARIFICATION sets aside."""

from checks.core.cases import Case
from checks.specs.clarifications import Clarification
from checks.specs.tracing.pairing import MOST_COMPARISONS


def excused(case: Case, clarified: list[Clarification]) -> set[int]:
    """The numbers of a case's steps that these clarifications name."""
    numbers = {number for each in clarified for number in each.steps}
    worded = [each for each in clarified if not each.steps][: MOST_COMPARISONS // len(case.steps)]
    steps = enumerate(case.steps, 1)
    return numbers | {number for number, step in steps if any(c.names_step(number, step.action) for c in worded)}
