"""Expanding a shell's words, and deciding its tests, as far as the variables are known."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from checks.ci.model import has_placeholder, placeholder

_VARIABLE = (
    r"\$\{[^{}]*+(?:\{[^{}]*+\}[^{}]*+)*+\}|\$\((?:[^()]|\([^()]*+\))*+\)|`[^`]*+`|\$(?:[A-Za-z_]\w*+|[\d@*?#])|%\w++%"
)
_PIECE = re.compile(rf"""'[^']*+'|"(?:[^"\\]|\\.)*+"|{_VARIABLE}|\\.|\s++|[^'"$`%\\\s]++|.""", re.S)
_IN_QUOTES = re.compile(rf'\\["$`\\\n]|{_VARIABLE}')
_ARGUMENTS = ("$@", "${@}", "$*", "${*}")
_ORDER: Mapping[str, Callable[[float, float], bool]] = {
    "-lt": operator.lt,
    "-le": operator.le,
    "-gt": operator.gt,
    "-ge": operator.ge,
}
_MOST_CHARACTERS = 20_000  # of one value, since `A=$A$A` doubles it


def split(text: str, variables: Mapping[str, str] | None = None, arguments: Sequence[str] = ()) -> list[str]:
    """The words that some shell text expands to."""
    words: list[str] = []
    word: str | None = None
    known = {"CI": "true"} | {str(at): value for at, value in enumerate(arguments, 1)} | dict(variables or {})
    for piece in _PIECE.findall(text):
        bare = piece.strip('"')
        if bare in _ARGUMENTS:
            words += arguments
        elif piece.isspace() or piece == "\\\n":
            words, word = words + ([] if word is None else [word]), None
        elif piece[0] == "'" and len(piece) > 1:
            word = (word or "") + piece[1:-1]
        elif piece[0] == '"' and len(piece) > 1 and not bare.endswith("[@]}"):
            word = (word or "") + _IN_QUOTES.sub(lambda found: _value(found[0], known), piece[1:-1])
        elif bare[:1] in ("$", "`", "%") and len(bare) > 1:
            fields = _value(bare, known).split()
            if fields:
                *whole, word = [(word or "") + fields[0], *fields[1:]]
                words += whole
        else:
            word = (word or "") + (piece[1:] if piece[0] == "\\" else piece)
    return words if word is None else [*words, word]


def _value(source: str, variables: Mapping[str, str]) -> str:
    if source[0] == "\\":
        return source[1].strip("\n")
    if source in ("$(pwd)", "`pwd`", "$PWD", "${PWD}", "$GITHUB_WORKSPACE", "${GITHUB_WORKSPACE}"):
        return "."
    found = re.fullmatch(r"(?:\$\{?|%)(\w++|\?)(?:\[@\])?(?::?[-=](.*?))?[}%]?", source)
    if found and (variables.get(found[1]) or (found[1] in variables and found[2] is None)):
        return variables[found[1]][:_MOST_CHARACTERS]
    if found and found[2] is not None and "$" not in found[2]:
        return found[2].strip("\"'")
    return placeholder(source)


def names_in(words: Sequence[str]) -> list[str]:
    """The variables that some words read. In arithmetic they need no dollar sign."""
    text = " ".join(words)
    return re.findall(r"\?|[A-Za-z_]\w*+", text) if "((" in text else re.findall(r"\$\{?#?(\?|\w++)", text)


def holds(words: Sequence[str]) -> bool | None:
    """Whether a command surely succeeds or surely fails, where it is a constant or a comparison of known words."""
    match [word for word in words if word not in ("]", "]]")]:
        case ["true" | ":"]:
            return True
        case ["false"]:
            return False
        case ["[" | "[[" | "test", *rest] if not any(map(has_placeholder, rest)):
            return _compared(rest)
    return None


def _compared(words: list[str]) -> bool | None:
    match words:
        case ["-n" | "-z" as sign, word]:
            return bool(word) == (sign == "-n")
        case [left, "=" | "==" | "-eq" | "!=" | "-ne" as sign, right] if right.count("*") < 4:
            return any(fnmatchcase(left, one) for one in right.split("|")) == (sign not in ("!=", "-ne"))
        case [left, sign, right] if sign in _ORDER and left.isdecimal() and right.isdecimal():
            return _ORDER[sign](float(left), float(right))
    return None


def logical_lines(text: str, number: int = 1) -> Iterator[tuple[int, str]]:
    """Each line with its number. One that ends in a backslash keeps its continuation, so rows can still be counted."""
    for line in re.split(r"(?<!\\)\n", text):
        yield number, line
        number += line.count("\n") + 1
