"""Which names lead to an edited definition of the product.

It goes by text, from each mention of a name to the definition that it stands under, so that no file has to be parsed.
"""

import posixpath
import re
from bisect import bisect
from collections.abc import Callable, Mapping, Set
from functools import cached_property
from typing import NamedTuple

from checks.core.conventions import is_known
from checks.masking.product.definitions import ProductDefinition
from checks.masking.terms import COMMON
from checks.syntax.show import words

HOPS = 3  # the names of a definition, of its callers, and of theirs
MOST_NAMES = 60  # a name that leads to more than this leads everywhere, and so says nothing
_BY_KEYWORD = (
    r"^[ \t]{0,8}(?:[\w@()*&<>\[\],.]+ ){0,6}?(?:def|function|func|fn|fun|class|struct|module|impl)(?: \([^)\n]*\))?"
    r" (?:self\.)?(\w+)"
)
_BY_ASSIGNMENT = r"^(?:export )?(?:const|let|var) (\w+)|^(?:[\w.]{1,80}\.)?(\w+)(?:: [^=\n]{1,80})? = "
# A method with no keyword is told from a call by the brace after it, or by a modifier or a type before it.
_METHOD = (
    r"^[ \t]{1,8}(?!(?:return|await|throw|new|yield|else|typeof)\b)(?:"
    r"(?:[\w<>\[\],.?]+ ){1,6}(\w+)(?:<[^>\n]{0,80}>)?\([^;\n]{0,200}|"
    r"#?(\w+)(?:<[^>\n]{0,80}>)?\([^;'\"`()\n]{0,200}\)(?:: [^\n]{1,80})? \{)$"
)
_DEFINITION = f"(?m){_BY_KEYWORD}|{_BY_ASSIGNMENT}"
_DEFINITION_OR_METHOD = f"{_DEFINITION}|{_METHOD}"
_KEYWORD_LANGUAGES = (".py", ".rb", ".go", ".rs", ".kt", ".php")  # where every function starts with a keyword
_DECLARED = r"(?m)^(?:export |public |pub )*(?:async )?(?:def|function|func|fn|class|const) (\w+)"
_KEYWORDS = {"if", "for", "while", "switch", "catch", "return", "function", "super", "foreach", "using"}
_NO_SUBJECT = {"test", "tests", "spec", "index", "init", "mod", "lib", "main"}
# Methods that the language or a framework calls, so that no caller names them.
_IMPLICIT = {"constructor", "initialize", "new", "call", "poll", "toString", "ToString", "String", "fmt"}
_IMPLICIT |= {"equals", "Equals", "compareTo", "hashCode", "==", "eq"}


class Leads(NamedTuple):
    names: frozenset[str]
    is_open: bool  # the search gave up with callers still to follow


class _Outline(NamedTuple):
    starts: list[int]
    names: list[str]


