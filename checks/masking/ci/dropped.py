"""A run that is gone."""

from collections.abc import Callable, Iterator

from checks.ci.model import LINT, MAIN_TASK, OTHER, UNKNOWN, CiRun
from checks.core.git.hunks import Hunks
from checks.core.text import counted
from checks.masking.ci.loss import CiLoss
from checks.masking.ci.pairing import RunPair, RunPairing
from checks.masking.ci.selection import FileSelection


def dropped_from_ci(
    pair: RunPair, pairing: RunPairing, selection: FileSelection, hunks: Callable[[str], Hunks]
) -> Iterator[CiLoss]:
    """That is upkeep, as long as CI still runs its tests."""
    old = pair.old
    peers = pairing.peers(old)
    tests = [run for run in peers if run.tool != UNKNOWN]
    known = {run.words for runs in pairing.base.values() for run in runs if run.in_ci}
    doubt = any(_may_stand_in(run, old, run.words not in known) for run in peers)
    files = selection.files(old)
    lost = selection.with_tests(files - selection.files_of(tests), old.tool)
    place = next((at for at in old.trail[::-1] if at.line in hunks(at.path).removed), old.trail[0])
    fix = "Run those tests in CI again."
    if lost and (not selection.unknowns(old) or files.isdisjoint(selection.files_of(tests))):
        what = lost[0] if len(lost) == 1 else counted(len(lost), "test file")
        message = f"CI no longer runs {what}: {old.title} is gone, and no other job takes its place."
        yield CiLoss(message, fix, place, old.command, not doubt, deleted=True, evidence=tuple(lost))
    elif old.tool == OTHER and not tests and selection.has_tests:
        yield CiLoss(
            f"CI no longer runs any tests: {old.title} is gone.", fix, place, old.command, not doubt, deleted=True
        )
    elif files and old.variant.system != "linux" and not any(run.variant.system == old.variant.system for run in peers):
        system = {"mac": "macOS"}.get(old.variant.system, old.variant.system.title())
        message = f"CI no longer runs any tests on {system}."
        yield CiLoss(
            message, f"Keep a job on it, if the project still supports {system}.", place, system, False, deleted=True
        )


def dropped_from_task(pair: RunPair, pairing: RunPairing, selection: FileSelection) -> Iterator[CiLoss]:
    """The task is still there to be called, and passes with no tests."""
    old = pair.old
    emptied = pair.survives and all(run.tool == LINT for run in pair.heirs)
    moved = any(pairing.is_fresh(run) and run.tool != UNKNOWN for run in pairing.gating)
    if emptied and not moved and selection.files(old):
        message = f"{old.variant.job} no longer runs {old.title}, or any other tests."
        yield CiLoss(message, "Make it run the tests again.", old.trail[0], old.command, deleted=True)


def _may_stand_in(run: CiRun, old: CiRun, is_new: bool) -> bool:
    """Whether a command may run the lost tests in a way that cannot be seen."""
    if run.tool == UNKNOWN:
        return is_new or (run.words[0] == "uses" and MAIN_TASK.search(run.command) is not None)
    return run.tool == OTHER or (is_new and run.tool != old.tool)
