"""Filters that keep more of the browser's console errors from the checks of existing tests."""

import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.text import shortened
from checks.masking.matching.matcher import Matching
from checks.suite.model import Place
from checks.suite.scope import Module, Scope
from checks.suite.suites import Suites
from checks.syntax.node import Kind, Node
from checks.syntax.show import show, words

_EVENTS = ("console", "pageerror")
_HEARS_CONSOLE = r"""\.on(?:ce)?\(\s*["'](?:console|pageerror)|console_?(?:[eE]rrors|[mM]essages)"""
_COLLECTED = {"console", "errors", "messages", "logs"}
_SEARCHES = {"includes", "startswith", "endswith", "indexof", "contains", "test", "match", "search", "any", "some"}
_LEVELS = {"error", "warning", "warn", "severe"}


def console_filters(matching: Matching, suites: Suites) -> Iterator[Finding]:
    """Listeners and lists of known noise are often shared, so whole files are compared, less their new tests."""
    for path in suites.affected.files:
        if not all(re.search(_HEARS_CONSOLE, project.text(path)) for project in suites.both):
            continue
        had, has = (_sought(project.module(path)) for project in suites.both)
        for text, line in has.items():
            if text not in had and not any(born.test.holds(Place(path, line)) for born in matching.born):
                yield Finding(
                    f"The browser's console errors are now filtered by {shortened(text, 80)}, so fewer fail a test.",
                    "Let the error fail the test, and file it as a defect if it is one.",
                    path,
                    line,
                    tokens=(text,),
                    at_most=Severity.WARNING,
                )


def _sought(module: Module | None) -> dict[str, int]:
    """The texts and patterns that a file's filters look for in a message, each with its filter's line."""
    found: dict[str, int] = {}
    for test, scope in _filters(module.tree.root, module.scope) if module else ():
        for search in filter(_is_search, test.walk()):
            literals = (part for part in scope.value(search).walk() if part.kind in (Kind.STRING, Kind.REGEX))
            found |= {show(part): search.line for part in literals if part.text.lower() not in _LEVELS}
    return found


def _filters(root: Node, outer: Scope) -> Iterator[tuple[Node, Scope]]:
    """Console listeners, and expressions that leave some out of a list of errors."""
    pending = [(root, outer)]
    while pending:
        node, scope = pending.pop()
        if node.name in ("on", "once") and node.arguments and node.arguments[0].is_a(Kind.STRING, *_EVENTS):
            listener = scope.definition(node.last)
            yield listener.node if listener else node.last, scope
        elif _COLLECTED.intersection(words(_picked_from(node))) and any(part.text == "not" for part in node.walk()):
            yield node, scope
        scope = scope.inner(node.body) if node.kind == Kind.FUNCTION else scope
        pending += ((kid, scope) for kid in node.kids)


def _picked_from(node: Node) -> str:
    """The name of the list in `errors.filter(...)` or `[each for each in errors if ...]`."""
    if node.kind == Kind.CALL and node.name == "filter" and node.receiver:
        return node.receiver.name
    return next((kid.last.name for kid in node.kids if kid.is_a(Kind.OTHER, "for_in_clause")), "")


def _is_search(node: Node) -> bool:
    return node.is_a(Kind.BINARY, "in") or (node.kind == Kind.CALL and node.name.lower() in _SEARCHES)
