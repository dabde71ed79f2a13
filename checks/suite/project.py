"""The code of one tree, parsed on demand."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

from checks.core import isolation
from checks.core.conventions import is_known
from checks.core.errors import Unreadable
from checks.core.git.snapshot import Files
from checks.core.roles import Role, role_of
from checks.suite.imports import Imports
from checks.suite.language import Language, language_in
from checks.suite.readers import language_of
from checks.suite.scope import Codebase, Module
from checks.suite.trees import KEPT_SOURCE, SourceText, Trees
from checks.syntax.node import Tree

T = TypeVar("T")

BATCH = 40
_SETTINGS = re.compile(r"(?i)(config|settings|constants|test[-_]?data)\.")
_PAGE_FOLDERS = ("pages", "page_objects", "page-objects", "pageobjects", "pageObjects")


class Project(Codebase):
    """One side of a change. Its files are parsed when they are first asked for."""

    def __init__(self, files: Files, role: Callable[[str], Role] = role_of, trees: Trees | None = None) -> None:
        super().__init__(files, role)
        self.trees = trees or Trees()
        self._modules: dict[str, Module | None] = {}
        self._partial_modules: dict[str, Module | None] = {}
        self.other_paths: dict[str, str] = {}  # for a moved file, its path on the other side
        self._size = 0
        self._test_code: dict[str, bool] = {}
        self._imports: dict[tuple[str, str], str | None] = {}
        self._set_ups: dict[str, list[str]] = {}
        self._definers: dict[tuple[str, str], dict[str, list[str]]] = {}
        self._defined: dict[str, frozenset[str]] = {}

    def module(self, path: str) -> Module | None:
        """None for a file that is absent, of no known language, or listed in `unreadable`."""
        if path not in self._modules:
            self.load([path])
        return self._modules.get(path)

    def names_imported_by(self, module: Module) -> Imports:
        return Imports(module)

    def parse_text(self, path: str, text: str) -> Tree | None:
        (tree,) = self.trees.parse([SourceText(path, text)])
        return None if isinstance(tree, isolation.Failed) else tree

    def partial_module(self, path: str) -> Module | None:
        """Like `module`, but quicker: the bodies of tests that have not changed may be left unread.

        `reading.read` fills in such a body when it needs one.
        """
        if path not in self._modules and path not in self._partial_modules:
            load_together([self], [path], partial=True)
        return self._modules.get(path) or self._partial_modules.get(path)

    def load(self, paths: Iterable[str]) -> None:
        """Parse files together, ahead of `module`."""
        load_together([self], paths)

    def each(self, paths: Iterable[str]) -> Iterator[Module]:
        """Any number of files, in bounded memory."""
        for batch in batches(paths):
            self.release()
            self.load(batch)
            yield from filter(None, map(self.module, batch))

    def release(self) -> None:
        """Let go of parsed files if there are many. Call it between batches."""
        if self._size > KEPT_SOURCE:
            for module in filter(None, (*self._modules.values(), *self._partial_modules.values())):
                module.forget()
            self._modules.clear()
            self._partial_modules.clear()
            self._size = 0

    def is_test_code(self, path: str) -> bool:
        """By its path, because it uses a test framework, or as the settings of a suite."""
        if path not in self._test_code:
            role = self.role(path)
            language = language_of(path) if role is Role.PRODUCT else None
            by_text = language is not None and (self._uses_framework(path, language) or self._is_suite_settings(path))
            self._test_code[path] = role.is_test_code or by_text
        return self._test_code[path]

    def _is_suite_settings(self, path: str) -> bool:
        """Whether it is a file such as `config.py` in a folder that holds a browser suite's page objects."""
        folder, name = posixpath.split(path)
        if not _SETTINGS.match(name):
            return False
        pages = (page for kind in _PAGE_FOLDERS for page in self.beside(posixpath.join(folder, kind, name)))
        return any(map(self.is_test_code, islice(pages, BATCH)))

    def _uses_framework(self, path: str, language: Language) -> bool:
        if language.test_code is None:
            return False
        text = self.text(path)
        return any(word in text for word in language.test_code_words) and bool(language.test_code.search(text))

    def imported(self, module: str, path: str) -> str | None:
        """The file that an import in `path` means, if the repository holds it."""
        if (module, path) not in self._imports:
            language = language_of(path)
            options = language.locate(module, path, self) if language else ()
            self._imports[module, path] = next((found for found in options if found in self.files), None)
        return self._imports[module, path]

    def read_imports(self, paths: Iterable[str]) -> None:
        """Read what files import in one batch, ahead of asking of each whether it is test code."""
        modules = filter(None, map(self.partial_module, paths))
        found = (self.imported(node.text, module.path) for module in modules for node in module.scope.imports)
        self.files.load(filter(None, found))

    def set_up_files(self, path: str) -> list[str]:
        """The other files, such as conftest.py, that affect a file's tests although it does not name them."""
        stand_in = posixpath.join(posixpath.dirname(path), f"_{posixpath.splitext(path)[1]}")  # for its whole folder
        if stand_in not in self._set_ups and (language := language_of(path)):
            self._set_ups[stand_in] = list(filter(language.is_shared_set_up, language.shared_files(stand_in, self)))
        return [other for other in self._set_ups.get(stand_in, ()) if other != path]

    def neighbours(self, module: Module, holding: str = "") -> list[Module]:
        """A module, the test code that it imports, and its shared set-up files. Only those `holding` a text."""
        nearby = module.once(self.neighbours, lambda: self._texts_near(module))
        paths = [path for path, text in nearby if (not text or holding in text) and self.is_test_code(path)]
        self.load(paths)
        return [module, *filter(None, map(self.module, paths))]

    def _texts_near(self, module: Module) -> list[tuple[str, str]]:
        imported = dict.fromkeys(self.imported(node.text, module.path) for node in module.scope.imports)
        paths = [*filter(None, imported), *self.set_up_files(module.path)]
        self.files.load(paths)
        return [(path, self._text_if_any(path)) for path in paths if path in self.files]

    def _text_if_any(self, path: str) -> str:
        """Like `text`, for a file that may turn out not to be wanted."""
        try:
            return self.files.text(path) or ""
        except Unreadable:
            return ""

    def definers(self, name: str, module: Module) -> list[str]:
        """The files that a module sees without an import and that seem to define a name."""
        key = (posixpath.dirname(module.path), module.language.name)
        if key not in self._definers:
            paths = dict.fromkeys(language_in(module).shared_files(module.path, self))
            paths = {path: None for path in (*paths, module.path) if path in self.files}
            self.files.load(path for path in paths if path not in self._defined)
            self._definers[key] = {}
            for path in paths if len(paths) > 1 else ():
                for defined in self._defined_in(path, language_in(module).defined_names):
                    self._definers[key].setdefault(defined, []).append(path)
        return [path for path in self._definers[key].get(name, ()) if path != module.path]

    def _defined_in(self, path: str, pattern: re.Pattern[str] | None) -> frozenset[str]:
        if path not in self._defined:
            matches = pattern.finditer(self.text(path)) if pattern else ()
            self._defined[path] = frozenset(name for match in matches for name in match.groups() if name)
        return self._defined[path]

    def _unparsed(self, paths: Sequence[str], partial: bool) -> list[SourceText]:
        wanted = [path for path in paths if path not in self._modules and is_known(path) and path in self.files]
        wanted = [path for path in wanted if path not in self.unreadable]
        wanted = [path for path in wanted if not (partial and path in self._partial_modules)]
        self.files.load(wanted)
        sources = [SourceText(path, self.text(path), self._other_version(path) if partial else "") for path in wanted]
        return [source for source in sources if source.path not in self.unreadable]

    def _other_version(self, path: str) -> str:
        language = language_of(path)
        is_partial = language is not None and language.parses_partly and not language.is_shared_set_up(path)
        return self.other.text(self.other_paths.get(path, path)) if self.other and is_partial else ""

    def _keep(self, source: SourceText, tree: Tree | isolation.Failed) -> None:
        path, language = source.path, language_of(source.path)
        if isinstance(tree, isolation.Failed):
            self.unreadable[path] = tree.reason
        elif language is not None:
            modules = self._partial_modules if tree.is_partial else self._modules
            modules[path] = Module(self, path, language, source.text, tree)
            self._size += len(source.text)


def load_together(projects: Sequence[Project], paths: Iterable[str], partial: bool = False) -> None:
    """Parse the same paths in projects that share their `Trees`, in one round."""
    paths = list(dict.fromkeys(paths))
    wanted = [(project, source) for project in projects for source in project._unparsed(paths, partial)]
    trees = projects[0].trees.parse([source for _, source in wanted]) if wanted else []
    for (project, source), tree in zip(wanted, trees, strict=True):
        project._keep(source, tree)


def batches(things: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    rest = iter(things)
    while batch := list(islice(rest, size)):
        yield batch
