"""Running the user's command at each commit of a cycle."""

import os
from typing import NamedTuple

from bot.cli.tdd.branch import Cycle
from bot.cli.tdd.coverage import parse_coverage
from bot.cli.tdd.workshop import Workshop
from checks.core.errors import CannotRun
from checks.tdd.runs import Result
from checks.tdd.steps import Phase, Step

_NOT_STARTED = (126, 127)  # what a shell answers for a command that it cannot find or run


class Orders(NamedTuple):
    command: str
    seconds: float
    coverage_file: str | None


class Proof(NamedTuple):
    cycle: Cycle
    results: tuple[Result, ...]

    def outcome(self, phase: Phase) -> str:
        passed = [result.passed for result in self.results if result.step.phase is phase]
        if not passed:
            return "skipped" if phase is Phase.REFACTOR else "missing"
        if phase is Phase.RED:
            return "PASS_UNEXPECTED" if any(passed) else "FAIL_EXPECTED"
        return "PASS" if all(passed) else "FAIL"


def prove(cycle: Cycle, place: Workshop, orders: Orders) -> Proof:
    return Proof(cycle, tuple(_result(cycle, step, place, orders) for step in cycle.steps if step.phase))


def _result(cycle: Cycle, step: Step, place: Workshop, orders: Orders) -> Result:
    place.check_out(step.commit.sha)
    file = os.path.join(place.tree, orders.coverage_file or "")
    if os.path.isfile(file) and os.path.realpath(file).startswith(os.path.realpath(place.tree) + os.sep):
        os.utime(file, (0, 0))  # it was committed, and the clock may be too coarse to show a rewrite
    before = _stamp(file)
    run = place.run(orders.command, orders.seconds)
    # Neither may pass for the failure that a RED commit needs.
    where = f"at {step.commit.sha[:7]}, the {step.phase} of cycle {cycle.number}"
    if run.status is None:
        raise CannotRun(
            f"The command was still running after {orders.seconds:g} s {where}. Raise --timeout, or fix it."
        )
    if run.status in _NOT_STARTED:
        said = f" It said: {run.output[-1]}" if run.output else ""
        raise CannotRun(f"The command could not start {where}. Correct --run; only committed files are there.{said}")
    result = Result(step, run.status == 0, run.output)
    if not (orders.coverage_file and step.phase is Phase.GREEN and result.passed):
        return result
    if _stamp(file) in (None, before):
        return result._replace(no_coverage=f"the command did not write {orders.coverage_file}")
    with open(file, "rb") as stream:
        if coverage := parse_coverage(stream.read()):
            return result._replace(coverage=coverage)
    return result._replace(no_coverage=f"{orders.coverage_file} counts no lines, or is of no known format")


def _stamp(file: str) -> int | None:
    """What tells a report that the command wrote from one that was already there."""
    return os.stat(file).st_mtime_ns if os.path.isfile(file) else None