class Callers:
    def __init__(self, read_product: Callable[[], Mapping[str, str]]) -> None:
        """`read_product` gives the text of each file. It is called once, and only if needed."""
        self._read_product = read_product
        self._users: dict[str, set[str]] = {}
        self._outlines: dict[str, _Outline] = {}
        self._beside: dict[tuple[str, str], set[str]] = {}
        self._leads: dict[object, Leads] = {}

    def reaches(self, test_path: str, names: Set[str], definition: ProductDefinition) -> bool:
        """Whether test code that uses some names is seen to get to a definition."""
        if not own_names(definition).isdisjoint(names):
            return True
        is_namesake = is_test_of(test_path, definition.path)
        if not is_known(definition.path):  # a page, a template or a table of data, which no test calls by name
            return is_namesake
        if not self.leads(definition).names.isdisjoint(names):
            return True
        # A test named after a file is taken to reach all of it, unless it is seen to call something else there.
        return is_namesake and self._neighbours(definition).isdisjoint(names)

    def may_reach(self, test_path: str, names: Set[str], definition: ProductDefinition) -> bool:
        """False only where names show that it does not."""
        if not is_known(definition.path) or not definition.name.isidentifier():
            return True
        if not own_names(definition).isdisjoint(names) or self.leads(definition).is_open:
            return True
        leads = self.leads(definition).names
        if not leads.isdisjoint(names):
            return True
        neighbours = self._neighbours(definition)
        if leads <= neighbours and not neighbours.isdisjoint(names):
            return False  # it calls something else in that file, and within a file names tell who calls whom
        is_called_unnamed = bool(definition.owner) or definition.is_decorated or leads != own_names(definition)
        return is_called_unnamed or is_test_of(test_path, definition.path) or not self._defines_any(names)

    def leads(self, definition: ProductDefinition) -> Leads:
        if definition.key not in self._leads:
            names = own_names(definition)
            seen = set(names)
            for _ in range(HOPS):
                if len(names) <= MOST_NAMES:
                    names = {user for name in names for user in self._users_of(name)} - COMMON - seen
                    seen |= names
            self._leads[definition.key] = Leads(frozenset(seen), bool(names))
        return self._leads[definition.key]

    def _neighbours(self, definition: ProductDefinition) -> set[str]:
        """What its file defines, apart from its class."""
        key = definition.path, definition.owner
        if key not in self._beside:
            self._beside[key] = set(self._outline(definition.path).names) - COMMON - {definition.owner}
        return self._beside[key]

    def _defines_any(self, names: Set[str]) -> bool:
        """A test that names nothing of the product drives it from outside, as through a browser or a command."""
        return not self._declared.isdisjoint(names)

    @cached_property
    def _declared(self) -> set[str]:
        return {name for text in self.texts.values() for name in re.findall(_DECLARED, text)} - COMMON

    @cached_property
    def texts(self) -> Mapping[str, str]:
        return self._read_product()

    def _users_of(self, name: str) -> set[str]:
        if name not in self._users:
            found = set()
            pattern = re.compile(rf"{re.escape(name)}\b")
            for path, text in self.texts.items():
                if name in text:
                    starts, names = self._outline(path)
                    mentions = (it.start() for it in pattern.finditer(text) if not text[it.start() - 1].isalnum())
                    found |= {names[at - 1] for start in mentions if (at := bisect(starts, start))}
            self._users[name] = found if len(found) <= MOST_NAMES else set()
        return self._users[name]

    def _outline(self, path: str) -> _Outline:
        if path not in self._outlines:
            found, owner = {}, ""
            pattern = re.compile(_DEFINITION if path.endswith(_KEYWORD_LANGUAGES) else _DEFINITION_OR_METHOD)
            for match in pattern.finditer(self.texts.get(path, "")):
                name = match[match.lastindex or 0]
                owner = name if re.search(r"\b(class|impl) ", match[0]) else owner
                if name not in _KEYWORDS:
                    found[match.start()] = owner if owner and _is_implicit(name) else name
            self._outlines[path] = _Outline(list(found), list(found.values()))
        return self._outlines[path]


def own_names(definition: ProductDefinition) -> set[str]:
    """The names by which code reaches a definition directly. A constructor is reached by the name of its class."""
    is_hidden = definition.owner and _is_implicit(definition.name)
    return {definition.owner if is_hidden else definition.name} - COMMON


def _is_implicit(name: str) -> bool:
    return name in ("", *_IMPLICIT) or (name.startswith("__") and name.endswith("__"))


def is_test_of(test_path: str, path: str) -> bool:
    """Whether a test file is named after a product file, or is that file."""
    return test_path == path or set() < _stem(path) <= _stem(test_path)


def _stem(path: str) -> set[str]:
    folder, name = posixpath.split(path)
    said = set(words(name.rpartition(".")[0] or name)) - _NO_SUBJECT
    return {word.removesuffix("s") for word in said or words(posixpath.basename(folder))}
