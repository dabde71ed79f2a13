"""The steps of a test's code, and the check that stands at each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from checks.change import Change
from checks.documents.case.steps import likeness, named_steps, own_steps
from checks.documents.spec.coverage_map import MapRow
from checks.documents.spec.model import Spec
from checks.suite.matchers import cannot_fail
from checks.suite.model import Check, Place
from checks.suite.outline import Found
from checks.suite.reading import read
from checks.syntax.node import Kind, Node
from checks.syntax.show import show, words
from checks.tracing.code import CodedTest, declared, untagged
from checks.tracing.pairing import ALIKE, CLEAR_LEAD, MOST_COMPARISONS, PLAINLY_ALIKE
from checks.tracing.soft_failures import collected

_STEP_CALLS = frozenset({"step", "Step", "startStep", "addStep", "logStep", "start_step"})
_LOG_CALLS = frozenset({"log", "info", "print", "println", "debug"})
_NUMBERED = re.compile(r"\W{0,12}step[ _#]{0,2}\d", re.IGNORECASE)
# These fail the test when their condition never comes, so they check something, if not by name.
_WAITS = re.compile(r"(?i)wait_?(?:for(?!_?(?:timeout|load))|until)|until$|contains$")
_VERIFIES = frozenset({"verify", "assert", "expect", "validate", "ensure", "should"})
_ENTRY = attrgetter("entry")


class Marker(NamedTuple):
    title: str
    place: Place
    check: Place | None  # the first check at this step
    waits: bool = False  # it waits for a condition
    delegates: bool = False  # it calls what sounds like a check, and whose code is out of sight
    informal: bool = False  # a comment or a log line, which no report shows as a step

    @property
    def numbers(self) -> tuple[int, ...]:
        return own_steps(self.title)[0]


class Coded(NamedTuple):
    """What all the tests of one case do."""

    markers: tuple[Marker, ...]  # a test with none of its own has its title for one
    by_number: Mapping[int, Sequence[Marker]]
    checks: tuple[Place, ...]
    unmarked: bool  # some check is at no step: in a hook, or before the first marker

    def at(self, row: MapRow, spec: Spec) -> list[Marker]:
        """The markers where a row is said to be checked: by number, then by text."""
        numbers = row.checked_at or row.numbers
        if len(spec.rows) * max(len(self.markers), len(spec.rows)) > MOST_COMPARISONS:
            return [marker for number in numbers[:10] for marker in self.by_number.get(number, ())[:10]]
        texts = [row.words, *(spec.steps[number] for number in numbers if number in spec.steps)]
        own = not row.numbers or not set(numbers).isdisjoint(row.numbers)  # else its words are another step's
        fits = [(max(_fit(marker, text) for text in texts[not own :] or [""]), marker) for marker in self.markers]
        numbered = [(fit, marker) for fit, marker in fits if not set(marker.numbers).isdisjoint(numbers)]
        best, best_numbered = (max((fit for fit, _ in found), default=0.0) for found in (fits, numbered))
        if numbered and not (best >= PLAINLY_ALIKE and best - best_numbered >= CLEAR_LEAD):
            # Where several tests have a step of that number, the words say whose it is.
            mine = [m for fit, m in numbered if len(numbers) > 1 or best_numbered - fit < CLEAR_LEAD]
            return [marker for marker in mine if not _is_anothers(marker, row, spec)]
        floor = PLAINLY_ALIKE if numbers and self.by_number else ALIKE
        return [marker for fit, marker in fits if fit == best and best >= floor]


def coded(change: Change, tests: tuple[CodedTest, ...]) -> Coded:
    known = change.derive(_known)
    if tests not in known:
        each = [_of_test(declared(change, test), test) for test in tests]
        markers = tuple(marker for markers, _, _ in each for marker in markers)
        by_number: dict[int, list[Marker]] = {}
        for marker in markers:
            for number in marker.numbers:
                by_number.setdefault(number, []).append(marker)
        checks = tuple(dict.fromkeys(check.place for _, checks, _ in each for check in checks))
        known[tests] = Coded(markers, by_number, checks, any(unmarked for _, _, unmarked in each))
    return known[tests]


def _known(_: Change) -> dict[tuple[CodedTest, ...], Coded]:
    return {}


def _of_test(found: Found, test: CodedTest) -> tuple[list[Marker], list[Check], bool]:
    reading = read(found)
    counting = [check for check in reading.checks if not check.muted and not cannot_fail(check)]
    checks = sorted((check for check in (*counting, *collected(found, counting)) if check.entry), key=_ENTRY)
    waits = {action.entry for action in reading.actions if any(_WAITS.match(n.name) for n in action.node.walk())}
    unseen = {action.entry for action in reading.actions if _delegates(action.node, found)}
    markers = [
        Marker(
            title,
            Place(test.path, first, last),
            _first(checks, first, last),
            _any(waits, first, last),
            _any(unseen, first, last),
            informal,
        )
        for title, first, last, informal in _spans(found)
    ]
    # A step that a helper or a hook opens is known by the title that its checks and actions were read under.
    titles = {marker.title for marker in markers}
    read_under = [(a.step, a.entry) for a in reading.actions] + [(c.step, c.entry) for c in reading.checks]
    inner = {step: entry or test.line for step, entry in read_under if step and step not in titles}
    starts = sorted((*inner.values(), *(marker.place.line for marker in markers), test.end + 1))
    inside = {check.step: check.place for check in reversed(counting)}
    for title, line in inner.items():
        following = starts[min(bisect_right(starts, line), len(starts) - 1)]
        check = inside.get(title) or _first(checks, line + 1, following - 1)
        markers.append(Marker(title, Place(test.path, line, line), check))
    whole = Marker(
        _title(test), Place(test.path, test.line, test.end), checks[0].place if checks else None, bool(waits)
    )
    in_hooks = any(not check.entry and not check.step for check in counting)
    unmarked = in_hooks or (bool(checks) and not whole.numbers and checks[0].entry < starts[0])
    if whole.numbers or not any(marker.numbers for marker in markers):
        markers.append(whole)
    return markers, checks, unmarked


def _delegates(action: Node, found: Found) -> bool:
    """`verifyTotal(page)` from a package. A bare `expect(total)` names nothing to check, and is no such call."""
    call = action.kids[0] if action.kind == Kind.AWAIT else action
    said = words(call.name) if call.kind == Kind.CALL else ()
    return len(said) > 1 and said[0] in _VERIFIES and found.scope.definition(call.callee) is None


def _fit(marker: Marker, text: str) -> float:
    return likeness(own_steps(marker.title)[1], text)


def _is_anothers(marker: Marker, row: MapRow, spec: Spec) -> bool:
    """Code that drops a step and renumbers the rest has a marker of this number with its neighbour's words."""
    if len(marker.numbers) > 1 or marker.numbers != row.numbers or row.checked_at not in ((), row.numbers):
        return False
    own = max(_fit(marker, row.words), _fit(marker, spec.steps.get(marker.numbers[0], "")))
    rival = max((_fit(marker, other.words) for other in spec.rows if other.checked_at != row.checked_at), default=0.0)
    return rival >= PLAINLY_ALIKE and rival - own >= CLEAR_LEAD


