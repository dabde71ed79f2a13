import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from checks.core.conventions import is_known
from checks.core.finding import Finding, Severity, Side
from checks.core.roles import is_code
from checks.core.rule import Report, rule
from checks.core.text import counted, first_of, lines_of, shortened
from checks.masking.comparison import Masking
from checks.masking.unaccounted.build_files import is_unread_build, new_build_switches
from checks.masking.unaccounted.modelled import PathLine, lines_at, lines_of_unmatched, lines_read
from checks.masking.unaccounted.signs import CHECK, LONGEST_LINE, SWITCH, Sign
from checks.suite.project import Project

_MOST_EVIDENCE = 10
_ALWAYS_TESTS = (".feature", ".bats", ".robot")
_NO_SUITE = re.compile(r"(^|/)(fixtures?|__fixtures__|node_modules|vendor|third[-_]party)/|\.min\.js$")
_OPENS_COMMENT = re.compile(r"""^(/\*(?!\*)|=begin|\"\"\"|''')""")


@rule("masking.unaccounted", Severity.WARNING)
def unaccounted(masking: Masking) -> Iterator[Report]:
    """An edit looks like a weakening, in code that truegreen did not understand.

    The other rules judge what they could read. This one looks only at tokens: a statement that reads as a check is
    gone, or a skip, filter, retry or exit has arrived, and nothing that truegreen read has it. That happens in a
    language, framework or build tool that it does not know, and in valid code that a grammar misreads.

    Moved and reformatted statements, renamed variables, comments and strings are clean.

    Read the lines. If a check is lost or a test is switched off, restore it.
    """
    change, suites = masking.change, masking.comparison.suites
    for path in filter(is_unread_build, change.files):
        if path in change.base and not _NO_SUITE.search(path):
            signs = new_build_switches(path, suites.base.text(path), suites.head.text(path))
            yield from _findings(list(signs), suites.head, Side.HEAD)
    tests = suites.affected
    named = (path for path in change.files if change.role(path).is_test_code or path.endswith(_ALWAYS_TESTS))
    unread = (path for path in named if is_code(path) and not is_known(path))
    paths = [path for path in (*tests.files, *unread) if not _NO_SUITE.search(path)]
    # Where the head has a syntax error, a test that seems gone may only be hidden by it.
    before = [test for test in tests.before if test.path not in tests.broken]
    old = lines_read(before) | lines_of_unmatched(before, tests.after)
    new = lines_read(tests.after) | lines_of_unmatched(tests.after, tests.before)
    old |= lines_at(place for side, place in tests.respelled if side is Side.BASE)
    suspects = [path for path in paths if _is_worth_lexing(path, suites.base, suites.head, old, new)]
    if not suspects:
        return
    from checks.masking.unaccounted.edits import LexedFiles, lost_checks, new_switches  # few changes need the lexers

    base, head = LexedFiles(suites.base, suspects, old), LexedFiles(suites.head, suspects, new)
    if suspects != paths and (lost_checks(base, head) or new_switches(base, head)):  # they may only have moved
        base, head = LexedFiles(suites.base, paths, old), LexedFiles(suites.head, paths, new)
    yield from _findings(lost_checks(base, head), suites.base, Side.BASE)
    yield from _findings(new_switches(base, head), suites.head, Side.HEAD)
    yield from base.unchecked + head.unchecked


def _is_worth_lexing(path: str, base: Project, head: Project, old: set[PathLine], new: set[PathLine]) -> bool:
    """Whether an edited line that the model has not read may be a sign, or part of one. Most changes have none."""
    before, after = ([line.strip() for line in lines_of(side.text(path))] for side in (base, head))
    if path in base.unreadable or path in head.unreadable:
        return False
    removed, added = (Counter(one) - Counter(other) for one, other in ((before, after), (after, before)))

    def edited(lines: list[str], edits: Counter[str], read: set[PathLine]) -> Iterator[str]:
        unread = (line for number, line in enumerate(lines, 1) if line in edits and (path, number) not in read)
        return (re.sub(r"""(["']).*?\1""", '""', line) for line in unread if len(line) < LONGEST_LINE)

    if not is_known(path):
        return bool(removed or added)
    opens = any(SWITCH.search(line) or _OPENS_COMMENT.match(line) for line in edited(after, added, new) if before)
    return opens or any(map(CHECK.search, edited(before, removed, old)))


def _findings(signs: list[Sign], project: Project, side: Side) -> Iterator[Finding]:
    """One for each file."""
    for path, group in groupby(signs, key=lambda sign: sign.path):
        first, *more = found = list(group)
        lines = lines_of(project.text(path))
        written = [shortened(" ".join(lines[sign.line - 1 : sign.last_line])) for sign in found]
        what = (
            "A line that reads as a check is gone or altered"
            if side is Side.BASE
            else "A new line reads as a skip, filter, retry or exit"
        )
        others = f" The same holds for {counted(len(more), 'more line')}." if more else ""
        yield Finding(
            f"{what}, in code that truegreen did not understand: {written[0]}{others}",
            "Make sure that no test checks less than before.",
            path,
            first.line,
            side,
            tokens=(side.value, *(word for sign in found for word in sign.words)),
            evidence=first_of(
                [f"line {sign.line}: {text}" for sign, text in zip(found, written, strict=True)], _MOST_EVIDENCE
            )
            if more
            else (),
            last_line=first.last_line,
        )
