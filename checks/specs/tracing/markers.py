"""The steps of a test's code, and the check that stands at each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from checks.core.grouping import grouped_by
from checks.specs.cases.steps import named_steps, own_steps
from checks.specs.tracing.code import CodedTest, untagged
from checks.suite.matchers import cannot_fail
from checks.suite.model import Accepts, Check, Place
from checks.suite.outline import DeclaredTest
from checks.suite.reading import read
from checks.syntax.node import Kind, Node
from checks.syntax.show import show, words

_STEP_CALLS = frozenset({"step", "Step", "startStep", "addStep", "logStep", "start_step"})
_LOG_CALLS = frozenset({"log", "info", "print", "println", "debug"})
_NUMBERED = re.compile(r"\W{0,12}step[ _#]{0,2}\d", re.IGNORECASE)
# These fail the test when their condition never comes, so they check something, if not by name.
_WAITS = re.compile(r"(?i)wait_?(?:for(?!_?(?:timeout|load))|until)|until$|contains$")
_VERIFIES = frozenset({"verify", "assert", "expect", "validate", "ensure", "should"})
_ENTRY = attrgetter("entry")
_ADDS = frozenset({"append", "push", "add"})


class Marker(NamedTuple):
    """A step as the code marks it, such as `test.step("Step 2: Save")`."""

    title: str
    place: Place
    checks: Sequence[Check]  # at this step
    waits: bool = False  # it waits for a condition
    delegates: bool = False  # it calls what sounds like a check, and whose code is out of sight
    informal: bool = False  # a comment or a log line, which no report shows as a step

    @property
    def numbers(self) -> tuple[int, ...]:
        return own_steps(self.title).numbers


class MarkedTest(NamedTuple):
    """One test's steps."""

    markers: list[Marker]  # a test with no numbered marker has its title for one
    checks: list[Check]
    unmarked: bool  # some check is at no step: in a hook, or before the first marker


class _Span(NamedTuple):
    line: int
    end: int
    title: str
    informal: bool


def markers_of(found: DeclaredTest, test: CodedTest) -> MarkedTest:
    reading = read(found)
    counting = [check for check in reading.checks if not check.muted and not cannot_fail(check)]
    checks = sorted((check for check in (*counting, *_soft_failures(found, counting)) if check.entry), key=_ENTRY)
    waits = {action.entry for action in reading.actions if any(_WAITS.match(n.name) for n in action.node.walk())}
    unseen = {action.entry for action in reading.actions if _delegates(action.node, found)}
    markers = []
    for first, last, title, informal in _spans(found):
        lines, place = range(first, last + 1), Place(test.path, first, last)
        does_wait, delegates = not waits.isdisjoint(lines), not unseen.isdisjoint(lines)
        markers.append(Marker(title, place, _between(checks, first, last), does_wait, delegates, informal))
    # A step that a helper or a hook opens is known by the title that its checks and actions were read under.
    titles = {marker.title for marker in markers}
    read_under = [(a.step, a.entry) for a in reading.actions] + [(c.step, c.entry) for c in reading.checks]
    inner = {step: entry or test.line for step, entry in read_under if step and step not in titles}
    starts = sorted((*inner.values(), *(marker.place.line for marker in markers), test.end + 1))
    inside = grouped_by(counting, lambda check: check.step)
    for title, line in inner.items():
        following = starts[min(bisect_right(starts, line), len(starts) - 1)]
        made = inside.get(title) or _between(checks, line + 1, following - 1)
        markers.append(Marker(title, Place(test.path, line, line), made))

    whole = Marker(_title(test), Place(test.path, test.line, test.end), checks, waits=bool(waits))
    in_hooks = any(not check.entry and not check.step for check in counting)
    too_early = bool(checks) and not whole.numbers and checks[0].entry < starts[0]
    if whole.numbers or not any(marker.numbers for marker in markers):
        markers.append(whole)
    return MarkedTest(markers, checks, unmarked=in_hooks or too_early)


