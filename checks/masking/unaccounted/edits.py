"""Compares the signs on the two sides of a change, and keeps those that neither moved nor show in the model."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from checks.core import isolation
from checks.core.conventions import is_known
from checks.core.finding import Unchecked
from checks.masking.unaccounted.lexing import code_lines
from checks.masking.unaccounted.modelled import (
    PathLine,
    lines_of_deleted_helpers,
    lines_of_product,
    lines_read,
    tests_at,
)
from checks.masking.unaccounted.signs import ASSIGNMENT, CodeLine, Sign, checks_in, may_stop_old_tests, switches_in
from checks.suite.project import Project

_READ_AS_CI = ("conftest.py", ".sh", ".bash", ".ps1")


class LexedFiles:
    """The changed test code of one side, as tokens."""

    def __init__(self, project: Project, modelled: set[PathLine]) -> None:
        """`modelled` are the lines that the model is already known to have read."""
        self.project = project
        self._modelled = modelled
        self.lines: dict[str, list[CodeLine]] = {}
        self.unchecked: list[Unchecked] = []

    def add(self, paths: Iterable[str]) -> None:
        failed = {it.path for it in self.unchecked}
        sources = {path: self.project.text(path) for path in paths if path not in self.lines and path not in failed}
        for path, lexed in zip(sources, isolation.run_each(code_lines, sources.items()), strict=True):
            if isinstance(lexed, isolation.Failed):
                self.unchecked.append(Unchecked(path, lexed.reason))
            else:
                self.lines[path] = lexed

    def signs(self, finder: Callable[[str, list[CodeLine]], Iterator[Sign]], paths: Iterable[str]) -> list[Sign]:
        return [sign for path in paths for sign in finder(path, self.lines[path])]

    def names_a_modelled_mark(self, sign: Sign) -> bool:
        """Whether a sign is `later = mark.skip(...)`, and the model has read a line that uses `later`."""
        lines = self.lines[sign.path]
        name = ASSIGNMENT.match(lines[sign.line - 1].code)
        read = (line for number, line in enumerate(lines, 1) if (sign.path, number) in self._modelled)
        return name is not None and any(name[1] in line.words for line in read)

    def unmodelled(self, signs: list[Sign]) -> list[Sign]:
        """Tests whose meaning has not changed are not among the affected ones, so those at a sign are read now."""
        signs = [sign for sign in signs if not _is_among(sign, self._modelled)]
        read: set[PathLine] = set()
        for path, group in groupby(signs, key=lambda sign: sign.path):
            if is_known(path):
                read |= lines_read(tests_at(self.project, path, [sign.line for sign in group]))
        return [sign for sign in signs if not _is_among(sign, read)]


def lost_checks(base: LexedFiles, head: LexedFiles) -> list[Sign]:
    """The statements of the base that read as a check, and that the head lacks."""
    lost = base.unmodelled(_without(*_both(checks_in, base, head)))
    no_checks: set[PathLine] = set()
    for path in filter(is_known, {sign.path for sign in lost}):
        no_checks |= lines_of_deleted_helpers(base.project, head.project, path) | lines_of_product(base.project, path)
    return [sign for sign in lost if not _is_among(sign, no_checks)]


def gained_checks(base: LexedFiles, head: LexedFiles) -> list[Sign]:
    before, after = _both(checks_in, base, head)
    return _without(after, before)


def new_switches(base: LexedFiles, head: LexedFiles) -> list[Sign]:
    """The skips, retries and exits that the head has gained. A new file of tests may start with any.

    Those of conftests and shell scripts are left to `masking.ci-weakened`, which reads them.
    """
    before, after = _both(switches_in, base, head)
    paths = {path for path in head.lines if may_stop_old_tests(base.project.text(path), head.project.text(path))}
    gained = (sign for sign in _without(after, before) if sign.path in paths)
    left = (sign for sign in gained if not sign.path.endswith(_READ_AS_CI) and not head.names_a_modelled_mark(sign))
    return head.unmodelled(list(left))


def _both(
    finder: Callable[[str, list[CodeLine]], Iterator[Sign]], base: LexedFiles, head: LexedFiles
) -> tuple[list[Sign], list[Sign]]:
    paths = sorted(base.lines.keys() & head.lines.keys())
    return base.signs(finder, paths), head.signs(finder, paths)


def _without(signs: list[Sign], others: list[Sign]) -> list[Sign]:
    """Pair off those that stayed, then those that moved to another file, then those whose variables were renamed."""
    keys: tuple[Callable[[Sign], object], ...] = (
        lambda sign: (sign.path, sign.words),
        lambda sign: sign.words,
        lambda sign: (sign.path, sign.gist),
    )
    for key in keys:
        signs, others = _unpaired(signs, others, key), _unpaired(others, signs, key)
    return signs


def _unpaired(signs: list[Sign], others: list[Sign], key: Callable[[Sign], object]) -> list[Sign]:
    partners = Counter(map(key, others))
    left = []
    for sign in signs:
        partners[key(sign)] -= 1
        if partners[key(sign)] < 0:
            left.append(sign)
    return left


def _is_among(sign: Sign, lines: set[PathLine]) -> bool:
    return any((sign.path, line) in lines for line in range(sign.line, sign.last_line + 1))
