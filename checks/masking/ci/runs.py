"""Puts each question to each pair of runs."""

from collections.abc import Callable, Iterator

from checks.ci.model import LINT, BypassKind, CiRun, RunsByVariant, StartedBy
from checks.ci.runs.find_runs import runs_of
from checks.ci.runs.runners.others import is_main_task
from checks.core.git.hunks import Hunks
from checks.masking.ci.filtered import filtered
from checks.masking.ci.floors import unmeasured
from checks.masking.ci.loss import CiLoss, Doubt
from checks.masking.ci.narrowed import lost_shards, narrowed
from checks.masking.ci.options import changed_settings, loosened, new_variables, unknown_options
from checks.masking.ci.pairing import RunPair, RunPairing
from checks.masking.ci.selection import FileSelection
from checks.masking.ci.stopped import bypassed, dropped
from checks.masking.ci.workflows import lost_by_workflows


def lost_by_runs(paths: list[str], selection: FileSelection, hunks: Callable[[str], Hunks]) -> Iterator[CiLoss]:
    """What the head's runs no longer check. `paths` are the changed files that affect runs."""
    for pair in _pairs(runs_of(selection.base, paths), runs_of(selection.head, paths)):
        selection.head.keep_time()
        doubt = _doubt_about(pair.old)
        for loss in _losses(pair, selection, hunks):
            if not (loss.doubt and doubt is Doubt.NOT_CALLED):
                yield loss.doubted(doubt)._replace(evidence=(*loss.evidence, f"In {pair.old.variant.label}"))
    yield from lost_by_workflows(paths, selection)
    yield from changed_settings(paths, selection)


def _pairs(base: RunsByVariant, head: RunsByVariant) -> Iterator[RunPair]:
    """A job that runs only after a merge may go, but while it runs it is judged like any other."""
    before_merge, after_merge = RunPairing(base, head), RunPairing(_on_time(base), _on_time(head))
    for variant, runs in base.items():
        yield from before_merge.pairs(variant)
        if runs != after_merge.base[variant]:
            yield from (pair for pair in after_merge.pairs(variant) if pair.new and not pair.new.is_off)


def _on_time(variants: RunsByVariant) -> RunsByVariant:
    def on_time(run: CiRun) -> CiRun:
        return run._replace(bypasses=tuple(each for each in run.bypasses if each.kind is not BypassKind.LATE))

    return {variant: list(map(on_time, runs)) for variant, runs in variants.items()}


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
    elif new.bypass and not new.gates:
        yield from bypassed(pair, new.bypass, selection)
    elif conditions := [each for each in new.bypasses if each.terms - old.terms]:
        yield from bypassed(pair, conditions[0], selection)
    if old.tool == LINT or (new and new.is_off):
        return
    yield from filtered(pair, selection)
    yield from lost_shards(pair) if (new or old).shard.total else ()
    if new:
        yield from narrowed(pair.on_its_system(), new, selection)
        yield from loosened(old, new)
        yield from unknown_options(old, new, selection)
        yield from new_variables(pair, new, selection)
        yield from unmeasured(pair, new, selection.head)
