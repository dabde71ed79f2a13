"""A finding's excerpts as the rows of a unified diff, for the terminal and for Markdown."""

from collections.abc import Iterator
from typing import NamedTuple

from checks.core.finding import Finding
from checks.core.text import one_line, visible


class DiffRow(NamedTuple):
    sign: str  # "-", "+", " ", or "@" for a row that names a file or stands for lines left out
    text: str


def rows_of(finding: Finding) -> Iterator[DiffRow]:
    """A removed line has its number at the base, and any other its number at the head."""
    width = max((len(str(line.number)) for excerpt in finding.excerpts for line in excerpt.lines), default=0)
    path = finding.path
    for rank, excerpt in enumerate(finding.excerpts):
        if excerpt.path != path:
            yield DiffRow("@", f"@@ {one_line(excerpt.path)}")
        elif rank:
            yield DiffRow("@", "@@ …")
        path = excerpt.path
        for line in excerpt.lines:
            text = visible(line.text).replace("\n", " ").expandtabs(4)
            yield DiffRow(line.sign, f"{line.sign} {line.number:>{width}}  {text}".rstrip())
