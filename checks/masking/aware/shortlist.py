"""Picks the changed product files that are worth parsing for test-aware code. Every check asks this."""

import re
from typing import NamedTuple

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.errors import Unreadable
from checks.core.roles import Role, is_code
from checks.core.text import lines_of
from checks.masking.aware.lines import ASKS_ABOUT_TESTS

_NAMES_TESTING = r"(?i)test(?<!latest)(?<!\.test(?=\())|jest|mocha|jasmine|rspec|[jxn]unit|phpunit|cypress|surefire"
_COMPARES_WITH_LITERAL = (
    r"""(==|\b(?i:equals?|case|when|in)|eql\?)[\s(\[{:-]*+["'\d]|["'\d]\s*+(==|\.(?i:equals))|^\s*+["'\d].*[=-]>"""
)
_LONGEST_LINE = 1_000  # a longer one is generated or minified
# Code that builds, shows or tests the product may know about tests.
_TOOLING = (
    r"(^|/)(scripts?|tools?|tasks|bin|ci|build|examples?|benchmarks?|vendor|node_modules|config|settings|environments)/"
    r"|(^|[/._-])(config|conf|settings|setup|build|gulpfile|manage)\.\w+$"
)


class Suspect(NamedTuple):
    path: str
    new_lines: frozenset[int]  # at the head
    asking: dict[int, str]  # those whose text shows that they ask about the test run


def suspect_files(change: Change) -> list[Suspect]:
    """The product files with a new line that names a test runner, or compares something with a literal."""
    paths = [path for path in change.changed(Role.PRODUCT) if is_code(path) and not re.search(_TOOLING, path)]
    change.head.load(paths)
    suspects = []
    for path in paths:
        try:
            before, after = (lines_of(side.text(path) or "") for side in (change.base, change.head))
        except Unreadable:
            continue  # too large to be written by hand
        known = {line.strip() for line in before}
        new = {number: line for number, line in enumerate(after, 1) if line.strip() not in known}
        code = {number: line.strip() for number, line in new.items() if _is_written_code(line)}
        asking = {number: line for number, line in code.items() if re.search(ASKS_ABOUT_TESTS, line)}
        if asking or (is_known(path) and any(map(_is_suspect, code.values()))):
            suspects.append(Suspect(path, frozenset(new), asking))
    return suspects


def _is_written_code(line: str) -> bool:
    return len(line) < _LONGEST_LINE and not line.lstrip().startswith(("//", "# ", "*", "/*"))


def _is_suspect(line: str) -> bool:
    return bool(re.search(_NAMES_TESTING, line) or re.search(_COMPARES_WITH_LITERAL, line))
