"""Conditional compilation. The grammar would read one branch of each `#if`, so the directives are taken out first."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from checks.languages._classes.syntax import is_small
from checks.syntax.node import EMPTY, FALSE, TRUE, Kind, Node, Tree

# Comments and strings are matched so that a directive inside one is passed over. None can fail once it has begun.
_TOKEN = re.compile(
    r"^[ \t]*+#[ \t]*+(?P<word>[a-z]+)(?P<rest>[^\n]*)"
    r"|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)|(?P<quotes>\"{3,}+)(?s:.*?)(?:(?P=quotes)|\Z)"
    r"|@\$?\"(?:[^\"]|\"\")*+\"?|\"(?:[^\"\\\n]|\\.)*+\"?|'(?:[^'\\\n]|\\.){0,8}'",
    re.MULTILINE,
)
_CONDITION = re.compile(r"[\w \t!&|=()]{1,400}")
_DEEPEST = 12

Guards = tuple[Node, ...]


class _Directive(NamedTuple):
    word: str
    rest: str
    line: int


def parse(text: str, plain: Callable[[str], Tree]) -> Tree:
    """The tree of a file with every branch in it, each under an IF."""
    directives = _directives(text) if re.search(r"#[ \t]*+(if|pragma|nullable|region)", text) else []
    if not directives:
        return plain(text)
    lines = text.split("\n")
    for directive in directives:
        lines[directive.line - 1] = ""
    _drop_fragments(lines, directives)
    tree = plain("\n".join(lines))
    starts, guards = _regions(directives, _conditions(directives, plain))
    return tree._replace(root=_guarded(tree.root, (), starts, guards))


def _directives(text: str) -> list[_Directive]:
    found, line, position = [], 1, 0
    for token in _TOKEN.finditer(text):
        if token["word"]:
            line, position = line + text.count("\n", position, token.start()), token.start()
            found.append(_Directive(token["word"], token["rest"].partition("//")[0].strip(), line))
    return found


def _drop_fragments(lines: list[str], directives: Sequence[_Directive]) -> None:
    """Branches that are pieces of one statement cannot both be parsed, so only the first is kept."""
    starts: list[tuple[_Directive, bool]] = []  # each open branch, and whether its `#if` stands between statements
    for directive in directives:
        is_between = (
            directive.word == "if" and _code(lines[max(directive.line - 30, 0) : directive.line])[-1:] in ";{}],"
        )
        if directive.word in ("elif", "else", "endif") and starts:
            start, is_between = starts.pop()
            branch = slice(start.line, directive.line - 1)
            if start.word != "if" and len(starts) < _DEEPEST and not (is_between and _is_whole(_code(lines[branch]))):
                lines[branch] = [""] * len(lines[branch])
        if directive.word in ("if", "elif", "else"):
            starts.append((directive, is_between))


def _code(lines: Sequence[str]) -> str:
    return _TOKEN.sub("", "\n".join(line for line in lines if not line.lstrip().startswith("#"))).strip()


def _is_whole(code: str) -> bool:
    return code.count("{") == code.count("}") and code.count("(") == code.count(")") and code[-1:] in ";}],"


def _conditions(directives: Sequence[_Directive], plain: Callable[[str], Tree]) -> dict[str, Node]:
    """A condition is an ordinary expression, so the grammar reads them all at once."""
    texts = list({d.rest: None for d in directives if d.word in ("if", "elif") and _CONDITION.fullmatch(d.rest)})
    root = plain("".join(f"_ = {text};\n" for text in texts)).root
    return {texts[node.line - 1]: node.value for node in root.kids if node.kind == Kind.ASSIGN}


def _regions(directives: Sequence[_Directive], conditions: dict[str, Node]) -> tuple[list[int], list[Guards]]:
    """The lines where the conditions change, and those that hold from each."""
    symbols: dict[str, Node] = {}
    levels: list[Guards] = []  # for each open `#if`: that no earlier branch was taken, and its own condition
    starts: list[int] = [0]
    regions: list[Guards] = [()]
    for word, rest, line in directives:
        place = Node(Kind.NAME, rest, (), line, line)
        own = (_substituted(conditions.get(rest, place), symbols, line),) if word in ("if", "elif") else ()
        if word == "if":
            levels.append(own)
        elif word in ("elif", "else") and levels and levels[-1]:
            *earlier, previous = levels[-1][-_DEEPEST:]
            levels[-1] = (*earlier, place.made(Kind.UNARY, "not", previous), *own)
        elif word == "endif" and levels:
            levels.pop()
        elif word in ("define", "undef"):
            value = TRUE if word == "define" else FALSE
            if regions[-1]:
                value = place.made(Kind.IF, "", _all(regions[-1]), value, symbols.get(rest, place))
            symbols[rest] = value if is_small(value) else place
        starts.append(line)
        regions.append(tuple(guard for level in levels[-_DEEPEST:] for guard in level))
    return starts, regions


def _substituted(node: Node, symbols: dict[str, Node], line: int) -> Node:
    if node.kind == Kind.NAME and node.text in symbols:
        return symbols[node.text]._replace(line=line, end=line)
    return Node(node.kind, node.text, tuple(_substituted(kid, symbols, line) for kid in node.kids), line, line)


def _all(guards: Guards) -> Node:
    half = len(guards) // 2
    return guards[-1].made(Kind.BINARY, "and", _all(guards[:half]), _all(guards[half:])) if half else guards[0]


def _guarded(node: Node, outer: Guards, starts: list[int], regions: list[Guards]) -> Node:
    """Put each statement, member and attribute under the conditions that its parent is not under yet."""
    if not node.kids or (node.line > 0 and bisect_right(starts, node.line) == bisect_right(starts, node.end)):
        return node

    def holding(kid: Node) -> Guards:
        line = kid.first.line if kid.kind in (Kind.FUNCTION, Kind.CLASS) else kid.line  # past its attributes
        return tuple(guard for guard in regions[bisect_right(starts, line) - 1] if guard not in outer)

    first = 0 if node.kind == Kind.BLOCK else 2 if node.kind in (Kind.FUNCTION, Kind.CLASS) else len(node.kids)
    kids = [_guarded(kid, outer, starts, regions) for kid in node.kids[:first]]
    for guards, group in groupby(node.kids[first:], holding):
        inside = tuple(_guarded(kid, outer + guards, starts, regions) for kid in group)
        if guards:
            block = Node(Kind.BLOCK, "", inside, inside[0].line, inside[-1].end)
            inside = (Node(Kind.IF, "", (_all(guards), block, EMPTY), guards[-1].line, block.end),)
        kids += inside
    return node._replace(kids=tuple(kids))
