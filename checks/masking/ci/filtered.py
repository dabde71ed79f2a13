"""Tests that a run leaves out by name, by tag, by project or by a feature that is no longer switched on."""

import re
from collections.abc import Iterable, Iterator

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import DECLARED_PROJECT, PICKED_PROJECT, CiRun, OptionEffect, RunOption, has_placeholder
from checks.core.text import shortened
from checks.masking.ci.loss import CiLoss
from checks.masking.ci.pairing import RunPair, RunPairing
from checks.masking.ci.selection import FileSelection

_FIX = "Run those tests again, and fix any that fail."


def filtered_out(pair: RunPair, pairing: RunPairing, selection: FileSelection) -> Iterator[CiLoss]:
    old, twin = pair.old, pair.twin
    files = selection.files(old)
    peers = [run for run in pairing.peers(old) if run.tool == old.tool and files & selection.files(run)]
    if twin and files:
        nearby = [run for run in peers if run is not twin and pair.is_near(run)]
        yield from _dropped_by_name(old, twin, nearby, pairing, selection)
        yield from _kept_fewer(old, twin, nearby, pairing, selection)
    elif peers and old.in_ci:
        yield from _left_to_nobody(old, peers, selection)
    if peers and (twin or old.in_ci):
        yield from _features_off(old, twin, peers, selection)


def _left_to_nobody(old: CiRun, peers: list[CiRun], selection: FileSelection) -> Iterator[CiLoss]:
    """A run such as `-m slow` is gone, and the rest still say `-m "not slow"`."""
    for option in old.having(OptionEffect.KEEP):
        left_out = all(option.value in run.values(OptionEffect.DROP) for run in peers)
        if left_out and (tests := selection.touched(selection.files(old), option.value)):
            message = f"CI no longer runs the tests picked by {option.written}, and every other job leaves them out."
            yield CiLoss(message, _FIX, option.place, option.written, deleted=True, evidence=tuple(tests))


def _picks(run: CiRun) -> list[RunOption]:
    """The options that limit a run to some names, tags or projects."""
    return [option for option in run.having(OptionEffect.KEEP) if not option.guessed]


def _dropped_by_name(
    old: CiRun, twin: CiRun, others: list[CiRun], pairing: RunPairing, selection: FileSelection
) -> Iterator[CiLoss]:
    for option in twin.having(OptionEffect.DROP):
        takers = [run for run in others if option.value not in run.values(OptionEffect.DROP)]
        if option.value in old.values(OptionEffect.DROP) or any(map(pairing.is_fresh, takers)):
            continue
        files = selection.files(old)
        if option.group == PICKED_PROJECT:
            tests = selection.with_tests((path for path in files if option.value.lower() in path.lower()), old.tool)
        else:
            tests = selection.touched(files, option.value)
        if tests or (option.group == PICKED_PROJECT and old.tool in ("playwright", "vitest")):
            elsewhere = any(run.in_another_job(old) for run in takers)
            # Tests that were not picked at the base are not lost now.
            certain = not elsewhere and old.values(OptionEffect.KEEP) <= twin.values(OptionEffect.KEEP)
            message = f"{old.words[0]} now leaves out the tests that match {option.value}: {shortened(option.written)}."
            yield CiLoss(message, _FIX, option.place, option.written, certain, evidence=tuple(tests))


