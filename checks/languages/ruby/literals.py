"""Lowering Ruby's strings, heredocs, symbols and regular expressions to their values."""

import re
import textwrap

from tree_sitter import Node as Syntax

from checks.languages.shapes import string_of
from checks.syntax import lowering as to
from checks.syntax.lowering import Lowering
from checks.syntax.node import Kind, Node


def string(lower: Lowering, syntax: Syntax) -> Node:
    parts: list[Node] = []
    for child in syntax.named_children:
        part = lower(child) if child.type in ("interpolation", "string") else None
        for piece in part.kids if part and part.kind == Kind.TEMPLATE else (part,):
            piece = piece or lower.node(child, Kind.STRING, to.unescaped(lower.text(child)))
            if parts and parts[-1].kind == piece.kind == Kind.STRING:
                piece = piece._replace(text=parts.pop().text + piece.text)
            parts.append(piece)
    return string_of(lower.node(syntax, Kind.STRING), parts)


def heredoc(lower: Lowering, syntax: Syntax) -> Node:
    """Its text stands after the line that opens it, outside the expression."""
    name = re.escape(lower.source[syntax.start_byte : syntax.end_byte].lstrip(b"<-~").strip(b"'\"`"))
    start = lower.source.find(b"\n", syntax.end_byte) + 1
    end = re.compile(rb"^[ \t]*" + name + rb"\r?$", re.MULTILINE).search(lower.source, start)
    text = lower.source[start : end.start() if end else start].decode(errors="replace").replace("\r\n", "\n")
    return lower.node(syntax, Kind.STRING, to.unescaped(textwrap.dedent(text) if "~" in lower.text(syntax) else text))


def regex(lower: Lowering, syntax: Syntax) -> Node:
    pattern = "".join(lower.text(child) for child in syntax.named_children).replace("\\/", "/")
    ignores_case = "i" in lower.text(syntax.children[-1])
    return lower.node(syntax, Kind.REGEX, f"(?i){pattern}" if ignores_case else pattern)


def symbol(lower: Lowering, syntax: Syntax) -> Node:
    return lower.node(syntax, Kind.STRING, lower.text(syntax).removeprefix(":"))
