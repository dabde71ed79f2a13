"""A run that takes fewer files, or a suite that is cut into more shards than CI runs."""

import re
from collections.abc import Iterator

from checks.ci.model import OTHER, PICKED_PROJECT, CiRun, FileLine, OptionEffect, has_placeholder
from checks.core.text import shortened
from checks.masking.ci.loss import RUN_THEM_AGAIN, CiLoss, Doubt, some
from checks.masking.ci.pairing import RunPair
from checks.masking.ci.selection import Files, FileSelection

_TEST_FOLDER = re.compile(r"tests?")


def narrowed(pair: RunPair, new: CiRun, selection: FileSelection) -> Iterator[CiLoss]:
    old = pair.old
    taken = selection.files(new, *(run for run in pair.job if run.gates)) | pair.moved(selection)
    lost = frozenset(selection.with_tests(selection.files(old) - taken, old.tool))
    elsewhere = selection.files(*pair.in_other_jobs())
    beside = selection.files(*pair.on_same_ground().in_other_jobs())
    # Where a path of the base was a variable that is now gone, the base may never have run what is lost.
    comparable = selection.unknowns(old) <= selection.unknowns(new)
    unfollowed = Doubt.UNFOLLOWED if pair.newly(lambda run: run.tool == OTHER) else None
    for option in new.added_since(old, OptionEffect.IGNORE):
        if files := lost & selection.named(option):
            lost -= files
            doubt = Doubt.NOT_KNOWN if not comparable else Doubt.OTHER_JOB if files <= beside else unfollowed
            yield _unrun(old, files, option.written, option.place).doubted(doubt)
        elif selection.is_out_of_sight(option):
            yield _unrun(old, frozenset([option.value]), option.written, option.place)
        elif comparable and old.runs_browsers and option.project and new.projects <= old.projects:
            # Where projects run the same files in several browsers, another one makes up for nothing, unless it is new.
            files = selection.of_project(old, option.project) & selection.named(option) & selection.files(new)
            if tests := selection.with_tests(files, old.tool):
                yield _unrun(old, frozenset(tests), f"{option.written} in {option.project}", option.place)
    if comparable and not lost <= elsewhere:
        yield _outside_limits(old, new, lost, selection).doubted(unfollowed)


def _outside_limits(old: CiRun, new: CiRun, lost: Files, selection: FileSelection) -> CiLoss:
    """The paths, name patterns or projects that a run is limited to no longer reach some files."""
    limits = [
        option for option in new.having(OptionEffect.ONLY) if option.group != PICKED_PROJECT
    ] + new.picked_projects
    # Naming the test folder for the first time leaves out other folders, such as examples/, perhaps on purpose.
    kept, left = ({path.partition("/")[0] for path in files} for files in (selection.files(new), lost))
    are_strays = bool(kept) and kept.isdisjoint(left) and not any(map(_TEST_FOLDER.fullmatch, left))
    doubt = Doubt.NOT_KNOWN if are_strays and not selection.limits(old) else None
    for option in new.added_since(old, OptionEffect.KEEP) + new.added_since(old, OptionEffect.ONLY):
        if option in limits:
            return _unrun(old, lost, option.written, option.place).doubted(doubt)
    place = limits[0].place if limits else new.trail[-1]
    for option in old.having(OptionEffect.ONLY) + old.picked_projects:
        if (selection.named(option) & lost or option in old.picked_projects) and option not in limits:
            return _unrun(old, lost, f"the loss of {option.written}", place).doubted(doubt)
    if new.folder.startswith(f"{old.folder}/".lstrip("/")) and new.folder != old.folder:
        return _unrun(old, lost, f"starting in {new.folder}", place)._replace(cause=new.command).doubted(doubt)
    return _unrun(old, lost, new.command, place).doubted(Doubt.NOT_KNOWN)


def _unrun(old: CiRun, files: Files, cause: str, place: FileLine) -> CiLoss:
    message = f"{old.title} no longer runs {some(files)}, because of {shortened(cause)}."
    return CiLoss(message, RUN_THEM_AGAIN, place, cause, evidence=tuple(sorted(files)))


def lost_shards(whole: RunPair) -> Iterator[CiLoss]:
    """As with `--shard=${{ matrix.part }}/6` on three parts."""
    old, blamed = whole.old, whole.new or whole.old

    def is_same_suite(run: CiRun) -> bool:
        return (run.name, run.folder, run.variant.system) == (old.name, old.folder, old.variant.system)

    pair, total = whole.among(is_same_suite), blamed.shard.total
    earlier = [old, *(run for _, runs in pair.stand_ins for run in runs if is_same_suite(run))]
    ran, runs = ({run.shard.part for run in side if run.shard.total == total} for side in (earlier, pair.others))
    is_worse = old.shard.total != total or len(runs) < len(ran)
    if blamed.gates and is_worse and 0 < len(runs) < total and not any(map(has_placeholder, runs)):
        doubt = Doubt.OTHER_JOB if any(not run.having(OptionEffect.SHARD) for run in pair.in_other_jobs()) else None
        option, *_ = blamed.having(OptionEffect.SHARD_COUNT) or blamed.having(OptionEffect.SHARD)
        cause, share = f"{len(runs)} of {total} shards", f"{len(runs)} of its {total} shards"
        message = f"{old.words[0]} now runs only {share}, so the tests in the rest run nowhere."
        yield CiLoss(message, "Run one job for each shard.", option.place, cause, doubt, deleted=not pair.new)
