"""A product file as its units, with comments, layout, renamed variables and dead code seen through."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from checks.core import isolation
from checks.masking.vocabulary import is_log_line
from checks.suite.condition import ALWAYS, NEVER, condition_of
from checks.suite.language import Language
from checks.suite.readers import language_of
from checks.syntax.lowering import OtherVersion
from checks.syntax.node import Kind, Node, is_literal
from checks.syntax.show import show

_NAMED = frozenset(
    {Kind.ATTR, Kind.KEYWORD, Kind.STRING, Kind.NUMBER, Kind.REGEX, Kind.CONSTANT, Kind.BINARY, Kind.UNARY}
)
_IDENTITIES = {("+", "0"), ("-", "0"), ("*", "1"), ("+", ""), ("and", "true"), ("or", "false")}
_VARIABLE = "\0"
CONTROL = frozenset({Kind.IF, Kind.THROW, Kind.FOR, Kind.WHILE, Kind.CATCH})
_COMMENT = re.compile(
    r"<!--[^<>]{0,2000}-->|/\*[^*]{0,2000}\*/|^[ \t]*(?://|/?\*|#(?!\w)|-- |;).*| (?://|#) .*", re.MULTILINE
)
_TOKEN = re.compile(r"\w[\w-]*")


class Unit(NamedTuple):
    """A function, a member or a constant, with the names, values and operators that it is made of."""

    path: str
    owner: str
    name: str
    tokens: Counter[str]
    order: int = 0  # a checksum of the same in sequence, with variables by their position
    weight: int = 0  # how many of them stand outside log lines


Units = list[Unit] | isolation.Failed


class Versions(NamedTuple):
    """A file's text at the base and at the head."""

    path: str
    was: str
    now: str


def words_of(text: str) -> list[str]:
    """The names and numbers of a text in any language, without those in what looks like a comment."""
    return _TOKEN.findall(_COMMENT.sub("", text))


def differing_units(files: list[Versions]) -> list[tuple[Units, Units]]:
    """Both versions of each file, without the definitions that they share.

    A definition may stand unchanged inside a changed one, as when it loses a decorator. Then only one side leaves it
    out, and it seems to have come or gone, so such a file is read again in full.
    """
    found = _both(files, whole=False)
    again = [at for at, file in enumerate(files) if _is_lopsided(*found[at], file.was, file.now)]
    for at, sides in zip(again, _both([files[at] for at in again], whole=True), strict=True):
        found[at] = sides
    return found


def _both(files: list[Versions], whole: bool) -> list[tuple[Units, Units]]:
    jobs = [
        (path, text, "" if whole else other) for path, was, now in files for text, other in ((was, now), (now, was))
    ]
    read = isolation.run_each(_units, jobs)
    return list(zip(read[::2], read[1::2], strict=True))


def _is_lopsided(old: Units, new: Units, was: str, now: str) -> bool:
    if isinstance(old, isolation.Failed) or isinstance(new, isolation.Failed):
        return False
    had, has = ({unit.name for unit in side} for side in (old, new))
    alone = [(name, now) for name in had - has] + [(name, was) for name in has - had]
    return any(name and re.search(rf" {re.escape(name)}\b[ (<:=]", text) for name, text in alone)


def _units(file: tuple[str, str, str]) -> list[Unit]:
    """The units of one version of a file that are not, letter for letter, in the other. Runs in a child."""
    path, text, other = file
    language = language_of(path)
    if not text:
        return []
    if language is None:
        is_binary = "\0" in text[:8000]
        tokens = [f"{zlib.crc32(text.encode(errors='replace'))} as a checksum"] if is_binary else words_of(text)
        return [Unit(path, "", "", Counter(tokens), weight=len(tokens))]
    root = language.parse(path, text, OtherVersion(other.encode(errors="replace"))).root
    merged: dict[tuple[str, str], list[Node]] = {}
    for owner, name, node in _definitions(root, "", language):
        merged.setdefault((owner, name), []).extend([node] if node else [])
    return [_unit(path, owner, name, nodes) for (owner, name), nodes in merged.items()]


