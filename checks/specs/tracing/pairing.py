"""Pairing a case's steps with a map's rows: by number, then by text."""

from collections.abc import Sequence
from typing import NamedTuple

from checks.core.cases import Case, Step
from checks.specs.cases.ids import id_key, ids_in
from checks.specs.cases.steps import likeness, share_of
from checks.specs.clarifications import Clarification
from checks.specs.coverage_map import MapRow
from checks.specs.model import Spec

ALIKE = 0.4  # of two texts that speak of the same step
PLAINLY_ALIKE = 0.7
CLEAR_LEAD = 0.25  # by which words must fit another step better to overrule a number
MOST_COMPARISONS = 20_000  # of texts, for one case; a longer one is paired by number alone


class StepPairing(NamedTuple):
    rows: tuple[tuple[MapRow, ...], ...]  # for each step of the case
    spare: tuple[MapRow, ...]  # rows that look like steps and fit none


def pair(case: Case, spec: Spec) -> StepPairing:
    rows = [row for row in spec.rows if _is_about(row, case, spec)]
    paired: list[list[MapRow]] = [[] for _ in case.steps]
    loose = []
    by_text = len(rows) * len(case.steps) <= MOST_COMPARISONS
    places = _places(rows, len(case.steps))
    for row in rows:
        numbers = [places[number] for number in row.numbers if number in places] if row.is_step else []
        if len(row.numbers) == 1 and row.is_step and by_text:
            # Dropping a step and renumbering the rest must not pass the rows off as their neighbours'.
            own = _fit(row, case.steps[numbers[0] - 1]) if numbers else 0.0
            best, score = _best(row, case.steps, range(len(case.steps)))
            if overrules(score, own):
                numbers = [best + 1]
        for number in numbers:
            paired[number - 1].append(row)
        if not numbers:
            loose.append(row)
    if not by_text:
        return StepPairing(tuple(map(tuple, paired)), ())
    spare = []
    # The surest pairs are made first, so that a vague row cannot take another's step.
    for row in sorted(loose, key=lambda row: -_best(row, case.steps, range(len(case.steps)))[1]):
        best, score = _best(row, case.steps, [at for at, taken in enumerate(paired) if not taken])
        anywhere = _best(row, case.steps, range(len(case.steps)))[1]
        if score >= (ALIKE if row.is_step else PLAINLY_ALIKE) and anywhere - score < CLEAR_LEAD:
            paired[best].append(row)
        elif row.is_step and anywhere < PLAINLY_ALIKE and not row.numbers:
            spare.append(row)
    for step, taken in zip(case.steps, paired, strict=True):
        # One row may spell out two steps: "Open the cart and add a lamp".
        spelled = [] if taken else [row for row in rows if row.is_step and share_of(step.action, row.words) == 1]
        if spelled and sum(likeness(step.action, other.action) >= PLAINLY_ALIKE for other in case.steps) == 1:
            taken += spelled
    return StepPairing(tuple(map(tuple, paired)), tuple(spare))


def clarified_steps(case: Case, clarified: list[Clarification]) -> set[int]:
    """The numbers of a case's steps that these clarifications name."""
    numbers = {number for each in clarified for number in each.steps}
    worded = [each for each in clarified if not each.steps][: MOST_COMPARISONS // len(case.steps)]
    steps = enumerate(case.steps, 1)
    return numbers | {number for number, step in steps if any(c.names_step(number, step.action) for c in worded)}


def overrules(rival: float, numbered: float) -> bool:
    """Whether words fit another step so well, and so much better than the step of their number, that they decide."""
    return rival >= PLAINLY_ALIKE and rival - numbered >= CLEAR_LEAD


def _places(rows: list[MapRow], steps: int) -> dict[int, int]:
    """The step that each number means. A case's own numbering may have holes, which its rows then follow."""
    numbers = sorted({number for row in rows if row.is_step for number in row.numbers})
    return dict(zip(numbers if len(numbers) == steps else range(1, steps + 1), range(1, steps + 1), strict=True))


def _is_about(row: MapRow, case: Case, spec: Spec) -> bool:
    """Whether a row belongs to this case. In a spec for several cases, one that names only the others does not."""
    named = {id_key(case_id) for case_id in ids_in(row.element)} & spec.keys
    return not named or id_key(case.id) in named


def _fit(row: MapRow, step: Step) -> float:
    return max(likeness(row.words, step.action), likeness(f"{row.words} {row.expected}", " ".join(step)))


def _best(row: MapRow, steps: Sequence[Step], among: Sequence[int]) -> tuple[int, float]:
    """The step that a row fits best. Of steps with the same action, the expected result tells them apart."""
    ranked = ((_fit(row, steps[at]), likeness(row.expected, steps[at].expected), -at) for at in among)
    score, _, at = max(ranked, default=(0.0, 0.0, 0))
    return -at, score
