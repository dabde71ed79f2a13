from collections.abc import Iterator
from itertools import groupby

from checks.core.finding import Finding, Severity, Side
from checks.core.rule import Report, rule
from checks.core.text import counted, first_of, lines_of, shortened
from checks.masking.comparison import Masking
from checks.masking.unaccounted.build_files import is_unread_build, new_build_switches
from checks.masking.unaccounted.find import NO_SUITE
from checks.masking.unaccounted.signs import Sign
from checks.suite.project import Project

_MOST_EVIDENCE = 10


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
        if path in change.base and not NO_SUITE.search(path):
            signs = new_build_switches(path, suites.base.text(path), suites.head.text(path))
            yield from _findings(list(signs), suites.head, Side.HEAD)
    edits = masking.comparison.unmodelled
    yield from _findings(edits.lost, suites.base, Side.BASE)
    yield from _findings(edits.switches, suites.head, Side.HEAD)
    yield from edits.unchecked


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
