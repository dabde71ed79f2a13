"""The code of one tree, parsed on demand."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from checks.core import isolation
from checks.core.conventions import is_known
from checks.core.errors import Unreadable
from checks.core.git.snapshot import Files
from checks.core.roles import Role, role_of
from checks.core.text import lines_of
from checks.suite.foreign import Foreign
from checks.suite.language import Language
from checks.suite.readers import language_of
from checks.suite.scope import Scope
from checks.suite.trees import KEPT_SOURCE, Source, Trees
from checks.syntax.node import Tree

if TYPE_CHECKING:
    from checks.suite.body import Body
    from checks.suite.outline import Found

T = TypeVar("T")

BATCH = 40


class Module:
    """One parsed file."""

    def __init__(self, project: "Project", path: str, language: Language, text: str, tree: Tree) -> None:
        self.project = project
        self.path = path
        self.language = language
        self.text = text
        self.tree = tree
        self.nearby: list[tuple[str, str]] | None = None  # the files that it imports or is governed by, with their text
        self.outline: list[Found] | None = None
        self.set_ups: dict[object, Body] = {}  # the hooks and fixtures that have been read for its tests

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.text)

    @cached_property
    def scope(self) -> Scope:
        return Scope(self, block=self.tree.root)

    @cached_property
    def foreign(self) -> Foreign:
        return Foreign(self)

    def forget(self) -> None:
        """Drop what was worked out from the tree. It refers back to this module, which would keep both alive."""
        self.outline = None
        self.set_ups = {}
        for name in ("scope", "foreign"):
            self.__dict__.pop(name, None)

    def source(self, first: int, last: int) -> str:
        return "\n".join(self.lines[max(first, 1) - 1 : last])


class Project:
    def __init__(self, files: Files, role: Callable[[str], Role] = role_of, trees: Trees | None = None) -> None:
        self.files = files
        self.role = role
        self.trees = trees or Trees()
        self.unreadable: dict[str, str] = {}  # the files that were wanted and could not be parsed, with the reason
        self._modules: dict[str, Module | None] = {}
        self._sketches: dict[str, Module | None] = {}
        self.other: Project | None = None  # the other side of the change
        self._size = 0
        self._test_code: dict[str, bool] = {}
        self._imports: dict[tuple[str, str], str | None] = {}
        self._definers: dict[tuple[str, str], dict[str, list[str]]] = {}
        self._defined: dict[str, frozenset[str]] = {}

    def module(self, path: str) -> Module | None:
        """None for a file that is absent, of no known language, or listed in `unreadable`."""
        if path not in self._modules:
            self.load([path])
        return self._modules.get(path)

    def sketch(self, path: str) -> Module | None:
        """Like `module`, but quicker: the bodies of tests that have not changed may be left unread.

        `reading.read` fills in such a body when it needs one.
        """
        if path not in self._modules and path not in self._sketches:
            load_together([self], [path], sketch=True)
        return self._modules.get(path) or self._sketches.get(path)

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
            for module in filter(None, (*self._modules.values(), *self._sketches.values())):
                module.forget()
            self._modules.clear()
            self._sketches.clear()
            self._size = 0

    def text(self, path: str) -> str:
        """A file's text; nothing where it is absent or listed in `unreadable`."""
        try:
            return self.files.text(path) or ""
        except Unreadable as error:
            self.unreadable[path] = error.reason
            return ""

    def is_test_code(self, path: str) -> bool:
        """By its path, or because it uses a test framework."""
        if path not in self._test_code:
            role = self.role(path)
            language = language_of(path) if role is Role.PRODUCT else None
            self._test_code[path] = role.is_test_code or bool(language and self._uses_framework(path, language))
        return self._test_code[path]

    def _uses_framework(self, path: str, language: Language) -> bool:
        if language.test_code is None:
            return False
        text = self.text(path)
        return any(word in text for word in language.test_code_words) and bool(language.test_code.search(text))

    @cached_property
    def test_code(self) -> list[str]:
        """The files that are test code by their path, in the languages that truegreen reads."""
        return [path for path in self.files.paths if is_known(path) and self.role(path).is_test_code]

    def named(self, name: str) -> list[str]:
        """The files of this name, in any folder."""
        return self._by_name.get(name, [])

    def beside(self, path: str) -> list[str]:
        """The other files of a file's folder that have its extension."""
        folder, extension = posixpath.dirname(path), posixpath.splitext(path)[1]
        return [other for other in self._by_folder.get(folder, []) if other.endswith(extension) and other != path]

    def ending(self, tail: str, near: str) -> list[str]:
        """The files whose path ends so, the nearest to `near` first."""
        found = [path for path in self.named(posixpath.basename(tail)) if f"/{path}".endswith(f"/{tail}")]
        return sorted(found, key=lambda path: (-len(posixpath.commonprefix([path, near])), len(path)))

    def imported(self, module: str, path: str) -> str | None:
        """The file that an import in `path` means, if the repository holds it."""
        if (module, path) not in self._imports:
            language = language_of(path)
            options = language.locate(module, path, self) if language else ()
            self._imports[module, path] = next((found for found in options if found in self.files), None)
        return self._imports[module, path]

    def read_imports(self, paths: Iterable[str]) -> None:
        """Read what files import in one batch, ahead of asking of each whether it is test code."""
        modules = filter(None, map(self.sketch, paths))
        found = (self.imported(node.text, module.path) for module in modules for node in module.scope.imports)
        self.files.load(filter(None, found))

    def neighbours(self, module: Module, holding: str = "") -> list[Module]:
        """A module, the test code that it imports, and the files that govern it, unless they lack a text."""
        if module.nearby is None:
            imported = (self.imported(node.text, module.path) for node in module.scope.imports)
            paths = [path for path in dict.fromkeys(imported) if path]
            paths += filter(module.language.governs, module.language.ambient(module.path, self))
            self.files.load(paths)
            module.nearby = [(path, self._text_if_any(path)) for path in paths if path in self.files]
        paths = [path for path, text in module.nearby if (not text or holding in text) and self.is_test_code(path)]
        self.load(paths)
        return [module, *filter(None, map(self.module, paths))]

    def _text_if_any(self, path: str) -> str:
        """Like `text`, for a file that may turn out not to be wanted."""
        try:
            return self.files.text(path) or ""
        except Unreadable:
            return ""

    def definers(self, name: str, module: Module) -> list[str]:
        """The ambient files of a module that seem to define a name."""
        key = (posixpath.dirname(module.path), module.language.name)
        if key not in self._definers:
            paths = dict.fromkeys(module.language.ambient(module.path, self))
            paths = {path: None for path in (*paths, module.path) if path in self.files}
            self.files.load(path for path in paths if path not in self._defined)
            self._definers[key] = {}
            for path in paths if len(paths) > 1 else ():
                for defined in self._defined_in(path, module.language.defined_names):
                    self._definers[key].setdefault(defined, []).append(path)
        return [path for path in self._definers[key].get(name, ()) if path != module.path]

    def _defined_in(self, path: str, pattern: re.Pattern[str] | None) -> frozenset[str]:
        if path not in self._defined:
            matches = pattern.finditer(self.text(path)) if pattern else ()
            self._defined[path] = frozenset(name for match in matches for name in match.groups() if name)
        return self._defined[path]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return _grouped(self.files.paths, 2)

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        return _grouped(self.files.paths, 0)

    def _unparsed(self, paths: Sequence[str], sketch: bool) -> list[Source]:
        wanted = [path for path in paths if path not in self._modules and is_known(path) and path in self.files]
        wanted = [path for path in wanted if path not in self.unreadable]
        wanted = [path for path in wanted if not (sketch and path in self._sketches)]
        self.files.load(wanted)
        sources = [Source(path, self.text(path), self._other_version(path) if sketch else "") for path in wanted]
        return [source for source in sources if source.path not in self.unreadable]

    def _other_version(self, path: str) -> str:
        language = language_of(path)
        sketches = language is not None and language.sketches and not language.governs(path)
        return self.other.text(path) if self.other and sketches else ""

    def _keep(self, source: Source, tree: Tree | isolation.Failed) -> None:
        path, language = source.path, language_of(source.path)
        if isinstance(tree, isolation.Failed):
            self.unreadable[path] = tree.reason
        elif language is not None:
            (self._sketches if tree.sketched else self._modules)[path] = Module(self, path, language, source.text, tree)
            self._size += len(source.text)


def load_together(projects: Sequence[Project], paths: Iterable[str], sketch: bool = False) -> None:
    """Parse the same paths in projects that share their `Trees`, in one round."""
    paths = list(dict.fromkeys(paths))
    wanted = [(project, source) for project in projects for source in project._unparsed(paths, sketch)]
    trees = projects[0].trees.parse([source for _, source in wanted]) if wanted else []
    for (project, source), tree in zip(wanted, trees, strict=True):
        project._keep(source, tree)


def batches(things: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(things)
    while batch := list(islice(rest, BATCH)):
        yield batch


def _grouped(paths: Iterable[str], piece: int) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for path in paths:
        groups.setdefault(path.rpartition("/")[piece], []).append(path)
    return groups