def _kept_fewer(
    old: CiRun, twin: CiRun, others: list[CiRun], pairing: RunPairing, selection: FileSelection
) -> Iterator[CiLoss]:
    """In each group of picks, a run may gain its first, or lose some of several."""
    if any(has_placeholder(option.value) for run in (old, twin) for option in _picks(run)):
        return
    fresh = [run for run in others if pairing.is_fresh(run) and _picks(run) != _picks(twin)]
    elsewhere = any(run.in_another_job(old) and not _picks(run) for run in others)
    declared = {option.value for option in _picks(twin) if option.group == DECLARED_PROJECT} - twin.new_projects(old)
    for group in dict.fromkeys(option.group for option in _picks(twin)):
        before, after = ({o.value: o for o in _picks(run) if o.group == group} for run in (old, twin))
        losses: Iterable[CiLoss] = ()
        if not before and not fresh:
            losses = _first_picks(old, list(after.values()), declared)
        elif after.keys() < before.keys():
            gone = (before[name] for name in sorted(before.keys() - after.keys()))
            losses = _lost_picks(old, [pick for pick in gone if not _any_takes(fresh, pick)], declared, selection)
        yield from (loss._replace(certain=loss.certain and not elsewhere) for loss in losses)


def _any_takes(runs: list[CiRun], pick: RunOption) -> bool:
    return any(pick.value in run.values(OptionEffect.KEEP) or not _picks(run) for run in runs)


def _first_picks(old: CiRun, picks: list[RunOption], declared: set[str]) -> Iterator[CiLoss]:
    """`declared` are the projects that the run had to choose from, where its settings are known."""
    first = picks[0]
    of_projects = first.group == PICKED_PROJECT
    if first.group == DECLARED_PROJECT or (of_projects and declared and declared <= {pick.value for pick in picks}):
        return  # all of them still run
    has_others = not of_projects or old.tool == "playwright" or bool(declared)
    message = f"{old.words[0]} now runs only the tests picked by {shortened(first.written)}."
    yield CiLoss(message, _FIX, first.place, first.written, has_others)


def _lost_picks(old: CiRun, picks: list[RunOption], declared: set[str], selection: FileSelection) -> Iterator[CiLoss]:
    """A pick may go with the tests or the project that it named."""
    for pick in picks:
        name = pick.value
        is_project = pick.group.startswith((PICKED_PROJECT, DECLARED_PROJECT))
        tests = [] if is_project else selection.touched(selection.files(old), name)
        is_browser = pick.group == DECLARED_PROJECT and old.tool == "playwright" and "setup" not in name
        if tests or is_browser or (is_project and name in declared):
            message = f"{old.words[0]} no longer runs the tests picked by {name}."
            yield CiLoss(message, _FIX, pick.place, name, deleted=True, evidence=tuple(tests))


def _features_off(old: CiRun, twin: CiRun | None, peers: list[CiRun], selection: FileSelection) -> Iterator[CiLoss]:
    unknown = (
        o for run in peers for o in run.having(OptionEffect.FEATURE, OptionEffect.KEEP) if has_placeholder(o.value)
    )
    if old.tool not in ("cargo", "go") or any(unknown):
        return
    peers = [run for run in peers if not twin or old.variant.system in ("", run.variant.system)]
    # The base's command is read with the head's manifest, so that a default feature that is left off counts.
    lost = _features(old, selection.head).difference(*(_features(run, selection.head) for run in peers))
    for name in sorted(lost):
        if tests := selection.needing(selection.files(old), name):
            message = f"No job switches on {name} any more, and some tests are compiled only with it."
            place = (twin or old).trail[-1]
            yield CiLoss(
                message, f"Run the tests with {name} again.", place, name, deleted=not twin, evidence=tuple(tests)
            )


def _features(run: CiRun, side: ParsedFiles) -> set[str]:
    declared = side.values(side.nearest(run.folder, "Cargo.toml") if run.tool == "cargo" else None)["features"]
    pending = [*run.values(OptionEffect.FEATURE), *([] if run.having(OptionEffect.NO_DEFAULTS) else ["default"])]
    pending += ["nightly"] if run.tool == "cargo" and "nightly" in f"{run.variant.label} {run.command}".lower() else []
    found: set[str] = set()
    for name in pending:  # it grows, as one feature switches on others
        if name not in found:
            found.add(name)
            pending += declared.keyed if name == "*" else [item.text for item in declared[name].items]
    return {name for name in found if re.fullmatch(r"[\w-]+", name) and name != "default"}
