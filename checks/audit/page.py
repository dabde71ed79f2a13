"""An audit as one HTML page that loads nothing and runs no script."""

import os
import posixpath
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import squarify
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from checks.audit import tables
from checks.audit.model import FileAudit, Idleness, percent
from checks.audit.suite import Audit, effectiveness
from checks.core.grouping import grouped_by
from checks.core.text import counted, one_line


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


_MAP = Box(0, 0, 1120, 560)
_HEADING = 18  # room for a folder's name
_MOST_FOLDERS = 40
_MOST_RANKED = 10  # the least effective files, which are numbered on the map however small their tiles
# The lowest effectiveness of each shade, and its name. They run from blue to red and differ in lightness too.
_SHADES = ((1.0, "100%"), (0.95, "95% and up"), (0.8, "80% and up"), (0.5, "50% and up"), (0.0, "under 50%"))


class _Tile(NamedTuple):
    box: Box
    label: str
    file: FileAudit | None = None  # None for a folder's heading


def render(audit: Audit) -> str:
    loader = FileSystemLoader(os.path.dirname(__file__))
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"percent": percent, "counted": counted, "shade": _shade, "line": one_line}
    worst = [file for file in audit.least_effective_first[:_MOST_RANKED] if file.effectiveness < 1]
    return environment.get_template("page.html").render(
        audit=audit,
        name=os.path.basename(os.path.abspath(audit.target)),
        effectiveness=effectiveness(audit.files),
        lines=sum(file.verification for file in audit.files),
        idle=sum(len(file.idle) for file in audit.files),
        totals=tables.totals(audit),
        findings=grouped_by(audit.verdict.findings, lambda finding: finding.path),
        anchors={file.path: f"file-{at}" for at, file in enumerate(audit.files)},
        tiles=list(_tiles(audit)),
        worst=worst,
        ranks={file.path: rank for rank, file in enumerate(worst, 1)},
        why=_why,
        area=_MAP,
        shades=[name for _, name in _SHADES],
    )


def _why(file: FileAudit) -> str:
    """What a file's score comes from, in a sentence."""
    if not file.tests and file.effectiveness == 1:
        return "It holds no tests."
    if file.effectiveness == 1:
        return "No finding affects it, and every test runs and checks something."
    states = Counter(test.why for test in file.idle)
    skipped, empty = states[Idleness.SKIPPED], states[Idleness.CHECKS_NOTHING]
    causes = [
        counted(skipped, "skipped test") if skipped else "",
        f"{counted(empty, 'test')} with no check" if empty else "",
        counted(len(file.faults), "finding") if file.faults else "",
    ]
    share = f"{file.affected:,} of {counted(file.verification, 'verification line')}"
    return f"Not effective: {share}, because of {' and '.join(filter(None, causes))}."


def _shade(value: float) -> int:
    return next(at for at, (lowest, _) in enumerate(_SHADES) if value >= lowest)


def _tiles(audit: Audit) -> Iterator[_Tile]:
    folders = sorted(_by_folder(list(audit.files)).items(), key=lambda folder: -_weight(folder[1]))
    for (name, files), box in zip(folders, _tiled([_weight(files) for _, files in folders], _MAP), strict=True):
        gap = min(2, box.width / 4, box.height / 4)
        box = Box(box.left + gap, box.top + gap, box.width - 2 * gap, box.height - 2 * gap)
        if box.height > 3 * _HEADING and box.width > 50:
            yield _Tile(box._replace(height=_HEADING), name or ".")
            box = box._replace(top=box.top + _HEADING, height=box.height - _HEADING)
        files.sort(key=lambda file: -file.verification)
        for file, tile in zip(files, _tiled([_weight([file]) for file in files], box), strict=True):
            yield _Tile(tile, posixpath.basename(file.path) if tile.width > 48 and tile.height > 18 else "", file)


def _tiled(weights: list[int], box: Box) -> list[Box]:
    """One tile for each weight, as near to square as can be. The weights are above zero, the largest first."""
    tiles = squarify.squarify(squarify.normalize_sizes(weights, box.width, box.height), *box)
    return [Box(tile["x"], tile["y"], tile["dx"], tile["dy"]) for tile in tiles]


def _by_folder(files: list[FileAudit]) -> dict[str, list[FileAudit]]:
    """Folders as deep as can be shown apart."""

    def down_to(depth: int) -> dict[str, list[FileAudit]]:
        return grouped_by(files, lambda file: "/".join(file.path.split("/")[:-1][:depth]))

    return next(folders for folders in map(down_to, range(8, -1, -1)) if len(folders) <= _MOST_FOLDERS)


def _weight(files: list[FileAudit]) -> int:
    return sum(max(file.verification, 1) for file in files)
