"""What a test has been seen to do so far."""

from checks.suite.condition import Condition, both
from checks.suite.failing import is_failure
from checks.suite.flow import IN_TEST, Flow
from checks.suite.language import language_in
from checks.suite.manner import manner_of
from checks.suite.matchers import failure, truths
from checks.suite.model import Accepts, Action, Check, Mark
from checks.suite.normal import normalised, restated
from checks.suite.readings import readings_of
from checks.syntax.node import Node, is_literal
from checks.syntax.show import show

_LONGEST_LINE = 200


class Record:
    """A language gives checks and marks as they are written. This adds where they stand and how they are reached."""

    def __init__(self) -> None:
        self.checks: list[Check] = []
        self.actions: list[Action] = []
        self.marks: list[Mark] = []
        self.failures = 0  # how many plain `fail()`s have been met

    def extend(self, other: "Record") -> None:
        done = len(self.actions)
        self.checks += (it._replace(after=it.after + done) for it in other.checks) if done else other.checks
        self.actions += other.actions

    def add_check(self, check: Check, node: Node, flow: Flow) -> None:
        if is_failure(check):
            self.failures += 1
            return
        # A language may have guessed the sides wrong, where a helper's parameters hid which was the literal.
        sides = [side for side in (check.subject, check.expected) if side is not None]
        spelled = [flow.scope.spelled(side) for side in sides]
        written = show(spelled[-1] if is_literal(spelled[0]) and check.accepts is Accepts.EXACT else spelled[0])
        source = "".join(line[:_LONGEST_LINE].strip() for line in flow.scope.module.lines[node.line - 1 : node.line])
        for made in normalised(check, flow.scope):
            placed = made._replace(
                light=made.light or language_in(flow.scope.module).is_light(made),
                written=written,
                source=source if flow.entry == IN_TEST else "",
                manner=manner_of(check, node, source, flow.scope),
                place=flow.place_of(node),
                entry=flow.entry_of(node),
                is_purpose=flow.checking,
                when=flow.when,
                guards=flow.guards,
                muted=check.muted or flow.muted,
                row=flow.row,
                step=flow.step,
                after=len(self.actions),
                readings=readings_of(made, sides, flow.scope, self.actions),
                via=None,
            )
            self.checks += restated(placed, flow.scope)

    def add_failure(self, node: Node, flow: Flow) -> None:
        """A `fail()` that the test always gets to."""
        self.checks.append(failure()._replace(written="the test", place=flow.place_of(node), entry=node.line))

    def add_assertion(self, test: Node, holds: bool, node: Node, flow: Flow, light: bool = False) -> None:
        """The checks in demanding that an expression is true, or false."""
        for check in truths(test, holds):
            self.add_check(check._replace(light=light), node, flow)

    def add_action(self, done: Node, node: Node, flow: Flow) -> None:
        self.actions.append(Action(done, flow.place_of(node), flow.entry_of(node), flow.step))

    def add_marks(self, node: Node, flow: Flow) -> bool:
        """Note the marks that a statement or call makes, and say whether there were any."""
        marks = [
            mark._replace(when=both(flow.when, mark.when), path=mark.path or flow.scope.path)
            for mark in language_in(flow.scope.module).marks(node, flow.scope)
        ]
        self.marks += marks
        return bool(marks)

    def mute(self, start: int, stop: int, why: str) -> None:
        self.checks[start:stop] = [check._replace(muted=why) for check in self.checks[start:stop]]

    def guard(self, start: int, stop: int, when: Condition, written: str) -> None:
        """Some checks turn out to be made only under a condition."""
        guarded = (
            it._replace(when=both(it.when, when), guards=(*it.guards, written)) for it in self.checks[start:stop]
        )
        self.checks[start:stop] = guarded
