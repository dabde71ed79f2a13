"""Which of the repository's test files a run takes, and whether a filter on names or tags touches a test."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import PICKED_PROJECT, CiRun, FileLine, OptionEffect, RunOption, has_placeholder
from checks.ci.runs.runners.patterns import glob
from checks.ci.runs.runners.table import BY_TOOL
from checks.core.conventions import is_known, may_hold_inline_tests
from checks.core.roles import Role

Files = frozenset[str]

_HOLDS_TESTS = re.compile(
    r"\b(def test|func Test|function test|(it|test|describe|specify|scenario|context)\b[\w.]{0,30}\s?[('\"`])"
    r"|@\w*Test\b|#\[[\w:]*test|\[\w*(Fact|Theory|Test)|\bvoid test|class \w*Test|Spec\("
)
_BROWSER_RUNNERS = {"playwright": "@playwright/test", "cypress": "cy.visit("}
_DECORATION = re.compile(r"\s*+(@|\[|#\[|\*|/\*|\)|$)")
_TEST_NAME = re.compile(r"::|(?<![a-z])tests?[_/A-Z]|Test")
_MOST_OPENED = 300


class FileSelection:
    """The test files that are on both sides of a change. A deleted one is another rule's, and a new one is no loss."""

    def __init__(self, base: ParsedFiles, head: ParsedFiles, role: Callable[[str], Role]) -> None:
        self.role = role
        self.base = base
        self.head = head
        self._files: dict[str, Files] = {}
        self._of_runs: dict[int, tuple[CiRun, Files]] = {}  # by identity, since a run holds a mapping

    @cached_property
    def _tests(self) -> tuple[str, ...]:
        return tuple(path for path in self.head.snapshot.paths if path in self.base and self._may_test(path))

    def _may_test(self, path: str) -> bool:
        return self.role(path) is Role.TEST or may_hold_inline_tests(path)

    def new_lines(self, path: str, word: str) -> list[FileLine]:
        """The lines of a file that hold a word, and that the base lacks."""
        old, new = set(self.base.text(path).split("\n")), self.head.text(path).split("\n")
        return [FileLine(path, at) for at, line in enumerate(new, 1) if word in line and line not in old]

    def test_lines(self, side: ParsedFiles, word: str) -> list[str]:
        """The lines of one side's tests and set-up code that hold a word."""
        code = (path for path in side.snapshot.paths if self.role(path) in (Role.TEST, Role.SUPPORT) and is_known(path))
        texts = map(side.text, side.snapshot.mentioning([word], code))
        return [line for text in texts for line in text.split("\n") if word in line]

    def matching(self, pattern: str, source: str = "") -> Files:
        """The test files that match a pattern. It comes from the change and may never finish, so it runs isolated."""
        if pattern not in self._files:
            self._files[pattern] = self.head.isolated(_search, (pattern, self._tests), source, frozenset())
        return self._files[pattern]

    def files(self, *runs: CiRun) -> Files:
        """The files that some runs may take. What cannot be known is taken to let every file through."""
        return frozenset().union(*{self._of_run(run) for run in runs if run.tool in BY_TOOL})

    def _of_run(self, run: CiRun) -> Files:
        if id(run) not in self._of_runs:
            projects = {pick.value for pick in run.picked_projects} or run.projects or {""}
            self._of_runs[id(run)] = run, frozenset().union(*(self.of_project(run, project) for project in projects))
        return self._of_runs[id(run)][1]

    def of_project(self, whole: CiRun, project: str) -> Files:
        """The files that one of a run's projects takes. Its own limits stand in place of the run's."""
        own = {option.group for option in whole.having(OptionEffect.ONLY) if project and option.project == project}
        shared = [o for o in whole.options if not o.project and not (o.effect is OptionEffect.ONLY and o.group in own)]
        run = whole._replace(options=(*shared, *(o for o in whole.options if project and o.project == project)))
        runner = BY_TOOL[run.tool]
        groups = self.limits(run)
        files = self.matching(runner.tests)
        if not groups.keys() & {"paths", "names", "roots"} and not run.having(OptionEffect.CONFIG):
            files &= self.matching(glob(".", run.folder))
        if runner.names and "names" not in groups:
            files &= self.matching(runner.names)
        for options in groups.values():
            if not any(map(self.is_unknown, options)):
                files &= frozenset().union(*(self.named(option) for option in options))
        return files.difference(*(self.named(option) for option in run.having(OptionEffect.IGNORE)))

    def limits(self, run: CiRun) -> dict[str, list[RunOption]]:
        groups: dict[str, list[RunOption]] = {}
        for option in run.having(OptionEffect.ONLY):
            if not option.guessed or (self.named(option) and re.search("test|spec|/", option.value)):
                groups.setdefault(option.group, []).append(option)
        if "paths" in groups:
            groups.pop("testpaths", None)
        return groups

    def named(self, option: RunOption) -> Files:
        return frozenset() if has_placeholder(option.value) else self.matching(option.pattern, option.place.path)

    def is_unknown(self, option: RunOption) -> bool:
        """Whether it cannot be told which files an option names: it has a variable, or names built output."""
        path = option.value.partition("::")[0].strip("./")
        is_absent = not self.named(option) and path not in self.head and path not in self.head.folders
        return has_placeholder(option.value) or (option.group == "paths" and is_absent)

    def unknowns(self, run: CiRun) -> set[str]:
        return {option.value for options in self.limits(run).values() for option in options if self.is_unknown(option)}

    def with_tests(self, files: Iterable[str], tool: str) -> list[str]:
        """The files that really hold tests for a runner. A few are enough to tell."""
        chosen = sorted(files)
        self.head.snapshot.load(chosen[:_MOST_OPENED])
        foreign = [sign for name, sign in _BROWSER_RUNNERS.items() if name != tool]
        texts = ((path, self.head.text(path)) for path in chosen[:_MOST_OPENED])
        found = [
            path for path, text in texts if _HOLDS_TESTS.search(text) and not any(sign in text for sign in foreign)
        ]
        return found + chosen[_MOST_OPENED:] if found else []

    def filtered_by(self, option: RunOption, run: CiRun) -> list[str]:
        """The files with old tests that a run's filter names. A run whose files are not known may take any."""
        files = self.files(run) if run.tool in BY_TOOL else self.matching("")
        if option.group != PICKED_PROJECT:
            return self.touched(files, option.value)
        if option.value in run.projects or run.runs_browsers:
            return self.with_tests(self.of_project(run, option.value), run.tool)
        return self.with_tests((path for path in files if option.value.lower() in path.lower()), run.tool)

    def is_out_of_sight(self, option: RunOption) -> bool:
        """Whether a filter spells out a test or a test file that the repository lacks, as in another checkout."""
        if option.effect is OptionEffect.IGNORE:
            name, paths = option.value.rpartition("/")[2], (*self.base.snapshot.paths, *self.head.snapshot.paths)
            spelled_out = re.fullmatch(r"\w[\w.-]*\.\w+", name) is not None and self.role(name) is Role.TEST
            return spelled_out and not any(path.endswith(name) for path in paths)
        path, _, name = option.value.partition("[")[0].rpartition("::")
        names_a_test = option.group == "name" and _TEST_NAME.search(option.value) and not has_placeholder(option.value)
        if not names_a_test or name in self.head or name.rstrip("/") in self.head.folders:
            return False
        code = filter(is_known, self.head.snapshot.paths)  # the script that holds the filter may be named as a test
        return not self.head.snapshot.mentioning(
            [name], [path] if path.endswith(".py") else filter(self._may_test, code)
        )

    def touched(self, files: Files, name: str) -> list[str]:
        """The files in which a name or a tag picks out a test that was there at the base."""
        if name == "testing.Short()":  # often asked in a harness that is no test file
            return self.head.snapshot.mentioning([name], (it for it in self.base.snapshot.paths if it.endswith(".go")))
        path, separator, rest = name.partition("::")
        by_path = [each for each in files if re.search("[./]", path) and path.strip("./") in each]
        if by_path and not separator:
            return sorted(by_path)
        word = max(re.findall(r"[\w @-]++", rest.partition("[")[0].rpartition("::")[2] or name), key=len, default="")
        word = re.split(r"[.#]", name)[-1].strip("*") if name.count(".") > 1 and not separator else word.strip()
        if len(word) < 2 or has_placeholder(name):
            return []
        named = [each for each in files if word in each.rpartition("/")[2]]
        mentioning = self.head.snapshot.mentioning([word], by_path or files)
        return sorted({*named, *(each for each in mentioning if self._marks_old_test(each, word))})

    def _marks_old_test(self, path: str, word: str) -> bool:
        old = {line.strip() for line in self.base.text(path).split("\n")}
        lines = self.head.text(path).split("\n")
        for at in (at for at, line in enumerate(lines) if word in line):
            marked = next((each for each in lines[at : at + 20] if not _DECORATION.match(each)), lines[at]).strip()
            unmarked = re.sub(rf"\W*{re.escape(word)}(: true)?", "", marked).strip()
            if marked in old or unmarked in old or "pytestmark" in lines[at]:
                return True
        return False


def _search(question: tuple[str, tuple[str, ...]]) -> Files:
    pattern, paths = question
    try:
        compiled = re.compile(pattern)
    except re.error:
        return frozenset()  # a form that only JavaScript knows
    return frozenset(path for path in paths if compiled.search(f"/{path}"))
