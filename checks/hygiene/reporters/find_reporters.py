"""The reporters that the changed files name, before and after. One that moves between files is the same one."""

from collections.abc import Iterator
from typing import NamedTuple

from checks.core.change import Change
from checks.core.errors import Unreadable
from checks.core.finding import Unchecked
from checks.hygiene.reporters.changed import COMMANDS, GRADLE, may_name_reporters
from checks.hygiene.reporters.flags import in_commands, in_gradle
from checks.hygiene.reporters.model import Reporter
from checks.hygiene.reporters.settings import in_json, in_script
from checks.suite.project import Project
from checks.suite.suites import Suites


class Reporters(NamedTuple):
    before: tuple[Reporter, ...]
    after: tuple[Reporter, ...]
    unchecked: tuple[Unchecked, ...]

    @property
    def new(self) -> list[Reporter]:
        known = {reporter.short for reporter in self.before}
        named = (each for each in reversed(self.after) if each.short not in known and not each.implied)
        return list({each.short: each for each in named}.values())


def reporters(change: Change, suites: Suites) -> Reporters:
    before: list[Reporter] = []
    after: list[Reporter] = []
    unchecked = []
    for path in may_name_reporters(change):
        try:
            old, new = (list(reporters_in(project, path)) for project in suites.both)
        except Unreadable as error:
            unchecked.append(Unchecked(path, f"Its reporters were not compared. {error.reason}"))
            continue
        if path not in change.head or path not in change.base:  # a script that comes or goes switches no default
            old, new = ([each for each in side if each.output or not each.implied] for side in (old, new))
        before += old
        after += new
    return Reporters(tuple(before), tuple(after), tuple(unchecked))


def reporters_in(project: Project, path: str) -> Iterator[Reporter]:
    """The reporters that one file names. Raises Unreadable."""
    text = project.files.text(path)
    if text is None:
        return
    if path.endswith(GRADLE):
        yield from in_gradle(path, text)
    elif COMMANDS.search(path):
        yield from in_commands(path, text)
    if path.endswith(".json") and '"reporter' in text:
        try:
            yield from in_json(path, text)
        except (ValueError, RecursionError):
            raise Unreadable(path, "It is not plain JSON.") from None
    elif path.endswith(("js", "ts")) and "eporter" in text:
        module = project.module(path)
        if module is None:
            raise Unreadable(path, project.unreadable.get(path, "It could not be parsed."))
        yield from in_script(module)
