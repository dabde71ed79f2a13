import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import shortened
from checks.hygiene.edits import SuiteEdits
from checks.suite.added import added
from checks.suite.handles import By, handles_in
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node


class Named(NamedTuple):
    node: Node
    name: str


@rule("hygiene.duplicate-handle", Severity.OFF, Severity.WARNING)
def duplicate_handle(edits: SuiteEdits) -> Iterator[Finding]:
    """A test id now stands in more than one file of test code, or a page object is declared twice.

    When the element changes, one copy gets repaired and the other does not. Use the page object that already has it,
    or move the handle into a component that both share. Moving a handle from one file to another is clean.
    """
    for path, (node, name), others in _repeated(edits, _test_ids):
        what = f'The test id "{shortened(name, 60)}" is also in {others[0]}, so it must be repaired in each place.'
        fix = "Use the handle that is already there, or move it into a part that both share."
        yield Finding(what, fix, path, node.line, subject="test id", tokens=(name,), evidence=others)
    for path, (node, name), others in _repeated(edits, _page_classes):
        what = f"The page object {name} is also declared in {others[0]}, so the two will drift apart."
        fix = "Add to the one that exists."
        yield Finding(what, fix, path, node.line, subject="page object", tokens=(name,), evidence=others)


def _repeated(
    edits: SuiteEdits, find: Callable[[Module], Iterator[Named]]
) -> Iterator[tuple[str, Named, tuple[str, ...]]]:
    new = list(added(edits.change, edits.suites, find, lambda named: named.name))
    if not new:
        return
    head = edits.suites.head
    code = dict.fromkeys((*head.test_code, *edits.page_objects, *(path for path, _ in new)))
    holders: dict[str, list[str]] = {}
    for module in head.each(edits.change.head.mentioning({named.name.split("{}")[0] for _, named in new}, code)):
        for named in find(module):
            holders.setdefault(named.name, []).append(module.path)
    said = set()
    for path, named in reversed(new):
        others = tuple(other for other in holders.get(named.name, ()) if other != path)
        if others and named.name not in said:
            said.add(named.name)
            yield path, named, others


def _test_ids(module: Module) -> Iterator[Named]:
    """A file's test ids, each once, since a file may use its own handle as often as it likes."""
    handles = (handle for handle in handles_in(module) if handle.by is By.TEST_ID and handle.value.strip("{}"))
    return iter({handle.value: Named(handle.node, handle.value) for handle in reversed(list(handles))}.values())


def _page_classes(module: Module) -> Iterator[Named]:
    classes = (node for node in module.tree.root.walk() if node.kind == Kind.CLASS)
    pages = (node for node in classes if re.fullmatch(r"(?!Test)\w+(?:Page|PageObject|Screen)", node.text))
    return iter({node.text: Named(node, node.text) for node in pages}.values())
