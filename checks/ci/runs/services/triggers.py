"""When a GitHub workflow starts: its events, and their filters on branches and paths."""

import re
from typing import NamedTuple

from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import MISSING, Setting
from checks.ci.runs.runners.patterns import glob
from checks.core.roles import is_code

BEFORE_MERGE = ("pull_request", "pull_request_target", "merge_group", "push")


class PathFilter(NamedTuple):
    """One event's `paths` or `paths-ignore`."""

    ignores: bool
    patterns: list[Setting]


def triggers_of(workflow: Setting) -> dict[str, Setting]:
    """Each event that a workflow names, with its filters."""
    return workflow["on"].keyed or {item.text: MISSING for item in workflow["on"].items}


def events_before_merge(side: ParsedFiles, path: str) -> tuple[str, ...]:
    """The events on which a workflow starts for some change to code, on a branch of any name."""
    code = side.once(is_code, lambda: tuple(filter(is_code, side.snapshot.paths)))
    events = _on_any_branch(side.values(path))
    return tuple(name for name, filters in events.items() if not code or _passing(side, path, _filter(filters), code))


def path_filters(workflow: Setting) -> list[PathFilter]:
    return [found for filters in _on_any_branch(workflow).values() if (found := _filter(filters)).patterns]


def starting_files(side: ParsedFiles, path: str, files: tuple[str, ...]) -> set[str]:
    """Those of `files` whose change starts the workflow at `path` before a merge."""
    events = _on_any_branch(side.values(path)).values()
    return {file for filters in events for file in _passing(side, path, _filter(filters), files)}


def _on_any_branch(workflow: Setting) -> dict[str, Setting]:
    triggers = triggers_of(workflow)
    return {name: triggers[name] for name in BEFORE_MERGE if name in triggers and _fires(name, triggers[name])}


def _fires(event: str, filters: Setting) -> bool:
    branches = [item.text for item in filters["branches"].items]
    if event == "push" and (branches or filters["tags"]) and not {"*", "**"} & set(branches):
        return False
    if {"*", "**"} & {item.text for item in filters["branches-ignore"].items}:
        return False
    types = {item.text for item in filters["types"].items}
    return not filters["types"] or not types.isdisjoint(("opened", "synchronize", "checks_requested"))


def _filter(filters: Setting) -> PathFilter:
    return PathFilter(not filters["paths"], (filters["paths"] or filters["paths-ignore"]).items)


def _passing(side: ParsedFiles, path: str, path_filter: PathFilter, files: tuple[str, ...]) -> tuple[str, ...]:
    """The patterns come from the change and may never finish, so they run isolated."""
    patterns = tuple(item.text for item in path_filter.patterns)
    return side.isolated(_apply, (path_filter.ignores, patterns, files), path, files) if patterns else files


def _apply(question: tuple[bool, tuple[str, ...], tuple[str, ...]]) -> tuple[str, ...]:
    """The last pattern that matches a file decides, and one that starts with `!` takes it out again."""
    ignores, patterns, files = question
    last_first = [(re.compile(glob(text.removeprefix("!"), "")), not text.startswith("!")) for text in patterns[::-1]]

    def listed(file: str) -> bool:
        return next((positive for pattern, positive in last_first if pattern.search(f"/{file}")), False)

    return tuple(file for file in files if listed(file) != ignores)
