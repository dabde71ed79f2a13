"""How Kotest and Spek declare a test. Annotated tests are declared as in Java."""

import re
from collections.abc import Iterator

from checks.languages._classes.assertions import last_value
from checks.languages._classes.language import base_names
from checks.languages._classes.tables import table
from checks.languages.kotlin.syntax import SPECS
from checks.suite.condition import negation
from checks.suite.guard import read_guard
from checks.suite.language import Declaration, Declares
from checks.suite.model import Effect, Mark
from checks.suite.scope import Scope
from checks.syntax.node import Kind, Node, links
from checks.syntax.show import show
from checks.syntax.values import items, number

_BLOCKS = re.compile(r"(?i)([xf]?)(test|it|should|expect|scenario|then|context|describe|feature|given|when|and|group)")
_HOOK = re.compile(r"(before|after)(Test|Each|Any|Spec|Container|EachTest|Group)")


def declared(node: Node, scope: Scope) -> Declaration | None:
    if node.kind not in (Kind.CALL, Kind.BINARY) or node.last.kind != Kind.FUNCTION:
        return None
    if not any(base.endswith(SPECS) for base in base_names(scope)):
        return None
    body = node.last
    if _HOOK.fullmatch(node.name):
        return Declaration(Declares.HOOK, node.name, body)
    if node.name == "withData":
        given = [kid for kid in node.arguments if kid is not body]
        rows = items(scope.value(given[0])) if len(given) == 1 else given
        parameters = body.parameters or (Node(Kind.NAME, "it"),)
        return Declaration(Declares.TEST, "withData", body, tables=table(parameters, rows or ()))
    opening = node.left if node.kind == Kind.BINARY else links(node)[0]
    if opening.kind == Kind.CALL and opening.callee.kind in (Kind.STRING, Kind.TEMPLATE):
        opening = opening.callee
    word = _BLOCKS.fullmatch(opening.name) if opening.kind == Kind.CALL and opening.arguments else None
    if word is None and opening.kind not in (Kind.STRING, Kind.TEMPLATE):
        return None
    name = scope.value(opening.arguments[0] if word else opening)
    title = name.text if name.kind == Kind.STRING else show(name).strip('"')
    marks = [*_prefix_marks(opening, word[1].lower() if word else "", title), *_settings(node, scope)]
    is_group = any(_declares(inner) for statement in body.body.kids for inner in _statements(statement))
    return Declaration(Declares.GROUP if is_group else Declares.TEST, re.sub(r"^(!|f:) ?", "", title), body, marks)


def _statements(node: Node) -> Iterator[Node]:
    if node.kind in (Kind.BLOCK, Kind.FOR, Kind.IF):
        yield from (inner for kid in node.kids for inner in _statements(kid))
    else:
        yield node


def _declares(node: Node) -> bool:
    if node.kind not in (Kind.CALL, Kind.BINARY) or node.last.kind != Kind.FUNCTION:
        return False
    opening = node.left if node.kind == Kind.BINARY else links(node)[0]
    is_titled = opening.kind in (Kind.STRING, Kind.TEMPLATE) and node.name in ("", "config", "should", "When", "when")
    is_block = _BLOCKS.fullmatch(opening.name) is not None and (len(opening.arguments) > 1 or node.name == "config")
    return is_titled or is_block or opening.name == "withData"


def _prefix_marks(node: Node, prefix: str, title: str) -> Iterator[Mark]:
    place = node._replace(end=node.line)
    if prefix == "x" or title.startswith("!"):
        yield Mark(Effect.SKIP, place)
    elif prefix == "f" or title.startswith("f:"):
        yield Mark(Effect.FOCUS, place)


def _settings(node: Node, scope: Scope) -> Iterator[Mark]:
    """`.config(enabled = false)`."""
    if enabled := node.keyword("enabled", "enabledIf", "enabledOrReasonIf"):
        test = last_value(enabled) if enabled.kind == Kind.FUNCTION else enabled
        yield Mark(Effect.SKIP, enabled, negation(read_guard(test, scope)))
    if (skip := node.keyword("skip")) and skip.name == "Yes":
        yield Mark(Effect.SKIP, skip)
    if retries := node.keyword("retries"):
        yield Mark(Effect.RETRY, retries, times=number(retries) or 1)


def statement_marks(node: Node, scope: Scope) -> list[Mark]:
    if node.kind == Kind.CALL and node.dotted == "retry" and node.arguments[1:] and "kotest" in scope.module.text:
        return [Mark(Effect.RETRY, node._replace(end=node.line))]
    return []
