"""All the tests of one case together, and the step of theirs at which a row of its spec is checked."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from checks.core.grouping import gathered
from checks.specs.cases.steps import likeness, own_steps
from checks.specs.coverage_map import MapRow
from checks.specs.model import Spec
from checks.specs.tracing.code import CodedTest, declared
from checks.specs.tracing.markers import Marker, markers_of
from checks.specs.tracing.pairing import ALIKE, CLEAR_LEAD, MOST_COMPARISONS, PLAINLY_ALIKE, overrules
from checks.suite.model import Check
from checks.suite.suites import Suites

_MOST_BY_NUMBER = 10  # steps of a row, and markers of a step, where there are too many to compare by text


class Implementation(NamedTuple):
    markers: tuple[Marker, ...]
    by_number: Mapping[int, Sequence[Marker]]
    checks: tuple[Check, ...]  # one for each place
    unmarked: bool  # some check is at no step

    def at(self, row: MapRow, spec: Spec) -> list[Marker]:
        """The markers where a row is said to be checked: by number, then by text."""
        numbers = row.checked_at or row.numbers
        if len(spec.rows) * max(len(self.markers), len(spec.rows)) > MOST_COMPARISONS:
            steps = (self.by_number.get(number, ()) for number in numbers[:_MOST_BY_NUMBER])
            return [marker for markers in steps for marker in markers[:_MOST_BY_NUMBER]]
        texts = [spec.steps[number] for number in numbers if number in spec.steps]
        if not row.numbers or not set(numbers).isdisjoint(row.numbers):  # else its words are another step's
            texts.append(row.words)
        fits = [(max((_fit(marker, text) for text in texts), default=0.0), marker) for marker in self.markers]
        numbered = [(fit, marker) for fit, marker in fits if not set(marker.numbers).isdisjoint(numbers)]
        best, best_numbered = (max((fit for fit, _ in found), default=0.0) for found in (fits, numbered))
        if numbered and not overrules(best, best_numbered):
            # Where several tests have a step of that number, the words say whose it is.
            mine = [marker for fit, marker in numbered if len(numbers) > 1 or best_numbered - fit < CLEAR_LEAD]
            return [marker for marker in mine if not _is_anothers(marker, row, spec)]
        floor = PLAINLY_ALIKE if numbers and self.by_number else ALIKE
        return [marker for fit, marker in fits if fit == best and best >= floor]


def implementation(suites: Suites, tests: tuple[CodedTest, ...]) -> Implementation:
    each = [markers_of(declared(suites, test), test) for test in tests]
    markers = tuple(marker for test in each for marker in test.markers)
    by_number = gathered((number, marker) for marker in markers for number in marker.numbers)
    checks = tuple({check.place: check for test in each for check in test.checks}.values())
    return Implementation(markers, by_number, checks, any(test.unmarked for test in each))


def _fit(marker: Marker, text: str) -> float:
    return likeness(own_steps(marker.title).words, text)


def _is_anothers(marker: Marker, row: MapRow, spec: Spec) -> bool:
    """Whether a marker has this row's number but another row's words, as when code drops a step and renumbers."""
    if len(marker.numbers) > 1 or marker.numbers != row.numbers or row.checked_at not in ((), row.numbers):
        return False
    own = max(_fit(marker, row.words), _fit(marker, spec.steps.get(marker.numbers[0], "")))
    rival = max((_fit(marker, other.words) for other in spec.rows if other.checked_at != row.checked_at), default=0.0)
    return overrules(rival, own)