def _title(test: CodedTest) -> str:
    """The test's name, or the display name that numbers it."""
    title = next((label for label in test.labels[1:] if _NUMBERED.match(label)), test.name)
    title = re.sub(r"^test_?", "", title) if " " not in title else title
    numbered = _NUMBERED.match(title) or re.match(r"\d{1,2}[.):] ", title)
    bare = untagged(title).replace("_", " ")
    return title.replace("_", " ") if numbered else bare if named_steps(bare) else bare.lstrip("0123456789 ")


def _first(checks: Sequence[Check], first: int, last: int) -> Place | None:
    at = bisect_left(checks, first, key=_ENTRY)
    return checks[at].place if at < len(checks) and checks[at].entry <= last else None


def _any(lines: set[int], first: int, last: int) -> bool:
    return not lines.isdisjoint(range(first, last + 1))


def _spans(found: Found) -> Iterator[tuple[str, int, int, bool]]:
    """Each marker of the test's own body, with its lines. It reaches to the next, so a check after it is its own."""
    marks: list[tuple[int, int, str, bool]] = []
    for node in found.node.walk():
        call = (
            next((part for part in node.kids[1:] if part.name in _STEP_CALLS), node) if node.kind == Kind.WITH else node
        )
        if (
            call.arguments
            and call.name in _STEP_CALLS | _LOG_CALLS
            and all(mark[0] != call.line for mark in marks[-1:])
        ):
            value = found.scope.value(call.arguments[0])
            title = value.text if value.kind == Kind.STRING else show(value).strip('"')
            if value.kind in (Kind.STRING, Kind.TEMPLATE) and (call.name in _STEP_CALLS or _NUMBERED.match(title)):
                marks.append((call.line, node.end, title, call.name in _LOG_CALLS))
    marks = list({mark[0]: mark for mark in reversed(marks)}.values())
    if all(informal for *_, informal in marks):
        comments = (c for c in found.scope.module.tree.comments if found.node.line < c.line <= found.node.end)
        marks += ((c.line, c.end, c.text.strip("/#*- \t\n"), True) for c in comments if _NUMBERED.match(c.text))
    else:
        marks = [mark for mark in marks if not mark[3]]
    marks.sort()
    every = [mark[0] for mark in marks]
    numbered = [mark[0] for mark in marks if own_steps(mark[2])[0]]
    for line, end, title, informal in marks:
        # "Step 2: Save" followed by an unnumbered "Check the badge" is one step.
        starts = numbered if own_steps(title)[0] else every
        at = bisect_right(starts, end)
        yield title, line, starts[at] - 1 if at < len(starts) else found.node.end, informal
