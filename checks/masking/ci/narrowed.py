"""A run that is still there, and takes fewer files."""

from collections.abc import Iterator

from checks.ci.model import OTHER, PICKED_PROJECT, CiRun, FileLine, OptionEffect
from checks.ci.runs.runners.table import BY_TOOL
from checks.core.text import counted, shortened
from checks.masking.ci.loss import RUN_THEM_AGAIN, CiLoss, Doubt
from checks.masking.ci.pairing import RunPair
from checks.masking.ci.selection import Files, FileSelection


def narrowed(whole: RunPair, new: CiRun, selection: FileSelection) -> Iterator[CiLoss]:
    pair, old = whole.on_its_system(), whole.old
    taken = selection.files_of([new, *(run for run in pair.job if run.gates)]) | pair.moved(selection.files_of)
    lost = frozenset(selection.with_tests(selection.files(old) - taken, old.tool))
    elsewhere = selection.files_of(pair.in_other_jobs())
    # Where a path of the base was a variable that is now gone, the base may never have run what is lost.
    comparable = selection.unknowns(old) <= selection.unknowns(new)
    unfollowed = Doubt.UNFOLLOWED if pair.newly(lambda run: run.tool == OTHER) else None
    for option in new.added_since(old, OptionEffect.IGNORE):
        if files := lost & selection.named(option):
            lost -= files
            doubt = Doubt.NOT_KNOWN if not comparable else Doubt.OTHER_JOB if files <= elsewhere else unfollowed
            yield _unrun(old, files, option.written, option.place).doubted(doubt)
        elif selection.is_test_file_out_of_sight(option):
            yield _unrun(old, frozenset([option.value]), option.written, option.place)
    if comparable:
        yield from _left_out_of_one_browser(old, new, selection)
        if not lost <= elsewhere:
            yield _outside_limits(old, new, lost, selection).doubted(unfollowed)


def _outside_limits(old: CiRun, new: CiRun, lost: Files, selection: FileSelection) -> CiLoss:
    """The paths or name patterns that a run is limited to no longer reach some files."""
    limits = [option for option in new.having(OptionEffect.ONLY) if option.group != PICKED_PROJECT]
    # Naming the test folder for the first time leaves out other folders, such as examples/, perhaps on purpose.
    kept = set(map(_top_folder, selection.files(new)))
    first_limit = bool(kept) and not selection.limits(old)
    doubt = Doubt.NOT_KNOWN if first_limit and kept.isdisjoint(map(_top_folder, lost)) else None
    for option in new.added_since(old, OptionEffect.ONLY):
        if option in limits:
            return _unrun(old, lost, option.written, option.place).doubted(doubt)
    place = limits[0].place if limits else new.trail[-1]
    for option in old.having(OptionEffect.ONLY):
        if selection.named(option) & lost and option not in limits:
            return _unrun(old, lost, f"the loss of {option.written}", place).doubted(doubt)
    return _unrun(old, lost, new.command, place).doubted(Doubt.NOT_KNOWN)


def _left_out_of_one_browser(old: CiRun, new: CiRun, selection: FileSelection) -> Iterator[CiLoss]:
    """Where projects run the same files in several browsers, another project makes up for nothing, unless it is new."""
    if old.tool not in BY_TOOL or not BY_TOOL[old.tool].projects_are_browsers or not new.projects <= old.projects:
        return
    for option in new.having(OptionEffect.IGNORE):
        files = selection.of_project(old, option.project) & selection.named(option) & selection.files(new)
        if option.project and (tests := selection.with_tests(files, old.tool)):
            yield _unrun(old, frozenset(tests), f"{option.written} in {option.project}", option.place)


def _top_folder(path: str) -> str:
    return path.partition("/")[0]


def _unrun(old: CiRun, files: Files, cause: str, place: FileLine) -> CiLoss:
    what = min(files) if len(files) == 1 else counted(len(files), "test file")
    message = f"{old.title} no longer runs {what}, because of {shortened(cause)}."
    return CiLoss(message, RUN_THEM_AGAIN, place, cause, evidence=tuple(sorted(files)))