def _unit(path: str, owner: str, name: str, nodes: list[Node]) -> Unit:
    sequence = [token for node in nodes for token in _tokens(node)]
    tokens = Counter(token for token in sequence if token[:1] != _VARIABLE)
    blocks = (part for node in nodes for part in node.walk() if part.kind == Kind.BLOCK)
    logged = [token for block in blocks for kid in block.kids if is_log_line(kid) for token in _tokens(kid)]
    weight = (tokens - Counter(logged)).total()
    return Unit(path, owner, name, tokens, zlib.crc32(repr(sequence).encode()), weight)


def _definitions(block: Node, owner: str, language: Language) -> Iterator[tuple[str, str, Node | None]]:
    for node in block.kids:
        if node.kind == Kind.IMPORT or language.is_test_only(node):
            continue
        if node.kind == Kind.CLASS:
            yield "", node.text, node.kids[0]
            yield from _definitions(node.body, node.text, language)
        elif node.kind == Kind.FUNCTION:
            yield owner, node.text, node
        elif node.kind == Kind.ASSIGN and node.kids[0].name not in ("", "default", "__all__", "__version__"):
            yield owner, node.kids[0].name, node.kids[1]
        elif node.kind == Kind.ASSIGN and node.kids[1].kind == Kind.MAP:  # a list of exports is no behaviour
            pairs = [pair.kids for pair in node.kids[1].kids if pair.kind == Kind.PAIR]
            yield from ((owner, key.text, value) for key, value in pairs if value.kind != Kind.NAME)
        elif node.kind in (Kind.BLOCK, Kind.IF, Kind.TRY):
            yield from _definitions(node, owner, language)
        elif node.kind == Kind.CALL and [a.kind for a in node.arguments[-2:]] == [Kind.STRING, Kind.FUNCTION]:
            yield owner, node.arguments[-2].text, node  # a route, or a getter defined by its name
        elif node.kind != Kind.ASSIGN or node.kids[0].name != "__all__":
            yield owner, "", node


def _tokens(node: Node) -> Iterator[str]:
    """Local variables have no name here, so that renaming or introducing one changes nothing."""
    assigned = (part.kids[0] for part in node.walk() if part.kind in (Kind.ASSIGN, Kind.FOR))
    local = {name.text for target in assigned if target.kind in (Kind.NAME, Kind.LIST) for name in target.walk()}
    given = [part for kid in node.kids[:1] if kid.kind == Kind.PARAMS for part in kid.kids]
    parameters = [(part.kids[0] if part.kind == Kind.ASSIGN else part).text for part in given]
    mentions = Counter(part.text for part in node.walk() if part.kind == Kind.NAME)
    yield from parameters
    pending = [node]
    while pending:
        kind, text, kids, _, _ = pending.pop()
        if kind == Kind.NAME:
            if text in parameters:
                yield f"{_VARIABLE}{parameters.index(text)}"
            elif text not in local and text != "export":
                yield text
        elif kind == Kind.IF and (taken := condition_of(kids[0])) in (ALWAYS, NEVER):
            pending.append(kids[1] if taken == ALWAYS else kids[2])
        elif kind == Kind.BLOCK:
            end = next((at for at, kid in enumerate(kids) if kid.kind in (Kind.RETURN, Kind.THROW)), len(kids))
            pending += (kid for kid in kids[: end + 1] if not _is_idle(kid, mentions, last=kid is kids[-1]))
        elif kind == Kind.BINARY and (text, kids[1].text) in _IDENTITIES and not kids[1].kids:
            pending.append(kids[0])
        else:
            if kind in _NAMED or kind in CONTROL or (kind == Kind.OTHER and not kids):
                yield kind if kind in CONTROL else text
            pending += kids


def _is_idle(statement: Node, mentions: Counter[str], last: bool) -> bool:
    """A statement that does nothing. The last one of a block may be its value."""
    if statement.kind != Kind.ASSIGN:
        return is_literal(statement) and not last
    target, value = statement.kids
    unread = target.kind == Kind.NAME and mentions[target.text] == 1 and target.text[:1] not in "@$"
    return show(target) == show(value) or (unread and is_literal(value))
