"""Finding the tests that a change may have affected. The rest are never read, so time follows the change."""

import posixpath
import re
from collections import Counter
from typing import NamedTuple

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.finding import Side
from checks.core.parallel import on_all_cores
from checks.core.roles import Role
from checks.suite.definitions import Causes, definitions, is_import, mentioned, with_users
from checks.suite.model import Place, Test
from checks.suite.moved_files import moved_files, other_set_up, unread
from checks.suite.outline import DeclaredTest, outline
from checks.suite.patches import patched_names
from checks.suite.project import BATCH, Project, batches, load_together
from checks.suite.readers import language_of
from checks.suite.reading import read
from checks.suite.repeated_hooks import without_repeated_hooks
from checks.suite.sameness import meaning_of, signature_of
from checks.suite.scope import Module
from checks.syntax.show import show

_MAY_CHECK = r"(?i)assert|expect|should|refute|skip|fail|fatal|error|panic|raise|throw|verif|requir|mark"
# A changed helper is judged through its callers. They all lose the same check, so a few of them show it.
_CALLER_FILES = 3
_EDITED_FILES = 20  # that are searched for unedited callers; the edited ones are read in any case
_CALLERS_IN_FILE = 5
_CALLERS_IN_MOVED_FILE = 2  # a move changes many imports, and seldom what they mean
_MINIFIED = 500  # characters a line, on average
_SHARED_BATCH = 10  # files, where there are enough for all the cores; with more, the cores would finish far apart
_HOPS = 3  # helper files between a changed one and a test


class AffectedTests(NamedTuple):
    """The tests that differ between the sides, and a few callers of each changed helper."""

    before: list[Test]
    after: list[Test]
    files: list[str]  # the changed files that hold test code
    redefined: list[str]  # those in which something other than a test changed
    broken: dict[str, int]  # those with a syntax error at the head, and its line
    misread: dict[tuple[Side, str], tuple[range, ...]]  # in each version of those, the lines that were not understood
    respelled: set[Place]  # the base's checks in the tests that were read, and mean what they meant


class _ChangedNames(NamedTuple):
    """The changed definitions of one file that other files may use."""

    path: str
    names: Causes


class _BatchResult(NamedTuple):
    """What a `_Finder` in another process hands back."""

    affected: AffectedTests
    changes: list[_ChangedNames]
    switched: list[str]
    read: set[tuple[str, int]]
    exhausted: set[str]
    sampled: dict[tuple[str, bool], set[str]]
    unreadable: tuple[dict[str, str], dict[str, str]]
    only_moved: dict[tuple[str, int], tuple[Test, Test]]


def find_affected(change: Change, base: Project, head: Project) -> AffectedTests:
    collected = [path for path in change.changed(Role.TEST) if (it := language_of(path)) and it.collects(path)]
    moved = moved_files(change, collected)
    head.other_paths, base.other_paths = moved, {old: new for new, old in moved.items()}
    return _Finder(change, base, head, moved).run()


def new_tests(change: Change, affected: AffectedTests) -> dict[str, set[str]]:
    """The titles of each file's new tests. A test that was renamed or moved is not new."""
    before, after = affected.before, affected.after
    names = {(test.path if test.path in change.head else None, test.name) for test in before}
    changed = (test for test in after if test.path in change.files)
    fresh = [test for test in changed if names.isdisjoint([(test.path, test.name), (None, test.name)])]
    bodies = {show(test.node.body) for test in before} if fresh else set()
    titles: dict[str, set[str]] = {}
    for test in fresh:
        if not bodies or show(test.node.body) not in bodies:
            titles.setdefault(test.path, set()).add(test.title)
    return titles


