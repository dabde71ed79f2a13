"""The steps of a case that a CLARIFICATION sets aside."""

from checks.core.cases import Case
from checks.core.change import Change
from checks.specs.cases.ids import id_key, ids_in
from checks.specs.clarifications import Clarification, described
from checks.specs.model import Spec
from checks.specs.tracing.pairing import MOST_COMPARISONS
from checks.specs.tracing.review import reviews


def clarifying(change: Change, spec: Spec) -> list[Clarification]:
    """The spec's own, and those of the description that are not about another of the change's cases."""
    found = list(spec.clarifications)
    for each in change.derive(described):
        named = set(map(id_key, ids_in(each.text)))
        if named & spec.keys or not any(named & review.spec.keys for review in change.derive(reviews)):
            found.append(each)
    return found


def excused(case: Case, clarified: list[Clarification]) -> set[int]:
    """The numbers of the steps that are named."""
    numbers = {number for each in clarified for number in each.steps}
    worded = [each for each in clarified if not each.steps][: MOST_COMPARISONS // len(case.steps)]
    steps = enumerate(case.steps, 1)
    return numbers | {number for number, step in steps if any(c.names_step(number, step.action) for c in worded)}
