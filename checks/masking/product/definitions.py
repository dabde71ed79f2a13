"""A product file as its definitions, with comments, layout, renamed variables and dead code seen through."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from checks.core import isolation
from checks.masking.terms import is_log_line
from checks.suite.condition import ALWAYS, NEVER, condition_of
from checks.suite.language import Language
from checks.suite.readers import language_of
from checks.syntax.lowering import OtherVersion
from checks.syntax.node import SCALARS, Kind, Node, is_literal
from checks.syntax.show import show

CONTROL = frozenset({Kind.IF, Kind.THROW, Kind.FOR, Kind.WHILE, Kind.CATCH})
_NAMED = SCALARS | {Kind.ATTR, Kind.KEYWORD, Kind.BINARY, Kind.UNARY}
_NO_EFFECT = {("+", "0"), ("-", "0"), ("*", "1"), ("+", ""), ("and", "true"), ("or", "false")}
_PARAMETER = "\0"
_COMMENT = re.compile(
    r"<!--[^<>]{0,2000}-->|/\*[^*]{0,2000}\*/|^[ \t]*(?://|/?\*|#(?!\w)|-- |;).*| (?://|#) .*", re.MULTILINE
)
_WORD = re.compile(r"\w[\w-]*")


class ProductDefinition(NamedTuple):
    """A function, a member or a constant. One with no name is the rest of its file or class."""

    path: str
    owner: str
    name: str
    tokens: Counter[str]  # the names, values and operators that it is made of
    order: int = 0  # a checksum of the same in sequence, with parameters by their position
    weight: int = 0  # how many of them stand outside log lines
    line: int = 1
    is_decorated: bool = False

    @property
    def key(self) -> tuple[str, str, str]:
        return self.path, self.owner, self.name


class Versions(NamedTuple):
    """A file's text at the base and at the head."""

    path: str
    was: str
    now: str


Definitions = list[ProductDefinition]


def words_of(text: str) -> list[str]:
    """The names and numbers of a text in any language, without those in what looks like a comment."""
    return _WORD.findall(_COMMENT.sub("", text))


def differing_definitions(files: list[Versions]) -> list[tuple[Definitions, Definitions]]:
    """Both versions of each file, without the definitions that they share. A file that cannot be parsed has none.

    A definition may stand unchanged inside a changed one, as when it loses a decorator. Then only one side leaves it
    out, and it seems to have come or gone, so such a file is read again in full.
    """
    found = dict(zip(files, _both_sides(files, whole=False), strict=True))
    again = [file for file in files if _is_lopsided(file, *found[file])]
    return list((found | dict(zip(again, _both_sides(again, whole=True), strict=True))).values())


def _both_sides(files: list[Versions], whole: bool) -> Iterator[tuple[Definitions, Definitions]]:
    sides = [side for path, was, now in files for side in (Versions(path, now, was), Versions(path, was, now))]
    read = isolation.run_each(_read, [side._replace(was="") if whole else side for side in sides])
    for old, new in zip(read[::2], read[1::2], strict=True):
        yield ([], []) if isinstance(old, isolation.Failed) or isinstance(new, isolation.Failed) else (old, new)


def _is_lopsided(file: Versions, old: Definitions, new: Definitions) -> bool:
    had, has = ({definition.name for definition in side} for side in (old, new))
    alone = [(name, file.now) for name in had - has] + [(name, file.was) for name in has - had]
    return any(name and re.search(rf" {re.escape(name)}\b[ (<:=]", text) for name, text in alone)


def _read(file: Versions) -> Definitions:
    """The definitions that are in `now` and not, letter for letter, in `was`. Runs in a child."""
    language = language_of(file.path)
    if not file.now:
        return []
    if language is None:
        words = words_of(file.now)
        return [ProductDefinition(file.path, "", "", Counter(words), zlib.crc32(repr(words).encode()), len(words))]
    root = language.parse(file.path, file.now, OtherVersion(file.was.encode(errors="replace"))).root
    merged = defaultdict(list)
    for owner, name, node in _named(root, "", language):
        merged[owner, name].append(node)
    return [_definition(file.path, owner, name, nodes) for (owner, name), nodes in merged.items()]


