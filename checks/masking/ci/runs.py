"""What the head's runs no longer check, of all that the base's runs did."""

import re
from collections.abc import Callable, Iterator
from itertools import chain

from checks.ci.changed import WORKFLOW
from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import LINT, MAIN_TASK, BypassKind, CiRun, StartedBy
from checks.ci.runs.find_runs import runs_of, runs_of_edited_jobs
from checks.core.git.hunks import Hunks
from checks.masking.ci.dropped import dropped_from_ci, dropped_from_task
from checks.masking.ci.filtered import filtered_out
from checks.masking.ci.loosened import loosened
from checks.masking.ci.loss import CiLoss
from checks.masking.ci.narrowed import narrowed
from checks.masking.ci.pairing import RunPair, RunPairing
from checks.masking.ci.selection import FileSelection
from checks.masking.ci.ungated import ungated
from checks.masking.ci.unmeasured import unmeasured

_SIDE_TASK = re.compile(r"(?i)watch|debug|update|dev\b|fast|quick|local|only|\bui\b|clean|snap|bench|fix|head(ed|ful)")


def lost_by_runs(
    paths: list[str], base: ParsedFiles, head: ParsedFiles, selection: FileSelection, hunks: Callable[[str], Hunks]
) -> Iterator[CiLoss]:
    """`paths` are the changed files that bear on runs."""
    if (
        _only_uncalled_workflows(paths, base, head)
        and RunPairing(*runs_of_edited_jobs(paths, base, head)).is_unaltered()
    ):
        return
    pairing = RunPairing(runs_of(base, paths), runs_of(head, paths))
    later = pairing.after_merge()
    # A job that gates no merge may go, but while it runs it must not pass for nothing.
    running = (
        pair
        for pair in later.pairs()
        if pair.twin and all(bypass.kind is not BypassKind.NEVER for bypass in pair.twin.bypasses)
    )
    for among, pair in chain(((pairing, pair) for pair in pairing.pairs()), ((later, pair) for pair in running)):
        head.keep_time()
        weighty = _is_weighty(pair.old)
        for loss in _losses(pair, among, selection, hunks):
            yield loss._replace(
                certain=loss.certain and weighty, evidence=(*loss.evidence, f"In {pair.old.variant.label}")
            )
    yield from unmeasured(pairing, head)


def _only_uncalled_workflows(paths: list[str], base: ParsedFiles, head: ParsedFiles) -> bool:
    """Then no job outside them can have changed, and most of CI need not be read."""
    return all(WORKFLOW.fullmatch(path) and "workflow_call" not in base.text(path) + head.text(path) for path in paths)


def _is_weighty(run: CiRun) -> bool:
    """A script for someone's own convenience gates nothing, and a linter is no test."""
    variant = run.variant
    main = MAIN_TASK.search(variant.job) or re.search(r"tox\.\w+$", variant.path)
    return run.tool != LINT and (
        variant.started_by is not StartedBy.TASK or bool(main and not _SIDE_TASK.search(variant.job))
    )


def _losses(
    pair: RunPair, pairing: RunPairing, selection: FileSelection, hunks: Callable[[str], Hunks]
) -> Iterator[CiLoss]:
    old, twin = pair.old, pair.twin
    if twin and twin.bypass and (not twin.gates or not old.bypass):
        yield from ungated(pair, twin.bypass, pairing, selection)
    if twin and twin.gates:
        yield from loosened(old, twin)
    if old.tool == LINT or (twin and not twin.gates):
        return
    yield from filtered_out(pair, pairing, selection)
    if twin:
        yield from narrowed(pair, twin, pairing, selection)
    elif old.in_ci:
        yield from dropped_from_ci(pair, pairing, selection, hunks)
    elif old.variant.started_by is StartedBy.TASK:
        yield from dropped_from_task(pair, pairing, selection)
