"""A type checker or a linter that its settings switch off. One that CI drops or bypasses is a pair of runs."""

import re
from collections.abc import Iterator, Sequence

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import FileLine
from checks.masking.ci.loss import CiLoss, Doubt

_SWITCHED_OFF = re.compile(
    r"""^[^#/\n]{0,200}?(?P<switch>
        \b(strict|strictNullChecks|noImplicitAny|checkJs|TreatWarningsAsErrors)\b["']?\s*+[:=>]\s*+false
        | \b(noCheck|ignore_errors(?=\s*+=)|ignoreBuildErrors|ignoreDuringBuilds)\b["']?\s*+[:=]\s*+true
        | \btypeCheckingMode\W{1,6}off
        | --exit-zero\b | --issues-exit-code[= ]0
        | \b(jest|vitest|mocha|playwright)/[\w-]++["']?\s*+:\s*+\[?["']?(off|0)\b
    )""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)


def switched_off(paths: Sequence[str], base: ParsedFiles, head: ParsedFiles) -> Iterator[CiLoss]:
    """Only a file that was there counts: a new package may start with any settings."""
    for path in (path for path in paths if path in base and not path.endswith("tox.ini")):
        text = head.text(path)
        had = [_plain(found) for found in _SWITCHED_OFF.finditer(base.text(path))]
        for found in _SWITCHED_OFF.finditer(text):
            if _plain(found) in had:
                had.remove(_plain(found))
            else:
                place, written = FileLine(path, text.count("\n", 0, found.start()) + 1), _plain(found)
                message = f"A type or lint check is switched off: {written}."
                yield CiLoss(message, "Switch it on again, and fix what it finds.", place, written, Doubt.NOT_TESTS)


def _plain(found: re.Match[str]) -> str:
    return " ".join(re.sub(r"""["'\[]""", "", found["switch"]).split())
