"""The page object locators that a test uses by name: `cart.notice`, `cart.saveButton()`."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from checks.core.change import Change
from checks.core.grouping import grouped_by
from checks.specs.tracing.code import CodedTest, declared
from checks.suite.handles import Handle, handles_in
from checks.suite.project import Project
from checks.suite.scope import Module
from checks.suite.suites import Suites
from checks.syntax.node import Kind, Node

Members = Mapping[str, list[Handle]]


class UsedLocator(NamedTuple):
    node: Node  # where the test names the member
    handles: list[Handle]  # of every member with that name, since the test's own page object is not always known


def imported_test_code(head: Project, test: CodedTest) -> list[Module]:
    """The test code within two imports of a test. A page object is often behind a file of fixtures."""
    module = head.module(test.path)
    near = head.neighbours(module) if module else ()
    return list({other.path: other for each in near for other in head.neighbours(each)}.values())


def newly_used_locators(
    change: Change, suites: Suites, test: CodedTest, known: dict[str, Members]
) -> Iterator[UsedLocator]:
    """The page objects' members that an edited test did not name before.

    `known` gains the members of each page object that is met, by its path, since many tests share one.
    """
    holders = [module for module in imported_test_code(suites.head, test) if module.path != test.path]
    known |= {module.path: _members(module) for module in holders if module.path not in known}
    written = change.hunks(test.path).added
    uses = [node for node in declared(suites, test).node.walk() if node.kind == Kind.ATTR]
    before = suites.base.module(test.path) if test.path in change.base and not test.is_new else None
    old = {node.text for node in before.tree.root.walk() if node.kind == Kind.ATTR} if before else set()
    for node in uses:
        handles = [handle for module in holders for handle in known[module.path].get(node.text, ())]
        if handles and node.line in written and node.text not in old:
            yield UsedLocator(node, handles)


def _members(module: Module) -> Members:
    """The locators of a page object's fields, and of its methods that only return an element, by name."""
    handles = grouped_by(handles_in(module), lambda handle: id(handle.node))
    members: dict[str, list[Handle]] = {}
    for node in module.tree.root.walk() if handles else ():
        if node.kind == Kind.ASSIGN and node.value.kind not in (Kind.FUNCTION, Kind.CLASS, Kind.MAP):
            name = node.target.name
        elif node.kind == Kind.FUNCTION and [kid.kind for kid in node.body.kids] == [Kind.RETURN]:
            name = node.text
        else:
            continue
        members.setdefault(name, []).extend(handle for part in node.walk() for handle in handles.get(id(part), ()))
    return members
