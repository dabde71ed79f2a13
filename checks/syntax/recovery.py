"""Parsing around the lines that a grammar cannot read.

A grammar lags behind its language, and one line that it misreads can swallow every test below. Such a line is blanked
and the file is parsed again, so that only the line itself is unknown.
"""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from tree_sitter import Node as Syntax
from tree_sitter import Parser

_MOST_BYTES = 2 << 20  # parsed again for one file, over all attempts
_MOST_SUSPECTS = 30  # lines that are tried for one error
_LONGEST_STATEMENT = 8  # lines
_CLOSERS = ("}", "end")  # one that the parser makes up may close a block too early, and so move every test below
_STRING = rb""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""


class Parsed(NamedTuple):
    root: Syntax
    source: bytes  # with the blanked lines
    misread: tuple[range, ...] = ()  # line numbers, from 1


def parse_around_errors(parser: Parser, source: bytes) -> Parsed:
    best = Parsed(parser.parse(source).root_node, source)
    attempts = _MOST_BYTES // len(source)
    given_up: set[int] = set()
    while attempts > 0 and (error := next((e for e in _errors(best.root) if e.start_byte not in given_up), None)):
        lines, before = best.source.split(b"\n"), best
        harm = _harm(before.root)
        for rows in islice(_suspects(error, lines), min(attempts, _MOST_SUSPECTS)):
            attempts -= 1
            blanked = b"\n".join(b" " * len(line) if row in rows else line for row, line in enumerate(lines))
            root = parser.parse(blanked).root_node
            if (left := _harm(root) + len(rows)) < harm:
                best, harm = Parsed(root, blanked, (*before.misread, range(rows.start + 1, rows.stop + 1))), left
                if not root.has_error:
                    break
        if best is before:
            attempts -= 1
            given_up.add(error.start_byte)
    misread = {*best.misread, *map(_lines_of, _errors(best.root))}
    return best._replace(misread=tuple(sorted(misread, key=lambda lines: (lines.start, lines.stop))))


def _errors(root: Syntax) -> Iterator[Syntax]:
    """The outermost ones, in source order."""
    pending = [root] if root.has_error else []
    while pending:
        node = pending.pop()
        damaged = [] if node.is_error else [child for child in node.children if child.has_error]
        if not damaged:
            yield node
        pending += reversed(damaged)


def _lines_of(error: Syntax) -> range:
    return range(error.start_point.row + 1, error.end_point.row + 2)


def _harm(root: Syntax) -> int:
    """About how many lines are lost to errors."""
    errors = list(_errors(root))
    return len({line for error in errors for line in _lines_of(error)}) + sum(e.type in _CLOSERS for e in errors)


def _suspects(error: Syntax, lines: list[bytes]) -> Iterator[range]:
    """The statements that may have caused an error. A parser stumbles at the cause, or on the line after it."""
    inner = (node for child in error.children for node in _errors(child))
    loose = (child for child in error.children if not child.child_count)
    rows = dict.fromkeys(node.start_point.row for node in (*islice(inner, _MOST_SUSPECTS), error, *loose))
    near = (other for row in rows for other in (row, row - 1))
    around = range(error.start_point.row - _LONGEST_STATEMENT, error.end_point.row + _LONGEST_STATEMENT)
    suspects = (row for row in dict.fromkeys((*near, *around)) if 0 <= row < len(lines) and lines[row].strip())
    return filter(None, (_statement_at(row, lines) for row in suspects))


def _statement_at(first: int, lines: list[bytes]) -> range | None:
    """The lines from one on to where its brackets close. None where it closes more than it opens, or opens a block."""
    depth = 0
    for row, line in enumerate(lines[first : first + _LONGEST_STATEMENT], first):
        code = re.sub(_STRING, b"", line).strip()
        depth += sum(map(code.count, (b"(", b"[", b"{"))) - sum(map(code.count, (b")", b"]", b"}")))
        if depth < 0 or code.endswith((b") {", b"=> {", b":")):
            return None
        if depth == 0:
            return range(first, row + 1)
    return None
