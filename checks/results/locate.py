"""Tying a result to its test in the suite model.

Runners name a test in many ways, and all of them come down to a hint at a module, and a title:

    pytest      tests.test_fares.TestFares    test_rows[2]
    Vitest      test/fares.test.js            fares > rows for age 2
    gotestsum   example.com/shop/fares        TestRows/two
    nextest     shop                          fares::tests::rows
    jest-junit                                fares rows for age 2
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from checks.core.conventions import may_hold_inline_tests
from checks.core.git.snapshot import Snapshot
from checks.core.grouping import grouped_by
from checks.core.results import TestResult
from checks.core.roles import is_code
from checks.core.text import fills_gaps
from checks.suite.model import Place
from checks.suite.outline import DeclaredTest, outline
from checks.suite.project import Project

_SEPARATORS = re.compile(r"[\s>›_]+")
_MODULE_PARTS = re.compile(r"[/\\.$+]|::")
_ROW = re.compile(r"[\[({/]| with data set ")
_HOLE = re.compile(r'%[sdifjop#]|\$[\w.]+|\{[^{}]*+\}|" \+ [^"]*+"?|^[^"]{1,80} \+ "')
_STANDS_FOR_ITS_FOLDER = ("mod", "lib", "main", "src")  # in Rust's module paths
_MOST_FILES_READ = 200  # for one result: a Go package, or the files of one name
_MOST_SOUGHT = 50
_QUOTED_WORDS = 2
_TELLING_LETTERS = 3


class TestId(NamedTuple):
    path: str
    title: str


class LocatedTest(NamedTuple):
    """Where a test stands, and what it is called."""

    path: str  # the file that runs it
    groups: tuple[str, ...]
    name: str
    place: Place  # in another file, for an inherited test

    @property
    def id(self) -> TestId:
        return TestId(self.path, " > ".join((*self.groups, self.name)))


def without_row(name: str) -> str:
    """A test's name without the row of its table: `test_fare` for `test_fare[5-0]`."""
    return _ROW.split(name, 1)[0].strip()


def table_of(result: TestResult) -> tuple[str, ...]:
    """What all the rows of one test have in common, going by their names alone."""
    return result._replace(name=without_row(result.name)).key


def without_parents(results: Collection[TestResult]) -> list[TestResult]:
    """Go also reports the function around its subtests, `TestA` beside `TestA/b`. The subtests say all that it does."""
    parents = {(result.group, result.name.rpartition("/")[0]) for result in results}
    return [result for result in results if (result.group, result.name) not in parents or not result.name]


def files_quoting(results: Iterable[TestResult], snapshot: Snapshot, project: Project) -> list[str]:
    """The test files that hold the last words of some results' names: where to look for those that name no file."""
    unnamed = (result.name for result in results if not result.file and " " in result.title)
    endings = {" ".join(name.split()[-_QUOTED_WORDS:]) for name in islice(unnamed, _MOST_SOUGHT)}
    endings |= {ending.rpartition(" ")[2] for ending in endings if len(ending.rpartition(" ")[2]) > _TELLING_LETTERS}
    return snapshot.mentioning(endings - {""}, project.test_code)[:_MOST_FILES_READ]


