"""A run that is still there, and takes fewer files."""

from collections.abc import Iterator

from checks.ci.compare.pairing import Pair, Pairing
from checks.ci.model import OTHER, Loss, Meaning, Place, Run
from checks.ci.selection import Files, Selection
from checks.text import counted, shortened


def narrowed(pair: Pair, twin: Run, pairing: Pairing, selection: Selection) -> Iterator[Loss]:
    old = pair.old
    if not selection.unknowns(old) <= selection.unknowns(twin):
        return
    peers = [run for run in pairing.peers(old) if pair.is_near(run)]
    takers = [run for run in pair.heirs if run.gates] + [run for run in peers if pairing.is_fresh(run)]
    yield from _left_out_of_one_browser(old, twin, selection)
    lost = frozenset(selection.with_tests(selection.files(old) - selection.files_of(takers), old.tool))
    if not lost:
        return
    elsewhere = selection.files_of([run for run in peers if run.in_another_job(old)])
    hidden = any(run.tool == OTHER and pairing.is_fresh(run) for run in peers)
    added = twin.added_since(old)
    for option in twin.having(Meaning.IGNORE):
        if option in added and (files := lost & selection.named(option)):
            lost -= files
            yield _unrun(old, files, option.written, option.place, not hidden and not files <= elsewhere)
    if lost and not lost <= elsewhere:
        limits = [option for option in twin.having(Meaning.ONLY) if option.group != "project"]
        blamed = next((option for option in limits if option in added), None)
        # Naming the test folder for the first time leaves out strays, such as examples, that were never meant to run.
        kept = {path.partition("/")[0] for path in selection.files(twin)}
        strays = not selection.limits(old) and not any(path.partition("/")[0] in kept for path in lost) and bool(kept)
        gone = next((o for o in old.having(Meaning.ONLY) if selection.named(o) & lost and o not in limits), None)
        cause = blamed.written if blamed else f"the loss of {gone.written}" if gone else twin.command
        place = blamed.place if blamed else limits[0].place if limits else twin.trail[-1]
        yield _unrun(old, lost, cause, place, not hidden and not strays and bool(blamed or gone))


def _left_out_of_one_browser(old: Run, twin: Run, selection: Selection) -> Iterator[Loss]:
    """Playwright's projects run the same files, so another project makes up for nothing, unless it is new."""
    before, after = ({option.project for option in run.options} for run in (old, twin))
    for option in twin.having(Meaning.IGNORE) if old.tool == "playwright" and after <= before else ():
        files = selection.of_project(old, option.project) & selection.named(option) & selection.files(twin)
        if option.project and (tests := selection.with_tests(files, old.tool)):
            yield _unrun(old, frozenset(tests), f"{option.written} in {option.project}", option.place, True)


def _unrun(old: Run, files: Files, cause: str, place: Place, certain: bool) -> Loss:
    what = min(files) if len(files) == 1 else counted(len(files), "test file")
    message = f"{old.title} no longer runs {what}, because of {shortened(cause)}."
    return Loss(
        message, "Run those tests again, and fix any that fail.", place, cause, certain, evidence=tuple(sorted(files))
    )
