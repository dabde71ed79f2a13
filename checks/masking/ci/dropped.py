"""A run that is gone. That is upkeep as long as CI still runs its tests."""

from collections.abc import Iterator

from checks.ci.model import LINT, OTHER, UNKNOWN, CiRun, FileLine, StartedBy
from checks.ci.runs.runners.others import is_remote_test
from checks.core.text import counted
from checks.masking.ci.loss import CiLoss, Doubt
from checks.masking.ci.pairing import RunPair
from checks.masking.ci.selection import FileSelection

_SYSTEMS = {"mac": "macOS", "windows": "Windows"}


def dropped(pair: RunPair, edited: FileLine, selection: FileSelection) -> Iterator[CiLoss]:
    """`edited` is the line of the base that led to the run, and that the change removes."""
    old = pair.old
    if old.in_ci:
        yield from _linter(pair, edited) if old.tool == LINT else _from_ci(pair, edited, selection)
    elif old.variant.started_by is StartedBy.TASK and old.is_test:
        yield from _from_task(pair, selection)


def _from_ci(pair: RunPair, edited: FileLine, selection: FileSelection) -> Iterator[CiLoss]:
    old = pair.old
    tests = [run for run in pair.others if run.is_test and (old.presumed or not run.presumed)]
    files, still_run = selection.files(old), selection.files_of(tests)
    lost = selection.with_tests(files - still_run, old.tool)
    unfollowed = any(run.tool == OTHER for run in tests) or any(map(is_remote_test, pair.others)) or _new_commands(pair)
    doubt = Doubt.UNFOLLOWED if unfollowed else None
    loss = CiLoss("", "Run those tests in CI again.", edited, old.command, doubt, deleted=True)
    system = _SYSTEMS.get(old.variant.system)
    if lost and (not selection.unknowns(old) or files.isdisjoint(still_run)):
        what = lost[0] if len(lost) == 1 else counted(len(lost), "test file")
        message = f"CI no longer runs {what}: {old.title} is gone, and no other job takes its place."
        yield loss._replace(message=message, evidence=tuple(lost))
    elif not files and not tests and selection.has_tests:
        yield loss._replace(message=f"CI no longer runs any tests: {old.title} is gone.")
    elif old.tool == OTHER and not _is_replaced(pair):
        yield loss._replace(message=f"CI no longer runs {old.title}.", doubt=Doubt.NOT_KNOWN)
    elif files and system and not any(run.variant.system == old.variant.system for run in pair.others):
        fix = f"Keep a job on it, if the project still supports {system}."
        yield CiLoss(f"CI no longer runs any tests on {system}.", fix, edited, system, Doubt.OTHER_JOB, deleted=True)


def _linter(pair: RunPair, edited: FileLine) -> Iterator[CiLoss]:
    if not _is_replaced(pair):
        message = f"CI no longer runs {pair.old.title}, and nothing takes its place."
        yield CiLoss(message, "Run it in CI again.", edited, pair.old.command, deleted=True)


def _from_task(pair: RunPair, selection: FileSelection) -> Iterator[CiLoss]:
    """The task is still there to be called, and passes with no tests."""
    old = pair.old
    emptied = pair.job_survives and all(run.tool == LINT for run in pair.job)
    files = selection.files(old)
    if emptied and files and files.isdisjoint(pair.moved(selection.files_of)):
        message = f"{old.variant.job} no longer runs {old.title}, or any other tests."
        yield CiLoss(message, "Make it run the tests again.", old.trail[0], old.command, deleted=True)


def _is_replaced(pair: RunPair) -> bool:
    """Whether the same command still runs somewhere, or a new one may have taken its place."""
    return any(run.name == pair.old.name for run in pair.others) or bool(_new_commands(pair))


def _new_commands(pair: RunPair) -> list[CiRun]:
    """The commands that CI did not have, where they may do the old run's work: of its kind, or in its place."""
    known = {run.name for _, earlier in pair.stand_ins for run in earlier} | {pair.old.name}
    new = ((run, earlier) for run, earlier in pair.stand_ins if run.name not in known)
    return [
        run
        for run, earlier in new
        if (run.is_test == pair.old.is_test if run.tool != UNKNOWN else run in pair.job or not earlier)
    ]
