"""Splitting a change into its tests and its code, so that either side's tests can be laid over the other's code.

The tests are the test code, its helpers and data, and the runner's settings. All else is the code.
"""

import json
import posixpath
import re
from typing import NamedTuple

from checks.core.change import Change
from checks.core.finding import Side
from checks.core.roles import Role
from checks.suite.outline import outline
from checks.suite.suites import Suites

_RUNNER_SETTINGS = re.compile(
    r"(^|/)(\.?pytest\.(ini|toml)|(jest|vitest|playwright|cypress|karma|wdio)[\w.-]*\.(conf|config|workspace)\b[\w.-]*"
    r"|\.mocharc\.\w+|mocha\.opts|\.rspec|phpunit[\w.]*\.xml(\.dist)?|nextest\.toml|junit-platform\.properties"
    r"|testng\.xml|xunit\.runner\.json|[\w.-]*\.runsettings)$"
)
_SNAPSHOT = re.compile(r"(?:^|/)__snapshots__/([^/]+)\.(?:snap|ambr)$|(?:^|/)([^/]+)-snapshots/")
_ONLY_IMPORTED = re.compile(r"(?<!conftest)(?<!__init__)\.py$")  # other runners may load any helper unasked
_PACKAGE_SETTINGS = ("jest", "mocha", "ava")


class _Section(NamedTuple):
    """The part of a file that belongs to the tests, in a file whose rest belongs to the code."""

    file: re.Pattern[str]
    text: re.Pattern[str]
    may_be_appended: bool = True


def _section(file: str, text: str, may_be_appended: bool = True) -> _Section:
    return _Section(re.compile(file), re.compile(text, re.MULTILINE), may_be_appended)


_SECTIONS = (
    _section(r"(^|/)(pyproject\.toml|setup\.cfg|tox\.ini)$", r"^\[(tool[.:])?pytest\b.*(\n(?!\[[\w\[]).*)*\n?"),
    _section(r"\.rs$", r"^#\[cfg\(test\)\]\s*(#\[.*\s*)*(pub\S* )?mod \w+ \{\n(.*\n)*?\}\n?"),
    _section(r"\.gradle(\.kts)?$", r"^(tasks\.)?(test|(named|withType)\W+[tT]est\b.*) *\{\n(.*\n)*?\}\n?"),
    _section(r"(^|/)vite\.config\.\w+$", r"^( +|\t)test: \{\n(.*\n)*?\1\},?\n", may_be_appended=False),
    _section(
        r"(^|/)pom\.xml$",
        r"<plugin>\s*(<groupId>[^<]*</groupId>\s*)?<artifactId>maven-surefire-plugin<(?s:.*?)</plugin>",
        may_be_appended=False,
    ),
)


class Split(NamedTuple):
    whole: tuple[str, ...]  # the changed files that belong to the tests
    partly: tuple[str, ...]  # those of which a changed part does, such as pyproject.toml
    code_changed: bool

    @property
    def paths(self) -> tuple[str, ...]:
        return *self.whole, *self.partly


def split(change: Change) -> Split:
    whole, partly, code_changed = [], [], False
    for path in change.files:
        role = change.role(path)
        if role in (Role.TEST, Role.SUPPORT, Role.TEST_DATA) or _RUNNER_SETTINGS.search(path):
            whole.append(path)
            continue
        code_changed |= role is not Role.DOC
        if _has_section(path) and path in change.base and path in change.head:
            old, new = change.base.text(path) or "", change.head.text(path) or ""
            if with_tests_of(path, new, old) != with_tests_of(path, new, new):
                partly.append(path)
    return Split(tuple(whole), tuple(partly), code_changed)


def _has_section(path: str) -> bool:
    return posixpath.basename(path) == "package.json" or any(each.file.search(path) for each in _SECTIONS)


def with_tests_of(path: str, code: str, tests: str) -> str:
    """One version of a file, with the part that belongs to the tests taken from another version."""
    section = next((each for each in _SECTIONS if each.file.search(path)), None)
    if section is None:
        return _package_with_tests_of(code, tests)
    wanted = iter([found[0].rstrip("\n") + "\n" for found in section.text.finditer(tests)])
    text = section.text.sub(lambda _: next(wanted, ""), code)
    return "\n".join([text, *wanted]) if section.may_be_appended else text


def _package_with_tests_of(code: str, tests: str) -> str:
    """In package.json, the runners' settings and the scripts named `test…` belong to the tests."""
    try:
        package, other = json.loads(code), json.loads(tests)
        scripts = {name: it for name, it in package.get("scripts", {}).items() if not name.startswith("test")}
        scripts |= {name: it for name, it in other.get("scripts", {}).items() if name.startswith("test")}
    except (ValueError, AttributeError):
        return code
    package = {key: value for key, value in package.items() if key not in _PACKAGE_SETTINGS}
    package |= {key: other[key] for key in _PACKAGE_SETTINGS if key in other}
    return json.dumps(package | {"scripts": dict(sorted(scripts.items()))}, indent=2)


def files_to_run(change: Change, suites: Suites, parts: Split, side: Side) -> tuple[str, ...] | None:
    """The test files of one side that the change affects, or None for the whole suite.

    A helper or a setting may act on any test without being named in it, as `conftest.py` does. A new file that
    nothing loads unasked acts only through the files that were edited to use it.
    """
    files = {test.path for test in (*suites.affected.before, *suites.affected.after)}
    for path in parts.paths:
        role = change.role(path)
        is_named_as_test = role is Role.TEST or posixpath.basename(path).startswith("test_")  # in `test_utils/` too
        if role.is_test_code and is_named_as_test and _holds_tests(path, suites):
            files.add(path)
        elif owners := _owners_of_snapshot(path, suites):
            files.update(owners)
        elif path in change.base or not _is_loaded_only_by_name(path, role):
            return None
    return tuple(sorted(path for path in files if path in suites.at(side).files))


def _is_loaded_only_by_name(path: str, role: Role) -> bool:
    return role is Role.TEST_DATA or (role is Role.SUPPORT and _ONLY_IMPORTED.search(path) is not None)


def _holds_tests(path: str, suites: Suites) -> bool:
    """A file that is named as a test and holds none is a helper, such as one with Mocha's root hooks or `TestMain`."""
    modules = list(filter(None, (project.partial_module(path) for project in suites.both)))
    return not modules or any(map(outline, modules))


def _owners_of_snapshot(path: str, suites: Suites) -> list[str]:
    """The test file of `__snapshots__/cart.test.js.snap`, or of a file in `cart.spec.ts-snapshots/`."""
    if not (found := _SNAPSHOT.search(path)):
        return []
    owner = posixpath.join(path[: found.start()], found[1] or found[2])
    return [each for each in (owner, f"{owner}.py") if any(each in project.files for project in suites.both)]
