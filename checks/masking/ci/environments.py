"""Where CI runs a test: the systems and variables of the runs that take its file and its tags."""

import posixpath
from collections.abc import Collection, Mapping
from typing import NamedTuple

from checks.ci.conftest_hooks import marks_left_out
from checks.ci.files.kinds import SETTINGS_FILES
from checks.ci.files.parsed import OutOfTime, ParsedFiles
from checks.ci.model import CiRun, FileLine, OptionEffect, has_placeholder
from checks.ci.runs.find_runs import runs_of
from checks.core.change import Change
from checks.core.finding import Side
from checks.masking.ci.selection import FileSelection


class Environment(NamedTuple):
    """One run whose failure fails a pull request."""

    variables: Mapping[str, str]  # those that CI sets; a value with a placeholder is known only at run time
    system: str  # "linux", "windows", "mac", or "" where it is not known
    place: FileLine  # the runner's command


class CiEnvironments:
    """Reads each side's CI when it is first asked about, whether or not the change touches it."""

    def __init__(self, change: Change) -> None:
        self._change = change
        self._selections: dict[Side, FileSelection] = {}

    def of(self, side: Side, path: str, tags: Collection[str] = ()) -> list[Environment] | None:
        """The runs that would take a test with these tags in this file. None where no run is seen to take the file.

        Under `pytest -m "not slow"`, a test with no tags has one environment, and one tagged `slow` has none.
        """
        if side not in self._selections:
            files = ParsedFiles(self._change.base if side is Side.BASE else self._change.head)
            self._selections[side] = FileSelection(files, files, self._change.role)
        selection, names = self._selections[side], set(map(_bare, tags))
        try:
            runs = _runs_taking(path, selection)
        except OutOfTime:
            return None
        if not runs or (path.endswith(".py") and names.intersection(map(_bare, marks_left_out(path, selection.head)))):
            return [] if runs else None
        return [Environment(run.variables, run.variant.system, run.trail[-1]) for run in runs if _takes(run, names)]


def _runs_taking(path: str, selection: FileSelection) -> list[CiRun]:
    """CI's runs of a file. Where none is in sight, a runner's settings above the file stand for one."""
    side = selection.head
    names = dict.fromkeys(name for each in SETTINGS_FILES.values() for name in each)
    nearest = (side.nearest(posixpath.dirname(path), name) for name in names)
    for settings in ([], [found for found in nearest if found]):
        runs = (run for runs in runs_of(side, settings).values() for run in runs if run.gates)
        if taking := [run for run in runs if path in selection.files(run)]:
            return taking
    return []


def _takes(run: CiRun, tags: set[str]) -> bool:
    """Of each group of picks by tag one must fit, and no filter may name a tag."""
    picks = [each for each in run.having(OptionEffect.KEEP) if each.group.startswith("tag") or each.value[0] == "@"]
    fitting = {each.group for each in picks if has_placeholder(each.value) or _bare(each.value) in tags}
    return all(each.group in fitting for each in picks) and tags.isdisjoint(map(_bare, run.values(OptionEffect.DROP)))


def _bare(tag: str) -> str:
    """`@Slow`, `:slow` and `Category=Slow` all give `slow`."""
    return tag.rpartition("=")[2].strip("@: ").lower()
