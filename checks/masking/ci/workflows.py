"""What a GitHub workflow loses around its test jobs: the files that start it, their checkout, the summary job."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from checks.ci.changed import WORKFLOW
from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import Setting
from checks.ci.model import CiRun, FileLine
from checks.ci.runs.find_runs import runs_of
from checks.ci.runs.services.summaries import summary_jobs
from checks.ci.runs.services.triggers import BESIDE_PRODUCT, events_before_merge, passing, patterns_of
from checks.core.conventions import package_of
from checks.core.roles import Role
from checks.masking.ci.loss import CiLoss, Doubt, some
from checks.masking.ci.selection import FileSelection

_FIXED_REF = re.compile(r"[\w./-]++|.*\bbase[._](ref|sha)\b[ }]*+")
_LEAVES_HEAD = re.compile(r"git (checkout|switch|reset --hard) (origin/)?(main|master|HEAD[~^]\d?)(?= *($|[&;]))", re.M)


def lost_by_workflows(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    for path in paths:
        if WORKFLOW.fullmatch(path) and path in selection.base and path in selection.head:
            yield from _unwatched_jobs(path, selection.base, selection.head)
            yield from _filtered_paths(path, selection)
            yield from _other_code(path, selection.base, selection.head)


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
            message = f"The summary job {name} no longer fails when {jobs} fails. A skipped job counts as passed."
            fix = "Let it need that job, run with `if: always()`, and fail on its result."
            place, deleted = _first_edit(path, summary.line, job.line, base, head)
            yield CiLoss(message, fix, place, f"{name}: {jobs}", deleted=deleted)


def _other_code(path: str, base: ParsedFiles, head: ParsedFiles) -> Iterator[CiLoss]:
    """A test job that got the pull request's code now gets that of a fixed branch."""
    before = base.values(path)["jobs"]
    for name, job in head.values(path)["jobs"].keyed.items():
        loss = _leaves_head(path, job) if before[name] and not _leaves_head(path, before[name]) else None
        if loss and any(run.variant.job == name for run in _test_runs(path, head)):
            yield loss


def _leaves_head(path: str, job: Setting) -> CiLoss | None:
    """A checkout into a folder of its own, or of another repository, only adds code."""
    steps, fix = job["steps"].items, "Test the pull request's own code."
    checkouts = (step["with"] for step in steps if step["uses"].text.startswith("actions/checkout"))
    refs = [each["ref"] for each in checkouts if not (each["path"] or each["repository"])]
    if refs and _FIXED_REF.fullmatch(ref := refs[-1].text):
        return CiLoss(f"The tests now run on {ref}, and not on the change.", fix, FileLine(path, refs[-1].line), ref)
    for script in (step["run"] for step in steps):
        if found := _LEAVES_HEAD.search(script.text):
            message = f"The tests may now run on other code than the change: {found[0]}."
            return CiLoss(message, fix, FileLine(path, script.line), found[0], Doubt.NOT_KNOWN)
    return None


def _first_edit(path: str, old_line: int, new_line: int, base: ParsedFiles, head: ParsedFiles) -> tuple[FileLine, bool]:
    """Where two versions of a job first differ, and whether that is a line which the head has lost."""
    old, new = base.text(path).split("\n")[old_line - 1 :], head.text(path).split("\n")[new_line - 1 :]
    same = len(posixpath.commonprefix([old, new]))
    deleted = old[same + 1 : same + 2] == new[same : same + 1] or same == len(new)
    return FileLine(path, (old_line if deleted else new_line) + same), deleted


def _filtered_paths(path: str, selection: FileSelection) -> Iterator[CiLoss]:
    """Code whose change no longer starts the workflow. It is certain for a test file and for the file that it tests."""
    base, head = selection.base, selection.head
    before, after = (list(events_before_merge(side, path).values()) for side in (base, head))
    known, patterns = ([each for event in side for each in patterns_of(event, "paths")] for side in (before, after))
    if not patterns or before == after or not (runs := _test_runs(path, head)):
        return
    tests = selection.files(*runs) or selection.matching("")
    languages = set(map(package_of, tests))
    kept = (each for each in head.snapshot.paths if each in base and package_of(each) in languages)
    code = tuple(each for each in kept if each in tests or _is_product_of(runs, each, selection))
    was, now = ({it for event in side for it in passing(head, path, event, "paths", code)} for side in (before, after))
    if not (lost := sorted(was - now)):
        return
    tested = set(map(_subject, tests))
    doubt = None if any(_subject(each) in tested for each in lost) else Doubt.NOT_KNOWN
    blamed = next((pattern for pattern in patterns if pattern not in known), patterns[0])
    message = f"The tests no longer run for a pull request that changes only {some(lost, 'file')}."
    fix = "Let the workflow start for every file that its tests depend on."
    yield CiLoss(message, fix, FileLine(path, blamed.line), blamed.text, doubt, evidence=tuple(lost))


def _is_product_of(runs: list[CiRun], path: str, selection: FileSelection) -> bool:
    is_product = selection.role(path) is Role.PRODUCT and not BESIDE_PRODUCT.search(path)
    return is_product and any(path.startswith(run.folder) for run in runs)


def _subject(path: str) -> str:
    """What a file is about: `tests/test_cart.py`, `CartTest.java` and `src/cart.js` all give `cart`."""
    stem = posixpath.basename(path).partition(".")[0].lower()
    return re.sub(r"^test_|_?(tests?|spec)$", "", stem) or path
