"""Where CI runs a test: the systems and variables of the runs that take its file and its tags."""

import posixpath
from collections.abc import Collection, Mapping
from typing import NamedTuple

from checks.ci.conftest_hooks import marks_left_out
from checks.ci.files.kinds import SETTINGS_FILES
from checks.ci.files.parsed import OutOfTime, ParsedFiles
from checks.ci.model import OTHER, CiRun, FileLine, OptionEffect, RunOption, has_placeholder
from checks.ci.runs.find_runs import runs_of
from checks.ci.runs.runners.table import BY_TOOL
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
        """The runs that would take a test in this file, given its tags and title. None where that is not known.

        Under `pytest -m "not slow"`, a test with no tags has one environment, and one tagged `slow` has none.
        """
        if side not in self._selections:
            files = ParsedFiles(self._change.base if side is Side.BASE else self._change.head)
            self._selections[side] = FileSelection(files, files, self._change.role)
        selection, names = self._selections[side], set(map(_bare, tags))
        try:
            runs = selection.head.once((_runs_taking, path), lambda: _runs_taking(path, selection))
        except OutOfTime:
            return None
        if runs and path.endswith(".py") and not names.isdisjoint(map(_bare, marks_left_out(path, selection.head))):
            return []
        taking = (run for run in runs or () if _takes(run, names))
        return None if runs is None else [Environment(it.variables, it.variant.system, it.trail[-1]) for it in taking]


def _runs_taking(path: str, selection: FileSelection) -> list[CiRun] | None:
    """CI's runs of a file. Where none is in sight, a runner's settings above the file stand for one."""
    side = selection.head
    names = dict.fromkeys(name for each in SETTINGS_FILES.values() for name in each)
    nearest = (side.nearest(posixpath.dirname(path), name) for name in names)
    for settings in ([], [found for found in nearest if found]):
        runs = [run for runs in runs_of(side, settings).values() for run in runs if run.gates]
        tools = {run.tool for run in runs if run.in_ci}
        kinds = (BY_TOOL[tool].tests for tool in tools if tool in BY_TOOL)
        is_followed = OTHER not in tools and any(path in selection.matching(kind) for kind in kinds)
        if (taking := [run for run in runs if path in selection.files(run)]) or is_followed:
            return taking
    return None


def _takes(run: CiRun, labels: set[str]) -> bool:
    """Of each group of picks by tag one must fit, and no filter may. A filter on names fits any part of a label."""

    def fits(option: RunOption) -> bool:
        by_name = option.group == "name" and "!=" not in option.written  # `Category!=Slow` is about a tag
        return _bare(option.value) in labels or (by_name and any(option.value.lower() in label for label in labels))

    picks = [each for each in run.having(OptionEffect.KEEP) if each.group.startswith("tag") or each.value[0] == "@"]
    fitting = {each.group for each in picks if has_placeholder(each.value) or fits(each)}
    return all(each.group in fitting for each in picks) and not any(map(fits, run.having(OptionEffect.DROP)))


def _bare(tag: str) -> str:
    """`@Slow`, `:slow` and `Category=Slow` all give `slow`."""
    return tag.rpartition("=")[2].strip("@: ").lower()
