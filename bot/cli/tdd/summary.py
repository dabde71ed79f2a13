"""What `truegreen tdd` shows of the cycles, beside its findings."""

from collections.abc import Iterator

from bot.cli.tdd.branch import Cycle
from bot.cli.tdd.run_cycle import CycleRun
from checks.core.finding import Table, Unchecked
from checks.core.text import counted, shortened
from checks.tdd.steps import TddPhase


def line(ran: CycleRun, total: int) -> str:
    """The line that `--orchestrated` prints for a cycle. Other programs read it."""
    phases = " ".join(f"{phase} {ran.label(phase)}" for phase in TddPhase)
    return f"Cycle {ran.cycle.number}/{total}: {phases} → {ran.cycle.steps[-1].commit.sha[:7]}\n"


def listing(cycles: list[Cycle]) -> Table:
    """The table that `--dry-run` prints."""
    rows = tuple(
        (
            f"Cycle {cycle.number}",
            shortened(cycle.title, 60),
            shortened(cycle.planned.written, 40) if cycle.planned and cycle.planned.written else "not given",
            *(cycle.commits(phase) or "-" for phase in TddPhase),
        )
        for cycle in cycles
    )
    return Table("Cycles", ("Cycle", "Title", "TPP level", *TddPhase), rows)


def summary(runs: list[CycleRun], cycles: list[Cycle], task: str | None) -> Iterator[Table | Unchecked]:
    """How each cycle went, the final coverage, and what was left out."""
    rows = tuple(
        (
            f"{ran.cycle.number}/{len(cycles)}",
            shortened(ran.cycle.title, 40),
            *(f"{ran.cycle.commits(phase)} {ran.label(phase)}".strip() for phase in TddPhase),
        )
        for ran in runs
    )
    yield Table("Cycles", ("Cycle", "Title", *TddPhase), rows)
    measured = [result.coverage for ran in runs for result in ran.results if result.coverage]
    if measured:
        yield Table("Final coverage", ("Lines", "Branches"), (tuple(map(str, measured[-1])),))
        if not measured[-1].branches.total:
            yield Unchecked(None, "The coverage report counts no branches. If the code has any, have them measured.")
    if earlier := runs[0].cycle.number - 1:
        yield Unchecked(None, f"--from-cycle left out the first {counted(earlier, 'cycle')}.")
    yield from (Unchecked(None, f"Cycle {c.number} of the plan has no commit yet.") for c in cycles if not c.steps)
    if task and not runs[0].cycle.steps[0].task:
        yield Unchecked(None, f"No commit names a task, so every tagged commit was taken to belong to {task}.")