class Locator:
    """Finds the tests of one tree. Only the files that a result may mean are parsed.

    `among` are the files to look in for a result that names none, as those of Jest do.
    """

    def __init__(self, project: Project, among: Iterable[str] = ()) -> None:
        self._project = project
        self._among = [path for path in dict.fromkeys(among) if path in project.files]
        self._named: dict[tuple[str, str], list[str]] = {}
        self._files: dict[str, _Titles] = {}

    def test_of(self, result: TestResult) -> LocatedTest | None:
        return self._search(result, self._files_named(result))

    def file_of(self, result: TestResult) -> str | None:
        """The file of a result's test. It is known for many tests that the suite model lacks."""
        if test := self.test_of(result):
            return test.path
        named = self._files_named(result)
        return named[0] if len(named) == 1 else None

    def by_test(self, results: Iterable[TestResult], paths: Collection[str]) -> dict[TestId, list[TestResult]]:
        """The results of each test of some files. No other file is parsed for them."""
        found = defaultdict(list)
        for result in results:
            test = self._search(result, [path for path in self._files_named(result) if path in paths])
            if test and test.path in paths:
                found[test.id].append(result)
        return dict(found)

    def by_file(self, results: Iterable[TestResult], paths: Collection[str]) -> dict[str, list[TestResult]]:
        """The results of each of some files, those of tests that the suite model lacks included."""
        found = defaultdict(list)
        for result in results:
            named = self._files_named(result)
            test = self._search(result, [path for path in named if path in paths])
            path = test.path if test else named[0] if len(named) == 1 else ""
            if path in paths:
                found[path].append(result)
        return dict(found)

    def _search(self, result: TestResult, named: list[str]) -> LocatedTest | None:
        in_named = [test for path in named[:_MOST_FILES_READ] for test in self._titles(path).fitting(result)]
        if len(in_named) > 1:
            return max(in_named, key=lambda test: _fit(test, result))
        if in_named or result.file:
            return next(iter(in_named), None)
        return max(self._unnamed.with_title(result.title), key=lambda test: _fit(test, result), default=None)

    def _files_named(self, result: TestResult) -> list[str]:
        """The files that fit a result's hint best. One that failed to load has its file as its name."""
        modules = result.name.rpartition("::")[0]
        hint = result.file or "::".join(filter(None, (result.group, modules))) or without_row(result.name)
        hint = result.name if not result.file and not result.group and is_code(result.name) else hint
        key = (hint, result.file)
        if key not in self._named:
            self._named[key] = self._by_path(hint) if is_code(hint) else []
            self._named[key] = self._named[key] or ([] if result.file else self._by_module(hint))
        return self._named[key]

    def _by_path(self, hint: str) -> list[str]:
        """A path may be absolute, or start below the top of the repository."""
        hint = "/" + posixpath.normpath(hint.replace("\\", "/")).lstrip("./")
        namesakes = self._project.named(posixpath.basename(hint))
        within = [path for path in namesakes if hint.endswith(f"/{path}")]
        return [max(within, key=len)] if within else [path for path in namesakes if path.endswith(hint)]

    def _by_module(self, hint: str) -> list[str]:
        """The files whose own path has the longest run of a dotted name's parts, as late in the name as may be."""
        parts = _MODULE_PARTS.split(hint)
        if any(" " in part for part in parts):
            return []
        scores = {
            path: (len(posixpath.commonprefix([module[::-1], parts[at::-1]])), at)
            for at, part in enumerate(parts[:_MOST_FILES_READ])
            for path, module in self._modules.get(part, ())
        }
        best = max(scores.values(), default=None)
        fitting = [path for path, score in scores.items() if score == best]
        whole = [path for path in fitting if best and len(_module_of(path)) == best[0]]
        return whole or fitting or [path for path, _ in self._modules.get("", ())]  # the top of a Go module or a crate

    @cached_property
    def _modules(self) -> dict[str, list[tuple[str, list[str]]]]:
        """The files that may hold tests with their module paths, by the last part of that path."""
        modules = defaultdict(list)
        for path in self._project.files.paths:
            if may_hold_inline_tests(path) or (is_code(path) and self._project.role(path).is_test_code):
                module = _module_of(path)
                modules[module[-1] if module else ""].append((path, module))
        return dict(modules)

    @cached_property
    def _unnamed(self) -> "_Titles":
        return _Titles(test for path in self._among for test in self._titles(path).tests)

    def _titles(self, path: str) -> "_Titles":
        if path not in self._files:
            self._project.release()
            module = self._project.partial_module(path)
            self._files[path] = _Titles(
                LocatedTest(path, found.groups, found.declared.name, _place_of(found))
                for found in (outline(module) if module else ())
            )
        return self._files[path]


def _place_of(test: DeclaredTest) -> Place:
    return Place(test.scope.path, test.node.line, test.node.end)


def _module_of(path: str) -> list[str]:
    *folders, stem = posixpath.splitext(path)[0].split("/")
    if path.endswith(".go"):
        return folders
    if path.endswith(".rs"):
        return [part for part in (*folders, stem) if part not in _STANDS_FOR_ITS_FOLDER]
    return [*folders, stem]


class _Titles:
    """Some tests, by what a runner may call them."""

    def __init__(self, tests: Iterable[LocatedTest]) -> None:
        self.tests = list(tests)
        self._by_name = grouped_by(self.tests, lambda test: _squashed(test.name))
        self._by_title = grouped_by(self.tests, lambda test: _squashed(test.id.title))
        self._templates = []
        for test in self.tests:
            pieces = [_squashed(piece) for part in (*test.groups, test.name) for piece in _with_holes(part)]
            if "\0" in pieces and any(piece.strip("\0") for piece in pieces):
                self._templates.append(("".join(pieces).split("\0"), test))

    def with_title(self, title: str) -> list[LocatedTest]:
        """The tests whose groups and name together are a title."""
        title = _squashed(title)
        return self._by_title.get(title) or [test for pieces, test in self._templates if fills_gaps(title, pieces)]

    def fitting(self, result: TestResult) -> list[LocatedTest]:
        """Within a file that the result names, the name alone is enough."""
        by_name = (self._by_name.get(_squashed(name), []) for name in _names_in(result.name))
        exact = next(by_name)
        found = self._by_title.get(_squashed(result.title)) or exact
        found = found or self.with_title(result.title) or self.with_title(result.name)
        return found or next(filter(None, by_name), [])


def _names_in(name: str) -> Iterator[str]:
    """What a test may be called in its file, the longest first: `TestA/b/c`, `TestA/b`, `TestA`."""
    yield name
    yield from (name[: row.start()] for row in reversed(list(_ROW.finditer(name[:1000]))))
    yield re.split(r"::|\.| [>›] ", without_row(name))[-1]


def _with_holes(name: str) -> Iterator[str]:
    """A name in pieces, with a zero character wherever a row's value goes: `adds %i`, `adds ${a}`, `"adds " + a`."""
    first, *others = _HOLE.split(name)
    yield first
    for piece in others:
        yield from ("\0", piece)


def _fit(test: LocatedTest, result: TestResult) -> tuple[int, bool, int]:
    """Tells namesakes apart, by their groups and then by their very spelling."""
    words = set(re.findall(r"\w+", result.title))
    groups = sum(1 if words.issuperset(re.findall(r"\w+", group)) else -1 for group in test.groups)
    return groups, test.name in result.name, len(test.name)


def _squashed(text: str) -> str:
    return _SEPARATORS.sub("", text)
