"""How Pest declares a test and writes an expectation."""

import re
from collections.abc import Iterator, Sequence

from checks.languages._classes.assertions import PHP_TYPES, is_text, last_value, on_message, throws
from checks.languages._classes.tables import provided, table
from checks.languages.php.phpunit import row_of
from checks.languages.shapes import closure
from checks.suite.condition import ALWAYS, CI, atom, negation, on_system
from checks.suite.language import Declared, Part
from checks.suite.matchers import facet, matched, matcher_name
from checks.suite.model import Check, Effect, Mark
from checks.suite.scope import Definition, Scope
from checks.syntax.node import EMPTY, Kind, Node, links
from checks.syntax.show import show
from checks.syntax.values import number

_PARTS = {"it": Part.TEST, "test": Part.TEST, "todo": Part.TEST, "arch": Part.TEST, "describe": Part.GROUP}
_PARTS |= dict.fromkeys(("beforeEach", "afterEach", "beforeAll", "afterAll"), Part.HOOK)
_RENAMED = {
    "matcharray": "contain",
    "equalcanonicalizing": "containsInAnyOrder",
    "equalwithdelta": "near",
    "in": "oneOf",
}


def declared(node: Node, scope: Scope) -> Declared | None:
    opening, *settings = links(node) if node.kind == Kind.CALL else [EMPTY]
    part = _PARTS.get(opening.dotted) if opening.kind == Kind.CALL else None
    body = next((given for given in opening.arguments if given.kind == Kind.FUNCTION), None)
    if part is None or (part is Part.HOOK and body is None):
        return None
    title = scope.value(opening.arguments[0]) if opening.arguments and part is not Part.HOOK else opening.callee
    name = title.text or show(title).strip('"')
    marks = [mark for link in settings for mark in _marks(link, scope)]
    if body is None and any(link.name == "expect" or link.name.startswith("assert") for link in settings):
        body = closure(node, node)
    datasets = [given for link in settings if link.name == "with" for given in link.arguments]
    parameters = body.kids[0].kids if body else ()
    tables = [t for given in datasets for t in table(parameters if len(datasets) == 1 else (), _rows(given, scope))]
    tags = [given.text for link in settings if link.name == "group" for given in link.arguments]
    checks = [c for link in settings if link.name == "throws" for c in _thrown(EMPTY, link.arguments, scope, False)]
    return Declared(part, name, body, marks, tables, tags, checks)


def file_marks(scope: Scope) -> Iterator[Mark]:
    """`beforeEach()->skip()` holds for the whole file."""
    for node in scope.module.tree.root.kids:
        opening, *settings = links(node)
        if opening.kind == Kind.CALL and opening.dotted == "beforeEach":
            yield from (mark for link in settings for mark in _marks(link, scope))


def _marks(link: Node, scope: Scope) -> Iterator[Mark]:
    name, place = link.name, link._replace(line=link.end if len(link.kids) == 1 else link.kids[-1].line)
    first = next(iter(link.arguments), None)
    if name == "skip" and first is not None and not is_text(first):
        yield Mark(Effect.SKIP, place, scope.condition(last_value(first) if first.kind == Kind.FUNCTION else first))
    elif name in ("skip", "todo", "wip", "markTestSkipped", "markTestIncomplete"):
        yield Mark(Effect.SKIP, place, ALWAYS)
    elif said := re.fullmatch(r"(skip|only)On(Windows|Mac|Linux)", name):
        yield Mark(Effect.SKIP, place, on_system(said[2]) if said[1] == "skip" else negation(on_system(said[2])))
    elif name in ("skipOnCi", "skipOnCI", "skipLocally"):
        yield Mark(Effect.SKIP, place, negation(atom(CI)) if name == "skipLocally" else atom(CI))
    elif name == "skipOnPhp":
        yield Mark(Effect.SKIP, place, atom(f"PHP {show(first)}"))
    elif name in ("only", "fails"):
        yield Mark(Effect.FOCUS if name == "only" else Effect.EXPECT_FAILURE, place)
    elif name in ("retry", "flaky"):
        yield Mark(Effect.RETRY, place, times=number(first) or 1)


def _rows(given: Node, scope: Scope) -> list[Node]:
    if given.kind == Kind.STRING:  # the name of a `dataset(...)`
        calls = (node.arguments for node in scope.module.tree.root.kids if node.dotted == "dataset")
        given = next((arguments[-1] for arguments in calls if arguments[1:] and arguments[0][:2] == given[:2]), EMPTY)
    return [row_of(row) for row in provided(Definition(given, scope))]


def _thrown(act: Node, given: Sequence[Node], scope: Scope, negated: bool) -> list[Check]:
    kind = next((argument for argument in given[:1] if argument.kind == Kind.NAME), None)
    messages = [argument for argument in given[:2] if is_text(argument)]
    return [throws(act, kind, scope, negated), *(check for text in messages for check in on_message("contain", text))]


def checks_of(node: Node, scope: Scope) -> list[Check]:
    """`expect($order)->total->toBe(5)->and($cart)->not->toBeEmpty()`."""
    if not re.match(r"to[A-Z]", node.name) or node.receiver is None:
        return []
    whole = subject = None
    negated = False
    for link in links(node)[:-1]:
        if link.kind == Kind.CALL and link.arguments and (link.name == "expect" or (link.name == "and" and whole)):
            whole = subject = link.arguments[0]
        elif link.name == "not":
            negated = True
        elif re.match(r"to(Be|Have|Equal|Match|Contain|Start|End|Throw)", link.name):
            subject, negated = whole, False
        elif subject is not None:
            member = facet(subject, link.name)
            subject = link._replace(kids=(member, *link.kids[1:])) if link.kind == Kind.CALL else member
    key, given = matcher_name(node.name)[0], node.arguments
    if subject is None or node.name in ("toArray", "toString", "toJson"):
        return []
    if key == "throw":
        return _thrown(subject, given, scope, negated)
    if key in PHP_TYPES:
        return matched("type", subject, [node.made(Kind.STRING, key)], negated)
    if key == "key" and given[1:]:
        return matched("equal", node.made(Kind.INDEX, "", subject, given[0]), given[1:2], negated)
    if key == "contain":
        return [check for item in given for check in matched(key, subject, [item], negated)]
    return matched(_RENAMED.get(key, node.name), subject, given, negated)
