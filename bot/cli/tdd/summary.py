"""What `truegreen tdd` shows of the cycles, beside its findings."""

from collections.abc import Iterator

from bot.cli.tdd.branch import Cycle
from bot.cli.tdd.proof import Proof
from checks.core.finding import Table, Unchecked
from checks.core.text import counted, shortened
from checks.tdd.steps import Phase


def line(proof: Proof, total: int) -> str:
    """For `--orchestrated`. Other programs read it."""
    phases = " ".join(f"{phase} {proof.outcome(phase)}" for phase in Phase)
    return f"Cycle {proof.cycle.number}/{total}: {phases} → {proof.cycle.steps[-1].commit.sha[:7]}\n"


def listing(cycles: list[Cycle]) -> Table:
    rows = tuple(
        (
            f"Cycle {cycle.number}",
            shortened(cycle.title, 60),
            shortened(cycle.planned.written, 40) if cycle.planned and cycle.planned.written else "not given",
            *(cycle.commits(phase) or "-" for phase in Phase),
        )
        for cycle in cycles
    )
    return Table("Cycles", ("Cycle", "Title", "TPP level", *Phase), rows)


def summary(proofs: list[Proof], cycles: list[Cycle], task: str | None) -> Iterator[Table | Unchecked]:
    rows = tuple(
        (
            f"{proof.cycle.number}/{len(cycles)}",
            shortened(proof.cycle.title, 40),
            *(f"{proof.cycle.commits(phase)} {proof.outcome(phase)}".strip() for phase in Phase),
        )
        for proof in proofs
    )
    yield Table("Cycles", ("Cycle", "Title", *Phase), rows)
    measured = [result.coverage for proof in proofs for result in proof.results if result.coverage]
    if measured:
        yield Table("Final coverage", ("Lines", "Branches"), (tuple(map(str, measured[-1])),))
        if not measured[-1].branches.total:
            yield Unchecked(None, "The coverage report counts no branches. If the code has any, have them measured.")
    if earlier := proofs[0].cycle.number - 1:
        yield Unchecked(None, f"--from-cycle left out the first {counted(earlier, 'cycle')}.")
    yield from (Unchecked(None, f"Cycle {c.number} of the plan has no commit yet.") for c in cycles if not c.steps)
    if task and not proofs[0].cycle.steps[0].task:
        yield Unchecked(None, f"No commit names a task, so every tagged commit was taken to belong to {task}.")
