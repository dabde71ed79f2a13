"""The `sh` and `bat` steps of a Jenkinsfile."""

import re
from collections.abc import Iterator

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import Bypass, BypassKind, CiJob, CiStep, Dialect, FileLine, retrying
from checks.ci.runs.services.matrix import variant_of

_PIECE = re.compile(
    r"""//[^\n]*+|(?P<opens>\b(?:catchError|warnError|retry)\b[^{\n]*+)?\{|\}"""
    r"""|\b(?:sh|bat)\b[^'"\n]{0,60}+(?P<quote>'''|\"\"\"|['"])(?P<script>.{0,20000}?)(?P=quote)(?P<rest>[^\n{}]*+)""",
    re.S,
)


def jobs(side: ParsedFiles, path: str) -> Iterator[CiJob]:
    text = side.text(path)
    blocks: list[tuple[str, FileLine]] = []
    steps = []
    at, place = 0, FileLine(path, 1)
    for found in _PIECE.finditer(text):
        at, place = found.start(), place.below(text.count("\n", at, found.start()))
        if found["script"] is not None:
            bypasses = [
                Bypass(BypassKind.FORGIVEN, head, where)
                for head, where in blocks
                if re.search("SUCCESS|warnError", head)
            ]
            tries = [(re.search(r"retry\D{0,20}(\d{1,6})", head), head, where) for head, where in blocks]
            options = [retrying(str(int(n[1]) - 1), head, where) for n, head, where in tries if n]
            steps.append(
                CiStep(found["script"], place, Dialect.ERREXIT, bypasses=tuple(bypasses), options=tuple(options))
            )
        elif found[0].endswith("{") and not found[0].startswith("//"):
            blocks.append(((found["opens"] or "").strip(), place))
        elif found[0] == "}":
            del blocks[-1:]
    yield CiJob(variant_of(path, "pipeline", {}), tuple(steps))