class _Finder:
    """Compares each changed file with its other version, then follows its changed helpers to their callers."""

    def __init__(self, change: Change, base: Project, head: Project, moved: dict[str, str]) -> None:
        self.change = change
        self.moved = moved
        self._only_moved: dict[tuple[str, int], tuple[Test, Test]] = {}  # by the same keys as `_read`
        self.base, self.head = base, head
        self.result = AffectedTests([], [], [], [], {}, {}, set())
        self._read: set[tuple[str, int]] = set()
        self._exhausted: set[str] = set()  # files with many tests, all read: they show what a helper lost
        self._sampled: dict[tuple[str, bool], set[str]] = {}  # for each use, the files in which its callers were read

    def run(self) -> AffectedTests:
        paths = [path for path in self.change.files if is_known(path)]
        if len(paths) > BATCH:  # before any fork: list the trees, and let a partial clone fetch in one request
            self.change.base.fetch_with(self.change.head, paths)
        left = set(self.moved.values())
        self.result.files.extend(self.moved.values())
        paths = [path for path in paths if path not in left]
        changes, switched = [], []
        size = _SHARED_BATCH if len(paths) > 2 * BATCH else BATCH
        for batch in on_all_cores(self._compare_batch, list(batches(paths, size))):
            changes += batch.changes
            switched += batch.switched
            self._absorb(batch)
        changes += [self._compare(path, {}) for path in dict.fromkeys(switched)]
        for _ in range(_HOPS):
            changes = self._follow([edited for edited in changes if edited.names])
        for key, (old, new) in self._only_moved.items():
            if key not in self._read:
                self.result.before.append(old)
                self.result.after.append(new)
        return self.result

    def _compare_batch(self, paths: list[str]) -> _BatchResult:
        """Compare a batch of changed files with themselves. This may run in another process."""
        self._release()
        earlier = [self.moved[path] for path in paths if path in self.moved]
        self.base.files.load([*paths, *earlier])
        self.head.files.load(paths)
        tests = [path for path in paths if self.base.is_test_code(path) or self.head.is_test_code(path)]
        load_together([self.base, self.head], [*tests, *earlier, *self._set_up_files(tests)], partial=True)
        self.base.read_imports([*tests, *earlier])
        self.head.read_imports(tests)
        finder = _Finder(self.change, self.base, self.head, self.moved)
        finder.result.files.extend(tests)
        changes = [finder._compare(path, {}) for path in tests]
        unreadable = self.base.unreadable, self.head.unreadable
        done = finder._read, finder._exhausted, finder._sampled
        return _BatchResult(finder.result, changes, self._switched(tests), *done, unreadable, finder._only_moved)

    def _switched(self, paths: list[str]) -> list[str]:
        """Unchanged files whose tests these may switch off, as a Rust `mod` line does."""
        known = ((path, language) for path in paths if (language := language_of(path)))
        found = dict.fromkeys(other for path, it in known for other in it.switched_off(path, self.base, self.head))
        return [path for path in found if path not in self.change.files and not self.change.config.ignore.match(path)]

    def _set_up_files(self, paths: list[str]) -> list[str]:
        """Files such as conftest.py, which these tests need. Parsed in the same round, they keep every core busy."""
        language = language_of(paths[0]) if paths else None
        return self.head.set_up_files(paths[0]) if language and language.parses_partly else []

    def _absorb(self, batch: _BatchResult) -> None:
        mine, theirs = self.result, batch.affected
        mine.before.extend(theirs.before)
        mine.after.extend(theirs.after)
        mine.files.extend(theirs.files)
        mine.redefined.extend(theirs.redefined)
        mine.broken.update(theirs.broken)
        mine.misread.update(theirs.misread)
        mine.respelled.update(theirs.respelled)
        self._read |= batch.read
        self._exhausted |= batch.exhausted
        self._only_moved |= batch.only_moved
        for use, files in batch.sampled.items():
            self._sampled.setdefault(use, set()).update(files)
        for project, unreadable in zip((self.base, self.head), batch.unreadable, strict=True):
            project.unreadable.update(unreadable)

    def _release(self) -> None:
        self.base.release()
        self.head.release()

    def _follow(self, changes: list[_ChangedNames]) -> list[_ChangedNames]:
        """Read the callers of changed helpers. Those that are helpers themselves pass the change on."""
        if not changes:
            return []
        sources: dict[str, list[_ChangedNames]] = {}
        for edited in changes:
            for name in edited.names:
                sources.setdefault(name, []).append(edited)
        paths = [path for path in self.head.test_code if not self.change.config.ignore.match(path)]
        paths = [path for path in self.change.head.mentioning(sources, paths) if path not in self._exhausted]
        self.head.files.load(paths)
        passed_on = [
            self._compare(path, {}, whole=True) for edited in changes for path in self._tests_below(edited.path)
        ]
        searched = Counter[str]()
        for path in sorted(paths, key=lambda path: (path not in self.change.files, len(self.head.text(path)))):
            text = self.head.text(path)
            names: Causes = {}
            for name in mentioned(text, sources):
                for edited in sources[name]:
                    wanted = self._wanted(name, edited.names[name], path)
                    if wanted and self._sees(path, text, edited.path):
                        names[name] = names.get(name, frozenset()) | wanted
            if path in self.change.files and self.change.role(path) is Role.TEST:
                names = {name: causes for name, causes in names.items() if searched[name] < _EDITED_FILES}
                searched.update(names.keys())
            if names:
                self._release()
                passed_on.append(self._compare(path, names))
        return passed_on

    def _wanted(self, name: str, causes: frozenset[str], path: str) -> frozenset[str]:
        """The causes of which too few callers have been read."""
        seen = ((cause, self._sampled.get(_use(cause, name), set())) for cause in causes)
        return frozenset(cause for cause, files in seen if len(files - {path}) < _CALLER_FILES)

    def _sees(self, path: str, text: str, source: str) -> bool:
        """Whether a file may use another's definitions. It errs towards yes."""
        folder, name = posixpath.split(source)
        stem = name.partition(".")[0]
        stem = posixpath.basename(folder) if stem in ("index", "__init__", "mod") else stem
        language = language_of(source)
        if path == source or language is None:
            return False
        return (
            self.change.role(source) is not Role.TEST
            or stem in text
            or source in language.shared_files(path, self.base)
        )

    def _tests_below(self, path: str) -> list[str]:
        language = language_of(path)
        is_set_up = language is not None and language.is_shared_set_up(path)
        if not (is_set_up or _runs_automatically(path, self.head.text(path))):
            return []
        folder = path.removesuffix(posixpath.basename(path))
        below = (other for other in self.head.test_code if other.startswith(folder) and other != path)
        tests = sorted((other for other in below if self.change.role(other) is Role.TEST), key=len)
        return [other for other in tests[:50] if language and path in language.shared_files(other, self.head)][:2]

    def _compare(self, path: str, elsewhere: Causes, whole: bool = False) -> _ChangedNames:
        old_path = self.moved.get(path, path)
        old, new = self.base.partial_module(old_path), self.head.partial_module(path)
        if old_path in self.base.unreadable or path in self.head.unreadable:
            return _ChangedNames(path, {})
        if new and new.tree.broken and path in self.change.files:
            self.result.broken[path] = new.tree.broken
        for side, module in ((Side.BASE, old), (Side.HEAD, new)):
            if module and module.tree.misread:
                self.result.misread[side, module.path] = module.tree.misread
        before, after = (outline(module) if module else [] for module in (old, new))
        was, now = definitions(old, before), definitions(new, after)
        differing = [name for name in was | now if was.get(name) != now.get(name)]
        if differing and not elsewhere and not whole:
            self.result.redefined.append(path)
        mocked = patched_names(new) - patched_names(old) if self.change.role(path) is Role.SUPPORT else set()
        if old and new and path in self.moved:
            differing += sorted(other_set_up(old, new) - now.keys())
        changed = with_users({name: frozenset({f"{path}:{name}"}) for name in differing} | elsewhere, now)
        self._choose(path, _without_hidden(before, after, new), after, changed, whole or path in self.moved)
        if new and len(new.text) > _MINIFIED * len(new.lines):
            return _ChangedNames(path, {})  # its short names would match something in every test
        shared = {n: causes for n, causes in changed.items() if self._matters_elsewhere(path, was.get(n), now.get(n))}
        return _ChangedNames(path, shared | {name: frozenset({f"{path}:{name}"}) for name in mocked})

    def _choose(
        self, path: str, before: list[DeclaredTest], after: list[DeclaredTest], changed: Causes, whole: bool
    ) -> None:
        """Read the tests that differ, and some of those that use each changed definition."""
        sides = [[(signature_of(found), found) for found in side] for side in (before, after)]
        had, has = (Counter(signature for signature, _ in side) for side in sides)
        chosen = {signature for signature in had.keys() | has.keys() if had[signature] != has[signature]}
        callers = Counter[tuple[str, bool]]()
        most = _CALLERS_IN_MOVED_FILE if path in self.moved else _CALLERS_IN_FILE
        for signature in had if changed or whole else ():
            uses = [_use(cause, n) for n in mentioned(signature.text, changed) for cause in changed[n]]
            uses += [("", False)] * whole
            if signature in has and any(callers[use] < most for use in uses):
                callers.update(set(uses))
                chosen.add(signature)
        for use in callers:
            self._sampled.setdefault(use, set()).add(path)
        if len(has) > _CALLERS_IN_FILE and chosen >= has.keys():
            self._exhausted.add(path)
        if path in self.moved:
            chosen |= {signature for signature, count in had.items() if count > 1}
            olds = {signature: found for signature, found in sides[0] if signature not in chosen}
            for signature, found in (pair for pair in sides[1] if pair[0] in olds):
                self._only_moved[path, hash(signature)] = unread(olds[signature], path), unread(found, path)
        chosen = {signature for signature in chosen if (path, hash(signature)) not in self._read}
        self._read.update((path, hash(signature)) for signature in chosen)
        self._add([[found for signature, found in side if signature in chosen] for side in sides], most)

    def _add(self, sides: list[list[DeclaredTest]], most_callers: int) -> None:
        """A test that has to be abridged on one side is abridged on both, so that they can be compared."""
        pairs = [[(found, read(found)) for found in side] for side in sides]
        abridged = {test.title for side in pairs for _, test in side if test.abridged}
        before, after = (
            [read(found, True) if test.title in abridged and not test.abridged else test for found, test in side]
            for side in pairs
        )
        may_be_same = before and after and before[0].path == after[0].path
        had, has = ([meaning_of(test) if may_be_same else None for test in tests] for tests in (before, after))
        same = {meaning for meaning, _ in Counter(had).items() & Counter(has).items() if meaning}
        olds = [test for test, meaning in zip(before, had, strict=True) if meaning not in same]
        news = [test for test, meaning in zip(after, has, strict=True) if meaning not in same]
        compared, news = without_repeated_hooks(olds, news, most_callers)
        self.result.before.extend(compared)
        self.result.after.extend(news)
        kept = [test for test, meaning in zip(before, had, strict=True) if meaning in same]
        kept += (test for test, left in zip(olds, compared, strict=True) if not left.checks)
        self.result.respelled.update(check.place for test in kept for check in test.checks)

    def _matters_elsewhere(self, path: str, was: str | None, now: str | None) -> bool:
        """Whether a changed definition may alter what tests in other files check."""
        if was is None or is_import(was):
            return _runs_automatically(path, now or "")
        is_shared = self.change.role(path) is not Role.TEST or was.startswith("export const")
        return is_shared or bool("\n" in was and re.search(_MAY_CHECK, f"{was}{now}"))


def _without_hidden(before: list[DeclaredTest], after: list[DeclaredTest], new: Module | None) -> list[DeclaredTest]:
    """A test whose declaration still stands in lines that were not understood is out of sight, which is not gone."""
    if new is None or not new.tree.misread:
        return before
    unread = "\n".join(new.source(lines.start, lines.stop - 1) for lines in new.tree.misread)
    seen = {test.declared.name for test in after}
    missing = {test.declared.name for test in before} - seen
    hidden = {
        name for name in missing if re.search(rf"""(["'`]|(def|fun|func|fn|void) ){re.escape(name)}["'`(]""", unread)
    }
    return [test for test in before if test.declared.name not in hidden]


def _runs_automatically(path: str, source: str) -> bool:
    language = language_of(path)
    return bool(language and language.automatic_set_up and language.automatic_set_up.search(source))


def _use(cause: str, name: str) -> tuple[str, bool]:
    """Those that name an edited definition are sampled apart from those that may only reach it through another."""
    return cause, cause.endswith(f":{name}")
