"""A run that is still there, and takes fewer files."""

from collections.abc import Iterator

from checks.ci.model import OTHER, PICKED_PROJECT, CiRun, FileLine, OptionEffect
from checks.core.text import counted, shortened
from checks.masking.ci.loss import CiLoss
from checks.masking.ci.pairing import RunPair, RunPairing
from checks.masking.ci.selection import Files, FileSelection


def narrowed(pair: RunPair, twin: CiRun, pairing: RunPairing, selection: FileSelection) -> Iterator[CiLoss]:
    old = pair.old
    # Where a path of the base was unknown and is now gone, the base may never have run what is lost.
    comparable = selection.unknowns(old) <= selection.unknowns(twin)
    if comparable:
        yield from _left_out_of_one_browser(old, twin, selection)
    peers = [run for run in pairing.peers(old) if pair.is_near(run)]
    takers = [run for run in pair.heirs if run.gates] + [run for run in peers if pairing.is_fresh(run)]
    lost = frozenset(selection.with_tests(selection.files(old) - selection.files_of(takers), old.tool))
    if not lost:
        return
    elsewhere = selection.files_of(run for run in peers if run.in_another_job(old))
    hidden = any(run.tool == OTHER and pairing.is_fresh(run) for run in peers)  # it may run them unseen
    for option in twin.added_since(old):
        if option.effect is OptionEffect.IGNORE and (files := lost & selection.named(option)):
            lost -= files
            certain = comparable and not hidden and not files <= elsewhere
            yield _unrun(old, files, option.written, option.place, certain)
    if comparable and not lost <= elsewhere:
        loss = _outside_limits(old, twin, lost, selection)
        yield loss._replace(certain=loss.certain and not hidden)


def _outside_limits(old: CiRun, twin: CiRun, lost: Files, selection: FileSelection) -> CiLoss:
    limits = [option for option in twin.having(OptionEffect.ONLY) if option.group != PICKED_PROJECT]
    # Naming the test folder for the first time leaves out strays, such as examples, that were never meant to run.
    kept = {path.partition("/")[0] for path in selection.files(twin)}
    strays = bool(kept) and not selection.limits(old) and not any(path.partition("/")[0] in kept for path in lost)
    for option in twin.added_since(old):
        if option in limits:
            return _unrun(old, lost, option.written, option.place, not strays)
    place = limits[0].place if limits else twin.trail[-1]
    for option in old.having(OptionEffect.ONLY):
        if selection.named(option) & lost and option not in limits:
            return _unrun(old, lost, f"the loss of {option.written}", place, not strays)
    return _unrun(old, lost, twin.command, place, False)


def _left_out_of_one_browser(old: CiRun, twin: CiRun, selection: FileSelection) -> Iterator[CiLoss]:
    """Playwright's projects run the same files, so another project makes up for nothing, unless it is new."""
    if old.tool != "playwright" or not twin.projects <= old.projects:
        return
    for option in twin.having(OptionEffect.IGNORE):
        files = selection.of_project(old, option.project) & selection.named(option) & selection.files(twin)
        if option.project and (tests := selection.with_tests(files, old.tool)):
            yield _unrun(old, frozenset(tests), f"{option.written} in {option.project}", option.place, True)


def _unrun(old: CiRun, files: Files, cause: str, place: FileLine, certain: bool) -> CiLoss:
    what = min(files) if len(files) == 1 else counted(len(files), "test file")
    message = f"{old.title} no longer runs {what}, because of {shortened(cause)}."
    return CiLoss(
        message, "Run those tests again, and fix any that fail.", place, cause, certain, evidence=tuple(sorted(files))
    )
