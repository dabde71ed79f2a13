"""A coverage floor that falls, goes, or no longer applies to any run or to some code."""

import re
from collections.abc import Iterator, Sequence

from checks.ci.files.parsed import ParsedFiles
from checks.ci.floors import FLOOR_FILES, NUMBER, Floor, floor_check, floors_in
from checks.ci.model import CiRun, FileLine, OptionEffect
from checks.core.conventions import is_known
from checks.core.roles import Role
from checks.masking.ci.loss import CiLoss, Doubt, some
from checks.masking.ci.pairing import RunPair
from checks.masking.ci.selection import FileSelection

_OVERRIDE = re.compile(
    rf"--(?:cov-fail-under|coverage\.thresholds\.lines)[= ]({NUMBER})|--no-cov(erage)?(?![\w-])"
    r"|--(coverage|collectCoverage)(\.enabled)?[= ]false"
)
_OMITS = re.compile(r"(run|report)\.omit|coveragePathIgnorePatterns|(coverage|nyc|c8)\.exclude$")
_MOST_OMITTED = 50  # new patterns that are looked up


def lowered_floors(paths: Sequence[str], base: ParsedFiles, head: ParsedFiles) -> Iterator[CiLoss]:
    gone: list[Floor] = []
    born: list[Floor] = []
    kept: list[Floor] = []
    for path in paths:
        new = floors_in(head, path)
        for floor in floors_in(base, path):
            same = next((other for other in new if other.is_for(floor) and other.percent == floor.percent), None)
            (kept if same else gone).append(same or floor)
            new = [other for other in new if other is not same]
        born += new
    yield from _unchecked(paths, base, head, Doubt.NOT_KNOWN if born else None)
    kept += [floor for path in FLOOR_FILES if gone and path not in paths for floor in floors_in(head, path)]
    for floor in gone:
        yield from _fallen(floor, born, kept, head)


def _fallen(old: Floor, born: list[Floor], kept: list[Floor], head: ParsedFiles) -> Iterator[CiLoss]:
    """A new floor may make up for one that goes, since it may be another tool's, with other metrics."""
    others = born + [other for other in kept if other.metric == old.metric]
    if successors := list(filter(old.is_for, born)):
        new = min(successors, key=lambda new: (new.place.path != old.place.path, abs(new.place.line - old.place.line)))
        message = f"The floor for {old.metric} coverage falls from {old.percent:g}% to {new.percent:g}%: {new.written}."
        if new.percent < old.percent and old.percent not in [other.percent for other in successors]:
            yield CiLoss(message, "Keep the floor, and test the code that fell short of it.", new.place, new.written)
    elif old.percent and not any(other.percent >= old.percent and other.scope in ("", old.scope) for other in others):
        # A floor for some files may go with those files, and a package's settings with the package.
        doubt = Doubt.NOT_KNOWN if old.scope or (old.place.path not in head and "/" in old.place.path) else None
        message = f"The floor of {old.percent:g}% for {old.metric} coverage is gone: {old.written}."
        yield CiLoss(message, "Put the floor back.", old.place, old.written, doubt, deleted=True)


def _unchecked(paths: Sequence[str], base: ParsedFiles, head: ParsedFiles, doubt: Doubt | None) -> Iterator[CiLoss]:
    for written, place in filter(None, (floor_check(base, path) for path in paths if path in head)):
        if not any(floor_check(head, path) for path in (*paths, *FLOOR_FILES)):
            message = "Coverage is no longer held to its floor: check-coverage is off."
            yield CiLoss(message, "Switch it on again.", place, written, doubt, deleted=True)


def omitted(paths: Sequence[str], selection: FileSelection) -> Iterator[CiLoss]:
    """Product code that was measured, and that a coverage tool's settings now leave out."""
    base, head = selection.base, selection.head
    had, has = (_omissions(side, paths) for side in (base, head))
    for pattern in [each for each in has if each not in had][:_MOST_OMITTED]:
        piece = max(re.findall(r"[\w/.-]+", pattern.replace("\\", "")), key=len, default="").strip("./")
        named = (path for path in head.snapshot.paths if piece in path and path in base and is_known(path))
        if piece and (files := [path for path in named if selection.role(path) is Role.PRODUCT]):
            message = f"Coverage no longer counts {some(files, 'file')}, because of {pattern}."
            yield CiLoss(message, "Measure that code again, and test it.", has[pattern], pattern, Doubt.NOT_KNOWN)


def _omissions(side: ParsedFiles, paths: Sequence[str]) -> dict[str, FileLine]:
    files = (path for path in paths if path.rpartition("/")[2] in FLOOR_FILES)
    lists = ((path, it) for path in files for keys, it in side.values(path).walk() if _OMITS.search(".".join(keys)))
    return {word: FileLine(path, it.line) for path, it in lists for word in it.text.split()}


def unmeasured(pair: RunPair, new: CiRun, head: ParsedFiles) -> Iterator[CiLoss]:
    """A floor in a settings file does nothing once no run measures coverage, or once a flag overrides it."""
    old = pair.old
    flags = old.having(OptionEffect.MEASURE)
    paths = filter(None, (head.first(new.folder, name) for name in FLOOR_FILES if flags))
    floor = next((floor for path in paths for floor in floors_in(head, path)), None)
    if floor is None or not _holds_to(old, floor):
        return
    still_held = any(_holds_to(run, floor) for run in (new, *(run for run in pair.others if run.in_ci)))
    if still_held or pair.newly(lambda run: _holds_to(run, floor)):
        return
    override = _OVERRIDE.search(new.command)
    cause = override[0] if override else f"the loss of {flags[0].written}"
    message = f"The coverage floor in {floor.place.path} no longer applies, because of {cause}."
    place = new.trail[-1] if override else flags[0].place
    yield CiLoss(message, "Hold the run to the floor again.", place, cause, deleted=not override)


def _holds_to(run: CiRun, floor: Floor) -> bool:
    if override := _OVERRIDE.search(run.command):
        return float(override[1] or 0) >= floor.percent
    return bool(run.having(OptionEffect.MEASURE)) or "cov" in run.command
