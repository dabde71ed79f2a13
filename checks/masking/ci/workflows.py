"""What a GitHub workflow loses around its test jobs: the files that start it, and the summary job that reports it."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from checks.ci.changed import WORKFLOW
from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import CiRun, FileLine
from checks.ci.runs.find_runs import runs_of
from checks.ci.runs.services.summaries import summary_jobs
from checks.ci.runs.services.triggers import path_filters, starting_files
from checks.core.conventions import package_of
from checks.core.roles import Role
from checks.core.text import counted
from checks.masking.ci.loss import CiLoss, Doubt
from checks.masking.ci.selection import FileSelection


def lost_by_workflows(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    for path in paths:
        if WORKFLOW.fullmatch(path) and path in selection.base and path in selection.head:
            yield from _unwatched_jobs(path, selection.base, selection.head)
            yield from _filtered_paths(path, selection)


def _test_runs(path: str, side: ParsedFiles) -> list[CiRun]:
    runs = (run for variant, runs in runs_of(side, []).items() if variant.path == path for run in runs)
    return [run for run in runs if run.gates and run.is_test]


def _unwatched_jobs(path: str, base: ParsedFiles, head: ParsedFiles) -> Iterator[CiLoss]:
    """A summary job that is deleted is no loss: the check that was required then never comes."""
    before, after = summary_jobs(base.values(path)), summary_jobs(head.values(path))
    watched = {job for summary in after.values() for job in summary.watched}
    for name, summary in before.items():
        job = head.values(path)["jobs"][name]
        lost = summary.watched - watched if job else frozenset()
        testing = {run.variant.job.partition(" / ")[0] for run in _test_runs(path, head)} if lost else set()
        if jobs := ", ".join(sorted(lost & testing)):
            message = (
                f"The summary job {name} no longer fails when {jobs} fails. A job that is skipped counts as passed."
            )
            fix = "Let it need that job, run with `if: always()`, and fail on its result."
            place, deleted = _first_edit(path, summary.line, job.line, base, head)
            yield CiLoss(message, fix, place, f"{name}: {jobs}", deleted=deleted)


def _first_edit(path: str, old_line: int, new_line: int, base: ParsedFiles, head: ParsedFiles) -> tuple[FileLine, bool]:
    """Where two versions of a job first differ, and whether that is a line which the head has lost."""
    old, new = base.text(path).split("\n")[old_line - 1 :], head.text(path).split("\n")[new_line - 1 :]
    same = len(posixpath.commonprefix([old, new]))
    deleted = old[same + 1 : same + 2] == new[same : same + 1] or same == len(new)
    return FileLine(path, (old_line if deleted else new_line) + same), deleted


def _filtered_paths(path: str, selection: FileSelection) -> Iterator[CiLoss]:
    """Code whose change no longer starts the workflow. It is certain for a test file and for the file that it tests."""
    base, head = selection.base, selection.head
    before, after = path_filters(base.values(path)), path_filters(head.values(path))
    if not after or before == after:
        return
    runs = _test_runs(path, head)
    tests = selection.files_of(runs) or selection.matching("")
    languages = set(map(package_of, tests))
    code = tuple(
        each
        for each in head.snapshot.paths
        if each in base and package_of(each) in languages and (each in tests or _is_product_of(runs, each, selection))
    )
    lost = sorted(starting_files(base, path, code) - starting_files(head, path, code)) if runs else []
    if not lost:
        return
    tested = set(map(_subject, tests))
    doubt = None if any(_subject(each) in tested for each in lost) else Doubt.NOT_KNOWN
    known = {pattern.text for event in before for pattern in event.patterns}
    patterns = [pattern for event in after for pattern in event.patterns]
    blamed = next((pattern for pattern in patterns if pattern.text not in known), patterns[0])
    what = lost[0] if len(lost) == 1 else counted(len(lost), "file")
    message = f"The tests no longer run for a pull request that changes only {what}."
    fix = "Let the workflow start for every file that its tests depend on."
    yield CiLoss(message, fix, FileLine(path, blamed.line), blamed.text, doubt, evidence=tuple(lost))


def _is_product_of(runs: list[CiRun], path: str, selection: FileSelection) -> bool:
    return selection.role(path) is Role.PRODUCT and any(path.startswith(run.folder) for run in runs)


def _subject(path: str) -> str:
    """What a file is about: `tests/test_cart.py`, `CartTest.java` and `src/cart.js` all give `cart`."""
    stem = posixpath.basename(path).partition(".")[0].lower()
    return re.sub(r"^test_|_?(tests?|spec)$", "", stem) or path
