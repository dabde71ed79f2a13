"""What a change adds to test code. Code that it only moves, within a file or between files, is not added."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Protocol, TypeVar

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.roles import Role
from checks.suite.project import Project
from checks.suite.scope import Module
from checks.suite.suites import Suites
from checks.syntax.node import Node


class Spot(Protocol):
    """What `find` gives to `added`: any value with its code in `node`, such as `Wait(node, polling)`."""

    @property
    def node(self) -> Node: ...


S = TypeVar("S", bound=Spot)


def added(
    change: Change, suites: Suites, find: Callable[[Module], Iterable[S]], same: Callable[[S], Hashable]
) -> Iterator[tuple[str, S]]:
    """Each spot that the head's test code has more of than the base's, with its path. `same` gives a spot's key."""
    base, head = suites.both
    now = [(module.path, spot) for module in _modules(change, head) for spot in find(module)]
    if not now:
        return
    had = Counter(same(spot) for module in _modules(change, base) for spot in find(module))
    # Those on unchanged lines are matched first, so what is left over is on a line that the author wrote.
    for path, spot in sorted(now, key=lambda each: each[1].node.line in change.hunks(each[0]).added):
        had[same(spot)] -= 1
        if had[same(spot)] < 0:
            yield path, spot


def _modules(change: Change, project: Project) -> Iterator[Module]:
    paths = (path for path in change.changed(Role.TEST, Role.SUPPORT, Role.PRODUCT) if is_known(path))
    return project.each(path for path in paths if path in project.files and project.is_test_code(path))
