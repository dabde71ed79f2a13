"""Running the user's command at each commit of a cycle, and what the results mean."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from bot.tdd.branch import Cycle
from bot.tdd.coverage import parse_coverage
from bot.tdd.workshop import Run, Workshop
from checks.documents.kind import Fault
from checks.errors import CannotRun
from checks.finding import Severity
from checks.rules.tdd import coverage, green_failed, red_passed
from checks.tdd.runs import Coverage
from checks.tdd.steps import Phase, Step

_NOT_STARTED = (126, 127)  # what a shell answers for a command that it cannot find or run


class Orders(NamedTuple):
    command: str
    seconds: float
    coverage_file: str | None
    coverage_severity: Severity


class Result(NamedTuple):
    step: Step
    run: Run
    coverage: Coverage | str | None  # a string says why none could be read

    @property
    def passed(self) -> bool:
        return self.run.status == 0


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

    def faults(self, orders: Orders) -> Iterator[Fault]:
        for result in self.results:
            step, run, measured = result
            yield from (("tdd.red-passed", found) for found in red_passed.faults(step, result.passed))
            yield from (("tdd.green-failed", found) for found in green_failed.faults(step, result.passed, run.output))
            for found in coverage.faults(step, measured) if measured else ():
                yield "tdd.coverage", found._replace(at_most=orders.coverage_severity)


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
    if not (orders.coverage_file and step.phase is Phase.GREEN and run.status == 0):
        return Result(step, run, None)
    if _stamp(file) in (None, before):
        return Result(step, run, f"the command did not write {orders.coverage_file}")
    with open(file, "rb") as stream:
        return Result(
            step,
            run,
            parse_coverage(stream.read()) or f"{orders.coverage_file} counts no lines, or is of no known format",
        )


def _stamp(file: str) -> int | None:
    """What tells a report that the command wrote from one that was already there."""
    return os.stat(file).st_mtime_ns if os.path.isfile(file) else None