def _definition(path: str, owner: str, name: str, nodes: list[Node]) -> ProductDefinition:
    sequence = [token for node in nodes for token in _tokens(node)]
    tokens = Counter(token for token in sequence if not token.startswith(_PARAMETER))
    blocks = (part for node in nodes for part in node.walk() if part.kind == Kind.BLOCK)
    logged = Counter(token for block in blocks for line in block.kids if is_log_line(line) for token in _tokens(line))
    order = zlib.crc32(repr(sequence).encode())
    weight, line = (tokens - logged).total(), max(nodes[0].line, 1)
    return ProductDefinition(path, owner, name, tokens, order, weight, line, bool(nodes[0].decorators))


def _named(block: Node, owner: str, language: Language) -> Iterator[tuple[str, str, Node]]:
    """Each statement of a file or class, with its owner and the name that it defines."""
    for node in block.kids:
        if node.kind == Kind.IMPORT or language.is_test_only(node):
            continue
        if node.kind == Kind.CLASS:
            yield "", node.text, node.made(Kind.LIST, "", *node.bases, *node.decorators)
            yield from _named(node.body, node.text, language)
        elif node.kind == Kind.FUNCTION:
            yield owner, node.text, node
        elif node.kind == Kind.ASSIGN:
            yield from _assigned(node, owner)
        elif node.kind in (Kind.BLOCK, Kind.IF, Kind.TRY):
            yield from _named(node, owner, language)
        elif [argument.kind for argument in node.arguments[-2:]] == [Kind.STRING, Kind.FUNCTION]:
            yield owner, node.arguments[-2].text, node  # a route, or a getter defined by its name
        else:
            yield owner, "", node


def _assigned(node: Node, owner: str) -> Iterator[tuple[str, str, Node]]:
    """A list of exports is no behaviour."""
    name = node.target.name
    if name not in ("", "default", "__all__", "__version__"):
        yield owner, name, node.value
    elif node.value.kind == Kind.MAP:
        pairs = (pair for pair in node.value.kids if pair.kind == Kind.PAIR)
        yield from ((owner, pair.key.text, pair.value) for pair in pairs if pair.value.kind != Kind.NAME)
    elif name != "__all__":
        yield owner, "", node


def _tokens(code: Node) -> Iterator[str]:
    """Local variables have no name here, so that renaming or introducing one changes nothing."""
    targets = (part.target for part in code.walk() if part.kind in (Kind.ASSIGN, Kind.FOR))
    local = {name.text for target in targets if target.kind in (Kind.NAME, Kind.LIST) for name in target.walk()}
    given = code.parameters if code.kind == Kind.FUNCTION else ()
    parameters = [(part.target if part.kind == Kind.ASSIGN else part).text for part in given]
    mentions = Counter(part.text for part in code.walk() if part.kind == Kind.NAME)
    yield from parameters
    pending = [code]
    while pending:
        node = pending.pop()
        if node.kind == Kind.NAME:
            if node.text in parameters:
                yield f"{_PARAMETER}{parameters.index(node.text)}"
            elif node.text not in local and node.text != "export":
                yield node.text
        elif (live := _live_parts(node, mentions)) is not None:
            pending += live
        else:
            if node.kind in CONTROL:
                yield node.kind
            elif node.kind in _NAMED or (node.kind == Kind.OTHER and not node.kids):
                yield node.text
            pending += node.kids


def _live_parts(node: Node, mentions: Counter[str]) -> list[Node] | None:
    """What is left of a node that may hold dead code, such as `if False:` or `x + 0`."""
    if node.kind == Kind.IF and (taken := condition_of(node.condition)) in (ALWAYS, NEVER):
        return [node.then if taken == ALWAYS else node.otherwise]
    if node.kind == Kind.BINARY and (node.text, node.right.text) in _NO_EFFECT and not node.right.kids:
        return [node.left]
    if node.kind != Kind.BLOCK:
        return None
    end = next((at for at, kid in enumerate(node.kids) if kid.kind in (Kind.RETURN, Kind.THROW)), len(node.kids))
    return [kid for kid in node.kids[: end + 1] if not _is_idle(kid, mentions, is_last=kid is node.last)]


def _is_idle(statement: Node, mentions: Counter[str], is_last: bool) -> bool:
    """A statement that does nothing. The last one of a block may be its value."""
    if statement.kind != Kind.ASSIGN:
        return is_literal(statement) and not is_last
    target = statement.target
    is_unread = target.kind == Kind.NAME and mentions[target.text] == 1 and not target.text.startswith(("@", "$"))
    return show(target) == show(statement.value) or (is_unread and is_literal(statement.value))
