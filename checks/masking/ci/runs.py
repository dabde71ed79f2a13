"""Puts each question to each pair of runs."""

from collections.abc import Callable, Iterator

from checks.ci.changed import WORKFLOW
from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import LINT, BypassKind, CiRun, StartedBy
from checks.ci.runs.find_runs import runs_of, runs_of_edited_jobs
from checks.ci.runs.runners.others import is_main_task
from checks.core.git.hunks import Hunks
from checks.masking.ci.bypassed import bypassed
from checks.masking.ci.dropped import dropped
from checks.masking.ci.filtered import filtered
from checks.masking.ci.floors import unmeasured
from checks.masking.ci.loosened import loosened, unknown_options
from checks.masking.ci.loss import CiLoss, Doubt
from checks.masking.ci.narrowed import narrowed
from checks.masking.ci.pairing import RunPair, RunPairing
from checks.masking.ci.selection import FileSelection
from checks.masking.ci.settings import changed_settings
from checks.masking.ci.shards import lost_shards
from checks.masking.ci.workflows import lost_by_workflows


def lost_by_runs(paths: list[str], selection: FileSelection, hunks: Callable[[str], Hunks]) -> Iterator[CiLoss]:
    """What the head's runs no longer check. `paths` are the changed files that affect runs."""
    yield from _lost_by_pairs(paths, selection, hunks)
    yield from lost_by_workflows(paths, selection)
    yield from changed_settings(paths, selection)


def _lost_by_pairs(paths: list[str], selection: FileSelection, hunks: Callable[[str], Hunks]) -> Iterator[CiLoss]:
    base, head = selection.base, selection.head
    if _only_uncalled_workflows(paths, base, head) and not any(
        _pairs(RunPairing(*runs_of_edited_jobs(paths, base, head)))
    ):
        return
    pairing = RunPairing(runs_of(base, paths), runs_of(head, paths))
    for pair in _pairs(pairing):
        head.keep_time()
        doubt = _doubt_about(pair.old)
        for loss in (*_losses(pair, selection, hunks), *lost_shards(pair, pairing)):
            if not (loss.doubt and doubt is Doubt.NOT_CALLED):
                yield loss.doubted(doubt)._replace(evidence=(*loss.evidence, f"In {pair.old.variant.label}"))


def _only_uncalled_workflows(paths: list[str], base: ParsedFiles, head: ParsedFiles) -> bool:
    """Then no job outside them can have changed, and most of CI need not be read."""
    return all(WORKFLOW.fullmatch(path) and "workflow_call" not in base.text(path) + head.text(path) for path in paths)


def _pairs(pairing: RunPairing) -> Iterator[RunPair]:
    """A job that runs only after a merge may go, but while it runs it is judged like any other."""
    yield from pairing.pairs()
    for pair in pairing.after_merge().pairs():
        if pair.new and all(bypass.kind is not BypassKind.NEVER for bypass in pair.new.bypasses):
            yield pair


def _doubt_about(run: CiRun) -> Doubt | None:
    """A task such as `test:watch` gates nothing, unless CI calls it. Then that job has a pair of its own."""
    variant = run.variant
    if variant.started_by is StartedBy.TASK and not is_main_task(variant.path, variant.job):
        return Doubt.NOT_CALLED
    return Doubt.NOT_TESTS if run.tool == LINT else None


def _losses(pair: RunPair, selection: FileSelection, hunks: Callable[[str], Hunks]) -> Iterator[CiLoss]:
    old, new = pair.old, pair.new
    if new is None:
        edited = next((place for place in old.trail[::-1] if place.line in hunks(place.path).removed), old.trail[0])
        yield from dropped(pair, edited, selection)
    elif new.bypass and (not new.gates or not old.bypass):
        yield from bypassed(pair, new.bypass, selection)
    still_runs = new is None or all(bypass.kind is not BypassKind.NEVER for bypass in new.bypasses)
    if old.tool == LINT or not still_runs:
        return
    yield from filtered(pair, selection)
    if new:
        yield from narrowed(pair, new, selection)
        yield from loosened(old, new)
        yield from unknown_options(old, new, selection)
        yield from unmeasured(pair, new, selection.head)
