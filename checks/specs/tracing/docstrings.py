"""The cases and specs that the docstring of a test, a group or a file says it is about."""

import re
from bisect import bisect_left
from typing import NamedTuple

from checks.specs.cases.ids import ids_in
from checks.suite.scope import Module
from checks.syntax.node import Kind, Node

_DOCSTRING = re.compile(r"""^[ \t]*[rRuU]?("{3}|'{3}|["'])(.*?)\1""", re.MULTILINE | re.DOTALL)
_SPEC_FILE = re.compile(r"test-specs/(?:[\w.-]+/)*\s*([\w.-]+\.md)")
_LABELLED = re.compile(
    r"(?im)^[^\w\n]{0,40}(?:(?:afs|spec|tms|(?:test |source )?cases?)\b[\w ]{0,12}:|covers|implements).*(?:(?<=/)\n.*)?"
)
_LONGEST = 10_000  # characters that are read of one docstring
_LONGEST_HEAD = 200  # lines before a definition's first statement


class Subjects(NamedTuple):
    """Case ids and the file names of specs."""

    stated: tuple[str, ...] = ()  # in the first paragraph, or on a line such as `Spec: ...`
    mentioned: tuple[str, ...] = ()  # anywhere, so perhaps in passing: "Unlike SHOP-9, which is blocked, ..."

    def within(self, outer: "Subjects") -> "Subjects":
        """The innermost docstring that names something decides."""
        return Subjects(self.stated or outer.stated, self.mentioned or outer.mentioned)


def subjects_of(module: Module, node: Node) -> Subjects:
    text = _docstring(module, node)[:_LONGEST]
    opening = re.split(r"\n[\s*/]*\n", text.lstrip("/* \n"))[0]
    return Subjects(_named("\n".join((opening, *_LABELLED.findall(text)))), _named(text))


def _named(text: str) -> tuple[str, ...]:
    return (*ids_in(text), *_SPEC_FILE.findall(text))


def _docstring(module: Module, node: Node) -> str:
    """Python's string at the top of a body, or the documentation comment above a declaration or atop a file."""
    is_file = node is module.tree.root
    first = (node.body if node.kind in (Kind.FUNCTION, Kind.CLASS) else node).first
    if module.language.name == "Python":
        start = 1 if is_file else node.line
        head = module.source(start, min(first.line - 1 if first.line else node.end, start + _LONGEST_HEAD))
        body = head if is_file else re.split(r":[ \t]*(?:#.*)?\n", head, maxsplit=1)[-1]
        found = _DOCSTRING.search(body) if is_file or body != head else None
        return found[2] if found else ""
    if is_file:  # a comment that touches the first statement is about that statement, unless it is an import
        last = first.line - (1 if first.kind == Kind.IMPORT else 2)
        ends = 0, last + 1
    else:
        ends = node.line - 1, node.line
    start, stop = (bisect_left(module.tree.comments, line, key=lambda comment: comment.end) for line in ends)
    comments = module.tree.comments[start:stop]
    return "\n".join(it.text for it in comments if it.text.startswith("/**") or "test-specs/" in it.text)
