"""The edits to a change's test code that look like a weakening, and that the model does not show."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from functools import cache
from typing import NamedTuple

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.finding import Unchecked
from checks.core.roles import is_code
from checks.core.text import lines_of
from checks.masking.unaccounted.deleted import plainly_deleted
from checks.masking.unaccounted.modelled import PathLine, lines_at, lines_of_unmatched, lines_read
from checks.masking.unaccounted.signs import CHECK, LONGEST_LINE, SWITCH, WORD, Sign, may_stop_old_tests
from checks.suite.project import Project
from checks.suite.suites import Suites

_ALWAYS_TESTS = (".feature", ".bats", ".robot")
NO_SUITE = re.compile(r"(^|/)(fixtures?|__fixtures__|node_modules|vendor|third[-_]party)/|\.min\.js$")
_OPENS_COMMENT = re.compile(r"""^(/\*(?!\*)|=begin|\"\"\"|''')""")


class UnmodelledEdits(NamedTuple):
    deleted: list[Sign]  # checks that are simply gone
    lost: list[Sign]  # the other statements that read as a check, and are gone or altered
    switches: list[Sign]
    unchecked: list[Unchecked]


class _File(NamedTuple):
    """A changed file's path on each side. They differ if it has moved."""

    old: str
    new: str


def unmodelled_edits(change: Change, suites: Suites, vanished: Callable[[], Set[str]]) -> UnmodelledEdits:
    """`vanished` gives the names and values that the change takes out of the product."""
    tests = suites.affected
    named = (path for path in change.files if change.role(path).is_test_code or path.endswith(_ALWAYS_TESTS))
    unread = (path for path in named if is_code(path) and not is_known(path))
    paths = [path for path in (*tests.files, *unread) if not NO_SUITE.search(path)]
    # Where the head has a syntax error, a test that seems gone may only be hidden by it.
    before = [test for test in tests.before if test.path not in tests.broken]
    old = lines_read(before) | lines_of_unmatched(before, tests.after)
    new = lines_read(tests.after) | lines_of_unmatched(tests.after, tests.before)
    old |= lines_at(tests.respelled)
    moved_from, moved_to = suites.head.other_paths, suites.base.other_paths
    files = list(dict.fromkeys(_File(moved_from.get(path, path), moved_to.get(path, path)) for path in paths))
    suspects = {file for file in files if _is_worth_lexing(file, suites.base, suites.head, old, new)}
    if not suspects:
        return UnmodelledEdits([], [], [], [])
    from checks.masking.unaccounted.edits import LexedFiles, gained_checks, lost_checks, new_switches  # slow to load

    base, head = LexedFiles(suites.base, old), LexedFiles(suites.head, new)

    def lex(wanted: Iterable[_File]) -> None:
        among = [path for file in wanted for path in file]
        base.add(among)
        head.add(among)

    lex(sorted(suspects))
    lost, switches = lost_checks(base, head), new_switches(base, head)
    if lost or switches:  # they may only have moved
        others = (file for file in files if file not in suspects)
        lex(it for it in others if _may_hold(head.project, it.new, lost) or _may_hold(base.project, it.old, switches))
        lost, switches = _among(lost_checks(base, head), lost), _among(new_switches(base, head), switches)

    @cache
    def gained() -> list[Sign]:
        lex(files)
        return gained_checks(base, head)

    deleted = [sign for sign in plainly_deleted(lost, gained, suites) if vanished().isdisjoint(sign.words)]
    rest = [sign for sign in lost if sign not in deleted]
    return UnmodelledEdits(deleted, rest, switches, base.unchecked + head.unchecked)


def _may_hold(project: Project, path: str, signs: list[Sign]) -> bool:
    """Whether a file has all the words of one of the signs."""
    words = set(WORD.findall(project.text(path))) if signs else set()
    return any(words.issuperset(sign.words) for sign in signs)


def _among(signs: list[Sign], earlier: list[Sign]) -> list[Sign]:
    paths = {sign.path for sign in earlier}
    return [sign for sign in signs if sign.path in paths]


def _is_worth_lexing(file: _File, base: Project, head: Project, old: set[PathLine], new: set[PathLine]) -> bool:
    """Whether an edited line that the model has not read may be a sign, or part of one. Most changes have none."""
    before, after = ([line.strip() for line in lines_of(text)] for text in (base.text(file.old), head.text(file.new)))
    if file.old in base.unreadable or file.new in head.unreadable:
        return False
    if not is_known(file.new):
        return Counter(before) != Counter(after)
    was, now = _unread(file.old, before, old), _unread(file.new, after, new)
    removed = _code((was - now) & (Counter(before) - Counter(after)))
    concerns_old_tests = may_stop_old_tests(base.text(file.old), head.text(file.new))
    added = _code((now - was) & (Counter(after) - Counter(before))) if concerns_old_tests else ()
    has_switch = any(SWITCH.search(line) or _OPENS_COMMENT.match(line) for line in added)
    return has_switch or any(re.search(CHECK, line) for line in removed)


def _unread(path: str, lines: list[str], read: set[PathLine]) -> Counter[str]:
    return Counter(line for number, line in enumerate(lines, 1) if (path, number) not in read)


def _code(lines: Iterable[str]) -> Iterator[str]:
    """Those that are neither comments nor generated, with their strings emptied."""
    written = (line for line in lines if len(line) < LONGEST_LINE and not line.startswith(("// ", "# ")))
    return (re.sub(r"""(["']).*?\1""", '""', line) for line in written)
