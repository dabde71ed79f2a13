"""Which names lead to an edited piece of the product.

It goes by text, from each mention of a name to the definition that it stands under, so that no file has to be parsed.
"""

import posixpath
import re
from bisect import bisect
from enum import Enum, auto
from functools import cached_property

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.roles import Role
from checks.masking.explain.product import Edit
from checks.masking.vocabulary import COMMON
from checks.syntax.show import words

_HOPS = 3
_MOST_NAMES = 60  # a name that leads to more than this leads everywhere, and so says nothing
_MOST_FILES = 3000
_DEFINITION = re.compile(
    r"^[ \t]{0,8}(?:[\w@()*&<>\[\],.]+ ){0,6}?(?:def|function|func|fn|fun|class|struct|module|impl)(?: \([^)\n]*\))?"
    r" (?:self\.)?(\w+)"
    r"|^(?:export )?(?:const|let|var) (\w+)|^[\w.]{1,80}\.(\w+) = "
    r"|^[ \t]{1,8}(?:[\w<>\[\],.?]+ ){0,5}(\w+)(?:<[^>\n]{0,80}>)?\([^;\n]{0,200}(?:\{|\)|\()$",
    re.MULTILINE,
)
_KEYWORDS = {"if", "for", "while", "switch", "catch", "return", "function", "super", "foreach", "using"}
_NO_SUBJECT = {"test", "tests", "spec", "index", "init", "mod", "lib", "main"}
_IMPLICIT = {"constructor", "initialize", "new", "call", "poll", "toString", "ToString", "String", "fmt"}
_IMPLICIT |= {"equals", "Equals", "compareTo", "hashCode", "==", "eq"}


class Link(Enum):
    SEEN = auto()
    UNKNOWN = auto()  # the edit lies so deep that the search gave up with callers still to follow
    NONE = auto()


class Reach:
    """It reads the product once, however many edits it is asked about."""

    def __init__(self, change: Change) -> None:
        self.change = change
        self._known: dict[str, set[str]] = {}
        self._starts: dict[str, tuple[list[int], list[str]]] = {}

    def between(self, used: set[str], edit: Edit) -> Link:
        """Whether any of the names leads to the edit."""
        names = {edit.unit.name} - COMMON
        if _is_implicit(edit):
            names |= {edit.unit.owner} - COMMON
        seen = set(names)
        for _ in range(_HOPS):
            if names & used or len(names) > _MOST_NAMES:
                break
            names = {user for name in names for user in self._users(name)} - COMMON - seen
            seen |= names
        return Link.SEEN if names & used else Link.UNKNOWN if names else Link.NONE

    def _users(self, name: str) -> set[str]:
        if name not in self._known:
            found = set()
            pattern = re.compile(rf"{re.escape(name)}\b")
            for path, text in self._texts.items():
                if name in text:
                    starts, names = self._definitions(path, text)
                    mentions = (m.start() for m in pattern.finditer(text) if not text[m.start() - 1].isalnum())
                    found |= {names[at - 1] for start in mentions if (at := bisect(starts, start))}
            self._known[name] = found if len(found) <= _MOST_NAMES else set()
        return self._known[name]

    def functions_of(self, path: str) -> set[str]:
        """What a file defines at its top level."""
        text = self._texts.get(path, "")
        starts, names = self._definitions(path, text)
        return {name for start, name in zip(starts, names, strict=True) if not text[start].isspace()}

    def _definitions(self, path: str, text: str) -> tuple[list[int], list[str]]:
        if path not in self._starts:
            found = [(m.start(), m[m.lastindex or 0]) for m in _DEFINITION.finditer(text)]
            found = [(start, name) for start, name in found if name not in _KEYWORDS]
            self._starts[path] = [start for start, _ in found], [name for _, name in found]
        return self._starts[path]

    @cached_property
    def _texts(self) -> dict[str, str]:
        """The product's code at the base, nearest to the edits first."""
        change = self.change
        homes = tuple({path.partition("/")[0] for path in change.changed(Role.PRODUCT)})
        paths = [p for p in change.base.paths if is_known(p) and change.role(p) is Role.PRODUCT]
        paths = sorted(paths, key=lambda path: (path not in change.files, not path.startswith(homes)))[:_MOST_FILES]
        found = change.base.scan(paths)
        return {path: data.decode(errors="replace") for path, data in found if isinstance(data, bytes)}


def is_test_of(test_path: str, path: str) -> bool:
    """Whether a test file is named after a product file, or is that file."""
    return test_path == path or (bool(_stem(path)) and _stem(path) <= _stem(test_path))


def _stem(path: str) -> set[str]:
    folder, name = posixpath.split(path)
    said = set(words(name.rpartition(".")[0] or name)) - _NO_SUBJECT
    return {word.removesuffix("s") for word in said or words(posixpath.basename(folder))}


def _is_implicit(edit: Edit) -> bool:
    """A method that the language or a framework calls, so that no caller names it."""
    return edit.unit.name.startswith("__") or edit.unit.name in ("", edit.unit.owner, *_IMPLICIT)
