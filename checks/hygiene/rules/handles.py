"""The rules about how tests find the elements of a page."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from checks.core.finding import Finding, Severity
from checks.core.grouping import gathered
from checks.core.roles import Role
from checks.core.rule import rule
from checks.core.text import shortened
from checks.hygiene.edits import SuiteEdits
from checks.suite.added import added
from checks.suite.handles import By, Handle, handles_in
from checks.suite.reasons import has_reason
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node


class Selector(NamedTuple):
    node: Node
    handle: Handle
    unexplained: bool  # CSS or XPath with no comment


@rule("hygiene.raw-selector", Severity.OFF, Severity.WARNING)
def raw_selector(edits: SuiteEdits) -> Iterator[Finding]:
    """A test file holds a selector although the suite has page objects, or CSS or XPath comes with no comment.

    A selector in a test file has to be repaired in every test that copies it. CSS and XPath follow the markup, and
    break when it changes though the user sees no difference, so they are for where role, test id, label and text do
    not serve. Say why in a comment on the line or the one above. CSS that only names a test id counts as a test id.
    """
    lines = set()
    is_misplaced = cache(lambda path: edits.change.role(path) is Role.TEST and _has_page_objects(edits, path))
    found = added(edits.change, edits.suites, _selectors, lambda each: (each.handle.value, each.unexplained))
    for path, (node, handle, unexplained) in found:
        misplaced = is_misplaced(path)
        if (misplaced or unexplained) and (path, node.line) not in lines:
            lines.add((path, node.line))
            quoted = f'"{shortened(handle.value, 60)}"'
            if misplaced:
                what = f"The selector {quoted} is in a test file, so a change of the page must be repaired here too."
                fix = "Move it into the page object."
            else:
                kind = "XPath" if handle.by is By.XPATH else "CSS"
                what = f"The {kind} selector {quoted} follows the markup, and no comment says why nothing else serves."
                fix = "Find the element by role, test id, label or text, or give the reason in a comment."
            yield Finding(what, fix, path, node.line, tokens=(handle.value,), last_line=node.end)


def _has_page_objects(edits: SuiteEdits, path: str) -> bool:
    """Whether the suite has page objects in this test's language. A Testing Library test never uses any."""
    kinds = {_language(other) for other in edits.page_objects}
    return _language(path) in kinds and "@testing-library/" not in (edits.change.head.text(path) or "")


def _language(path: str) -> str:
    extension = path.rpartition(".")[2]
    return "js" if "js" in extension or "ts" in extension else extension


def _selectors(module: Module) -> Iterator[Selector]:
    for handle in handles_in(module):
        yield Selector(handle.node, handle, handle.by in (By.CSS, By.XPATH) and not _is_explained(module, handle.node))


def _is_explained(module: Module, node: Node) -> bool:
    # The comment on a getter or a field stands above the line that opens it.
    opens = module.lines[max(node.line - 2, 0)].rstrip().endswith(("{", "(", "=", ":"))
    return has_reason(module, node) or (opens and has_reason(module, node._replace(line=node.line - 1)))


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
    edits: SuiteEdits, find: Callable[[Module], Iterable[Named]]
) -> Iterator[tuple[str, Named, tuple[str, ...]]]:
    new = list(added(edits.change, edits.suites, find, lambda named: named.name))
    if not new:
        return
    head = edits.suites.head
    code = dict.fromkeys((*head.test_code, *edits.page_objects, *(path for path, _ in new)))
    shortlist = edits.change.head.mentioning({named.name.split("{}")[0] for _, named in new}, code)
    holders = gathered((named.name, module.path) for module in head.each(shortlist) for named in find(module))
    said = set()
    for path, named in reversed(new):
        others = tuple(other for other in holders.get(named.name, ()) if other != path)
        if others and named.name not in said:
            said.add(named.name)
            yield path, named, others


def _test_ids(module: Module) -> Iterable[Named]:
    """A file's test ids, each once, since a file may use its own handle as often as it likes."""
    handles = (handle for handle in handles_in(module) if handle.by is By.TEST_ID and handle.value.strip("{}"))
    return {handle.value: Named(handle.node, handle.value) for handle in reversed(list(handles))}.values()


def _page_classes(module: Module) -> Iterable[Named]:
    classes = (node for node in module.tree.root.walk() if node.kind == Kind.CLASS)
    pages = (node for node in classes if re.fullmatch(r"(?!Test)\w+(?:Page|PageObject|Screen)", node.text))
    return {node.text: Named(node, node.text) for node in pages}.values()
