"""Test files that a change moves to another folder. Their unchanged tests need not be read."""

from zlib import crc32

from checks.core.change import Change
from checks.core.grouping import grouped_by
from checks.suite.model import Action, Place, Row, Test
from checks.suite.outline import DeclaredTest
from checks.suite.scope import Module
from checks.syntax.node import EMPTY, Kind, Node


def moved_files(change: Change, paths: list[str]) -> dict[str, str]:
    """Among some changed paths, the old one of each moved file by its new one.

    Files are paired where the ends of their paths leave no choice.
    """
    gone = [path for path in paths if change.files[path].head is None]
    added = [path for path in paths if change.files[path].base is None]
    moved: dict[str, str] = {}
    for depth in (1, 2, 3):
        olds, news = _by_ending(gone, depth), _by_ending(added, depth)
        moved |= {news[end][0]: old[0] for end, old in olds.items() if len(old) == len(news.get(end, ())) == 1}
        taken = {*moved, *moved.values()}
        gone, added = ([path for path in side if path not in taken] for side in (gone, added))
    return moved


def _by_ending(paths: list[str], depth: int) -> dict[str, list[str]]:
    return grouped_by(paths, lambda path: "/".join(path.split("/")[-depth:]))


def other_set_up(old: Module, new: Module) -> set[str]:
    """The names that a moved file may get from another conftest.py, or its like, than before."""
    was, now = _set_up_of(old), _set_up_of(new)
    modules = (module for text, module in (was | now).items() if (text in was) != (text in now))
    return {name for module in modules for name, it in module.scope.names.items() if it.node.kind == Kind.FUNCTION}


def _set_up_of(module: Module) -> dict[str, Module]:
    """The shared set-up files of a module, by their text."""
    paths = module.project.set_up_files(module.path)
    return {other.text: other for other in filter(None, map(module.project.module, paths))}


def unread(test: DeclaredTest, new_path: str) -> Test:
    """A moved test whose text has not changed, with the marks that show without reading it."""
    place, rows = Place(test.scope.path, test.node.line, test.node.end), (Row(None, tuple(test.marks)),)
    declared = Test(test.path, test.groups, test.declared.name, place, test.node, rows, (), (), test.tags)
    return only_moved(declared, f"{new_path}\n{test.title}\n{test.source}")


def only_moved(test: Test, identity: str) -> Test:
    """A test with its body as one opaque action. Both versions get the same `identity`, and so match at no cost."""
    body = Node(Kind.NAME, f"unchanged{crc32(identity.encode(errors='replace'))}")
    function = test.node.made(Kind.FUNCTION, "", Node(Kind.PARAMS), EMPTY._replace(kids=(body,)))
    return test._replace(node=function, checks=(), actions=(Action(body, test.place, test.place.line),), patches=())
