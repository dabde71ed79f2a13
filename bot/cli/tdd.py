"""`truegreen tdd`: prove a branch's red-green-refactor cycles by running the user's own command."""

import argparse
import sys
from collections.abc import Iterator

from bot.cli.output import add_format, show, style_of, write
from bot.cli.progress import progress
from bot.tdd.branch import Cycle, cycles_of, plan_of, task_named
from bot.tdd.proof import Orders, Proof, prove
from bot.tdd.workshop import workshop
from checks.config.source import governing_config
from checks.documents.kind import Fault
from checks.engine import verdict_of
from checks.errors import CannotRun
from checks.finding import Severity, Table, Unchecked
from checks.git.local import commit_of, default_branch, open_checkout
from checks.git.repository import Repository
from checks.git.snapshot import Snapshot
from checks.lint import settled
from checks.render import text
from checks.rules.tdd import mixed_phase, order, tpp_order
from checks.tdd.runs import Coverage
from checks.tdd.steps import Phase, Step, steps_in
from checks.text import counted, shortened


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("task", nargs="?", metavar="TASK-ID", help="TASK-XXXX-YYYY-NNN (default: every tagged commit on the branch)")
    add("--run", metavar="CMD", help="the shell command that runs the tests, from the top of the repository")
    add("--coverage", metavar="FILE", help="the report that CMD writes: LCOV, Cobertura, JaCoCo or coverage.py JSON")
    add("--warn-only-coverage", action="store_true", help="only warn of low coverage")
    add("--from-cycle", type=int, default=1, metavar="N", help="resume at this cycle")
    add("--dry-run", action="store_true", help="list the cycles with their priority levels, and run nothing")
    add("--orchestrated", action="store_true", help="print one line for each cycle; findings go to stderr")
    add(
        "--timeout",
        type=float,
        default=1800,
        metavar="SECONDS",
        help="the longest that one run may take (default: 1800)",
    )
    add("--repo", default=".", metavar="DIR", help="the repository (default: this one)")
    add("--base", metavar="REF", help="the branch that this one left (default: the default branch)")
    add("--head", default="HEAD", metavar="REF", help="the branch to prove (default: HEAD)")
    add_format(parser)


def run(options: argparse.Namespace) -> int:
    task = task_named(options.task) if options.task else None
    if not 0 < options.timeout < 1e9:
        raise CannotRun("--timeout must be a number of seconds above zero.")
    checkout = open_checkout(options.repo)
    repository = checkout.repository
    head = commit_of(repository, options.head)
    path, plan = plan_of(task, checkout, head) if task else ("", None)
    base = commit_of(repository, options.base) if options.base else default_branch(repository)
    steps = _steps(repository, base, head, task, whole_history=not options.base)
    cycles = cycles_of(steps, plan)
    if cycles and not 1 <= options.from_cycle <= len(cycles):
        raise CannotRun(
            f"Cycle {options.from_cycle} is out of range. Give --from-cycle a number from 1 to {len(cycles)}."
        )
    wanted = cycles[options.from_cycle - 1 :]
    if not wanted or not (options.dry_run or wanted[0].steps):
        which = f" for cycle {options.from_cycle} of {task}" if task else ""
        raise CannotRun(f"The branch has no tagged commit{which}. End a subject with [TDD:RED], or check --base.")
    faults: list[Fault] = [("tdd.tpp-order", found) for found in tpp_order.faults(path, plan)] if plan else []
    config = governing_config(Snapshot(repository, base), None, None, None)
    if options.dry_run:
        verdict = verdict_of([*settled(faults, config), _listing(wanted)], config)
        if options.format != "text":
            return show(verdict, options.format)
        lines = [*text.table_lines(verdict.tables[0], style_of(sys.stdout)), *(f.message for f in verdict.findings)]
        write("".join(f"{line}\n" for line in (*lines, "Nothing was run.")))
        return 0
    if not (options.run or "").strip():
        raise CannotRun('There is no command to run. Give one with --run, such as --run "pytest", or pass --dry-run.')

    severity = Severity.WARNING if options.warn_only_coverage else Severity.ERROR
    orders = Orders(options.run, options.timeout, options.coverage, severity)
    made = [cycle for cycle in wanted if cycle.steps]
    proofs = []
    with workshop(checkout) as place:
        for cycle in made if options.orchestrated else progress(made, len(made), "cycles"):
            proofs.append(prove(cycle, place, orders))
            if options.orchestrated:
                write(_line(proofs[-1], len(cycles)))
    proved = [step for cycle in made for step in cycle.steps]
    faults += [("tdd.order", found) for found in order.faults(proved)]
    faults += [("tdd.mixed-phase", found) for found in mixed_phase.faults(proved)]
    faults += [fault for proof in proofs for fault in proof.faults(orders)]
    verdict = verdict_of([*settled(faults, config), *_report(proofs, cycles, task)], config)
    if not options.orchestrated:
        return show(verdict, options.format)
    if verdict.findings or verdict.unchecked:
        sys.stderr.write(text.render(verdict, style_of(sys.stderr)))
    return int(bool(verdict.blocking) and not verdict.observing)


def _steps(repository: Repository, base: str, head: str, task: str | None, whole_history: bool) -> list[Step]:
    """On the default branch itself, its whole history is the branch."""
    steps = steps_in(repository.commits(head, f"^{base}") or (repository.commits(head) if whole_history else ()))
    named = [step for step in steps if task is None or step.task == task]
    return named if any(step.task for step in steps) else list(steps)


def _line(proof: Proof, total: int) -> str:
    phases = " ".join(f"{phase} {proof.outcome(phase)}" for phase in Phase)
    return f"Cycle {proof.cycle.number}/{total}: {phases} → {proof.cycle.steps[-1].commit.sha[:7]}\n"


def _commits(cycle: Cycle, phase: Phase) -> str:
    return " ".join(step.commit.sha[:7] for step in cycle.steps if phase in step.phases)


def _listing(cycles: list[Cycle]) -> Table:
    rows = tuple(
        (
            f"Cycle {cycle.number}",
            shortened(cycle.title, 60),
            shortened(cycle.planned.written, 40) if cycle.planned and cycle.planned.written else "not given",
            *(_commits(cycle, phase) or "-" for phase in Phase),
        )
        for cycle in cycles
    )
    return Table("Cycles", ("Cycle", "Title", "TPP level", *Phase), rows)


def _report(proofs: list[Proof], cycles: list[Cycle], task: str | None) -> Iterator[Table | Unchecked]:
    rows = tuple(
        (
            f"{proof.cycle.number}/{len(cycles)}",
            shortened(proof.cycle.title, 40),
            *(f"{_commits(proof.cycle, phase)} {proof.outcome(phase)}".strip() for phase in Phase),
        )
        for proof in proofs
    )
    yield Table("Cycles", ("Cycle", "Title", *Phase), rows)
    measured = [r.coverage for proof in proofs for r in proof.results if isinstance(r.coverage, Coverage)]
    if measured:
        yield Table("Final coverage", ("Lines", "Branches"), (tuple(map(str, measured[-1])),))
        if not measured[-1].branches.total:
            yield Unchecked(None, "The coverage report counts no branches. If the code has any, have them measured.")
    if earlier := proofs[0].cycle.number - 1:
        yield Unchecked(None, f"--from-cycle left out the first {counted(earlier, 'cycle')}.")
    yield from (Unchecked(None, f"Cycle {c.number} of the plan has no commit yet.") for c in cycles if not c.steps)
    if task and not proofs[0].cycle.steps[0].task:
        yield Unchecked(None, f"No commit names a task, so every tagged commit was taken to belong to {task}.")
