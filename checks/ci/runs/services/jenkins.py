"""The `sh` and `bat` steps of a Jenkinsfile."""

import re
from collections.abc import Iterator

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import BypassKind, CiJob, CiStep, Dialect, FileLine, retrying
from checks.ci.runs.services.matrix import variant_of

_PIECE = re.compile(
    r"""//[^\n]*+|(?P<opens>\b(?:catchError|warnError|retry|when|if)\b[^{\n]*+)?\{|\}"""
    r"""|\b(?:sh|bat)\b[^'"\n]{0,60}+(?P<quote>'''|\"\"\"|['"])(?P<script>.{0,20000}?)(?P=quote)(?P<rest>[^\n{}]*+)""",
    re.S,
)


def jobs(side: ParsedFiles, path: str) -> Iterator[CiJob]:
    text = side.text(path)
    blocks = [CiStep("", FileLine(path, 1), Dialect.ERREXIT)]  # what each open brace does to the steps in it
    steps = []
    at, place = 0, FileLine(path, 1)
    for found in _PIECE.finditer(text):
        at, place = found.start(), place.below(text.count("\n", at, found.start()))
        if found["script"] is not None:
            steps.append(blocks[-1]._replace(script=found["script"], place=place))
        elif found[0].endswith("{") and not found[0].startswith("//"):
            blocks.append(_inside(blocks[-1], (found["opens"] or "").strip(), place))
            if found["opens"] and found["opens"].startswith("when"):  # it holds for the rest of its stage
                blocks[-2] = blocks[-1]
        elif found[0] == "}" and len(blocks) > 1:
            blocks.pop()
    yield CiJob(variant_of(path, "pipeline", {}), tuple(steps))


def _inside(outer: CiStep, opening: str, place: FileLine) -> CiStep:
    if tries := re.match(r"retry\D{0,20}(\d{1,6})", opening):
        return outer._replace(options=(*outer.options, retrying(str(int(tries[1]) - 1), opening, place)))
    if re.search("SUCCESS|warnError", opening):
        return outer.bypassed(BypassKind.FORGIVEN, opening, place)
    return outer.bypassed(BypassKind.SWITCHED, opening, place) if opening.startswith(("when", "if")) else outer
