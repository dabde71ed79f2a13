"""`truegreen tdd`: prove a branch's red-green-refactor cycles by running the user's own command."""

import argparse
import sys

from bot.cli.inputs import add_repo
from bot.cli.output import add_format, show, style_of, write
from bot.cli.progress import progress
from bot.cli.tdd import summary
from bot.cli.tdd.branch import Cycle, cycles_of, plan_of, steps_between, task_named
from bot.cli.tdd.run_cycle import CycleRun, run_cycle
from bot.cli.work_tree import add_timeout, temporary_work_tree, timeout_of
from checks.core.config.source import governing_config
from checks.core.errors import CannotRun
from checks.core.finding import Finding, Severity
from checks.core.git.local import Checkout, commit_of, default_branch, open_checkout
from checks.core.git.snapshot import Snapshot
from checks.core.grading import judge_alone, verdict_of
from checks.core.rule import Report
from checks.core.verdict import Conclusion, Verdict
from checks.engine import CATALOGUE
from checks.render import text
from checks.tdd.family import FAMILY
from checks.tdd.rules.task_plans import tpp_order
from checks.tdd.runs import Proved


def arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("task", nargs="?", metavar="TASK-ID", help="TASK-XXXX-YYYY-NNN (default: every tagged commit on the branch)")
    add("--run", metavar="CMD", help="the shell command that runs the tests, from the top of the repository")
    add("--coverage", metavar="FILE", help="the report that CMD writes: LCOV, Cobertura, JaCoCo or coverage.py JSON")
    add("--warn-only-coverage", action="store_true", help="only warn of low coverage")
    add("--from-cycle", type=int, default=1, metavar="N", help="resume at this cycle")
    add("--dry-run", action="store_true", help="list the cycles with their priority levels, and run nothing")
    add("--orchestrated", action="store_true", help="print one line for each cycle; findings go to stderr")
    add_timeout(parser)
    add_repo(parser)
    add("--base", metavar="REF", help="the branch that this one left (default: the default branch)")
    add("--head", default="HEAD", metavar="REF", help="the branch to prove (default: HEAD)")
    add_format(parser)


def run(options: argparse.Namespace) -> int:
    task = task_named(options.task) if options.task else None
    checkout = open_checkout(options.repo)
    repository = checkout.repository
    head = commit_of(repository, options.head)
    plan = plan_of(task, checkout, head) if task else None
    base = commit_of(repository, options.base) if options.base else default_branch(repository)
    cycles = cycles_of(steps_between(repository, base, head, task, whole_history=not options.base), plan)
    chosen = _chosen_cycles(cycles, task, options)
    config = governing_config(Snapshot(repository, base), None, None, None, CATALOGUE)
    reports = list(judge_alone([tpp_order], [plan] if plan else [], config))
    if options.dry_run:
        return _show_listing(verdict_of([*reports, summary.listing(chosen)], config), options.format)

    runs = _run_cycles(checkout, [cycle for cycle in chosen if cycle.steps], len(cycles), options)
    steps = [step for ran in runs for step in ran.cycle.steps]
    results = [result for ran in runs for result in ran.results]
    reports += judge_alone(FAMILY.rules, [Proved(steps), *steps, *results], config)
    if options.warn_only_coverage:
        reports = [_coverage_as_warning(report) for report in reports]
    verdict = verdict_of([*reports, *summary.summary(runs, cycles, task)], config)
    if not options.orchestrated:
        return show(verdict, options.format)
    if verdict.findings or verdict.unchecked:
        sys.stderr.write(text.render(verdict, style_of(sys.stderr)))
    return int(verdict.conclusion is not Conclusion.SUCCESS)


def _chosen_cycles(cycles: list[Cycle], task: str | None, options: argparse.Namespace) -> list[Cycle]:
    """The cycles from `--from-cycle` on."""
    first = options.from_cycle
    if cycles and not 1 <= first <= len(cycles):
        raise CannotRun(f"Cycle {first} is out of range. Give --from-cycle a number from 1 to {len(cycles)}.")
    chosen = cycles[first - 1 :]
    if not chosen or not (options.dry_run or chosen[0].steps):
        which = f" for cycle {first} of {task}" if task else ""
        raise CannotRun(f"The branch has no tagged commit{which}. End a subject with [TDD:RED], or check --base.")
    return chosen


def _show_listing(verdict: Verdict, form: str) -> int:
    if form != "text":
        return show(verdict, form)
    lines = [*text.table_lines(verdict.tables[0], style_of(sys.stdout)), *(f.message for f in verdict.findings)]
    write("".join(f"{line}\n" for line in (*lines, "Nothing was run.")))
    return 0


def _run_cycles(checkout: Checkout, cycles: list[Cycle], total: int, options: argparse.Namespace) -> list[CycleRun]:
    if not (options.run or "").strip():
        raise CannotRun('There is no command to run. Give one with --run, such as --run "pytest", or pass --dry-run.')
    runs = []
    with temporary_work_tree(checkout, timeout_of(options)) as tree:
        for cycle in cycles if options.orchestrated else progress(cycles, len(cycles), "cycles"):
            runs.append(run_cycle(cycle, tree, options.run, options.coverage))
            if options.orchestrated:
                write(summary.line(runs[-1], total))
    return runs


def _coverage_as_warning(report: Report) -> Report:
    if isinstance(report, Finding) and report.rule == "tdd.coverage":
        return report._replace(severity=min(report.severity, Severity.WARNING))
    return report
