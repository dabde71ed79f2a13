from collections.abc import Iterator
from typing import NamedTuple

from checks.core.finding import Finding, Severity
from checks.core.roles import Role
from checks.core.rule import rule
from checks.core.text import shortened
from checks.hygiene.edits import SuiteEdits
from checks.suite.added import added
from checks.suite.handles import By, Handle, handles_in
from checks.suite.reasons import has_reason
from checks.suite.scope import Module
from checks.syntax.node import Node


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
    has_objects: dict[str, bool] = {}
    found = added(
        edits.change, edits.suites, _selectors, lambda selector: (selector.handle.value, selector.unexplained)
    )
    for path, (node, handle, unexplained) in found:
        if path not in has_objects:
            has_objects[path] = edits.change.role(path) is Role.TEST and _has_page_objects(edits, path)
        misplaced = has_objects[path]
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