def _delegates(action: Node, found: DeclaredTest) -> bool:
    """Whether a call may check in code that is not in the repository, as a package's `ensureTotal(page)` does."""
    call = action.value if action.kind == Kind.AWAIT else action
    said = words(call.name) if call.kind == Kind.CALL else ()
    return len(said) > 1 and said[0] in _VERIFIES and found.scope.definition(call.callee) is None


def _title(test: CodedTest) -> str:
    """The test's name, or the display name that numbers it."""
    title = next((label for label in test.labels[1:] if _NUMBERED.match(label)), test.name)
    title = re.sub(r"^test_?", "", title) if " " not in title else title
    if _NUMBERED.match(title) or re.match(r"\d{1,2}[.):] ", title):
        return title.replace("_", " ")
    bare = untagged(title).replace("_", " ")
    return bare if named_steps(bare) else bare.lstrip("0123456789 ")


def _between(checks: Sequence[Check], first: int, last: int) -> Sequence[Check]:
    return checks[bisect_left(checks, first, key=_ENTRY) : bisect_right(checks, last, key=_ENTRY)]


def _spans(found: DeclaredTest) -> Iterator[_Span]:
    """Each marker of the test's own body. It reaches to the next, so a check after it is its own."""
    calls = _marking_calls(found)
    marks = sorted([call for call in calls if not call.informal] or [*calls, *_marking_comments(found)])
    every = [mark.line for mark in marks]
    numbered = [mark.line for mark in marks if own_steps(mark.title).numbers]
    for mark in marks:
        # "Step 2: Save" followed by an unnumbered "Check the badge" is one step.
        starts = numbered if own_steps(mark.title).numbers else every
        at = bisect_right(starts, mark.end)
        yield mark._replace(end=starts[at] - 1 if at < len(starts) else found.node.end)


def _marking_calls(found: DeclaredTest) -> list[_Span]:
    """The calls that open a step or log a numbered one, at most one for each line."""
    marks: dict[int, _Span] = {}
    for node in found.node.walk():
        call = node
        if node.kind == Kind.WITH:
            call = next((part for part in node.rest if part.name in _STEP_CALLS), node)
        is_step, is_log = call.name in _STEP_CALLS, call.name in _LOG_CALLS
        if call.arguments and (is_step or is_log) and call.line not in marks:
            value = found.scope.value(call.arguments[0])
            title = value.text if value.kind == Kind.STRING else show(value).strip('"')
            if value.kind in (Kind.STRING, Kind.TEMPLATE) and (is_step or _NUMBERED.match(title)):
                marks[call.line] = _Span(call.line, node.end, title, informal=is_log)
    return list(marks.values())


def _marking_comments(found: DeclaredTest) -> Iterator[_Span]:
    for comment in found.scope.module.tree.comments:
        if found.node.line < comment.line <= found.node.end and _NUMBERED.match(comment.text):
            yield _Span(comment.line, comment.end, comment.text.strip("/#*- \t\n"), informal=True)


def _soft_failures(found: DeclaredTest, checks: Sequence[Check]) -> Iterator[Check]:
    """Soft assertions made by hand: steps add their failures to a list, and the test fails on that list at its end.

    That closing check is repeated at each line that adds a failure under some condition.
    """
    closing = {name: check for check in checks for name in re.findall(r"\w+", " ".join((check.written, *check.guards)))}
    pending = [(found.node, False)]
    while pending:
        node, conditional = pending.pop()
        if conditional and node.kind == Kind.CALL and node.name in _ADDS and node.receiver:
            check = closing.get(node.receiver.name)
            if check and check.entry > node.line:
                place = Place(found.path, node.line, node.end)
                yield check._replace(accepts=Accepts.CUSTOM, place=place, entry=node.line)
        pending += ((kid, conditional or node.kind in (Kind.IF, Kind.CATCH)) for kid in node.kids)
