"""Running the user's test command at each commit of a TDD cycle."""

import glob
from typing import NamedTuple

from bot.cli.tdd.branch import Cycle
from bot.cli.tdd.coverage import parse_coverage
from bot.cli.work_tree import WorkTree
from checks.core.errors import CannotRun
from checks.tdd.runs import CommitResult
from checks.tdd.steps import TddPhase, TddStep


class CycleRun(NamedTuple):
    """A cycle, and how the tests went at each of its commits."""

    cycle: Cycle
    results: tuple[CommitResult, ...]

    def label(self, phase: TddPhase) -> str:
        """How one phase went, in the words that `--orchestrated` prints, such as FAIL_EXPECTED."""
        passed = [result.passed for result in self.results if result.step.phase is phase]
        if not passed:
            return "skipped" if phase is TddPhase.REFACTOR else "missing"
        if phase is TddPhase.RED:
            return "PASS_UNEXPECTED" if any(passed) else "FAIL_EXPECTED"
        return "PASS" if all(passed) else "FAIL"


def run_cycle(cycle: Cycle, tree: WorkTree, command: str, coverage_file: str | None) -> CycleRun:
    steps = (step for step in cycle.steps if step.phase)
    return CycleRun(cycle, tuple(_run_commit(cycle, step, tree, command, coverage_file) for step in steps))


def _run_commit(cycle: Cycle, step: TddStep, tree: WorkTree, command: str, coverage_file: str | None) -> CommitResult:
    tree.check_out(step.commit.sha)
    written = tree.watch(glob.escape(coverage_file or ""))
    ended = tree.run(command)
    # Neither a timeout nor a command that does not start may pass for the failure that a RED commit needs.
    where = f"at {step.commit.sha[:7]}, the {step.phase} of cycle {cycle.number}"
    if ended.status is None:
        raise CannotRun(f"The command was still running after {tree.seconds:g} s {where}. Raise --timeout, or fix it.")
    if not ended.started:
        said = "".join(f" It said: {line}" for line in ended.last_lines[-1:])
        raise CannotRun(f"The command could not start {where}. Correct --run; only committed files are there.{said}")
    result = CommitResult(step, ended.status == 0, ended.last_lines)
    if not (coverage_file and step.phase is TddPhase.GREEN and result.passed):
        return result
    if not (reports := written()):
        return result._replace(no_coverage=f"the command did not write {coverage_file}")
    with open(reports[0], "rb") as stream:
        if coverage := parse_coverage(stream.read()):
            return result._replace(coverage=coverage)
    return result._replace(no_coverage=f"{coverage_file} counts no lines, or is of no known format")
