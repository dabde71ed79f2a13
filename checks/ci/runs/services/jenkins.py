"""The `sh` and `bat` steps of a Jenkinsfile."""

import re
from collections.abc import Iterator

from checks.ci.files.tree import Tree
from checks.ci.model import Dialect, Gap, Hole, Job, Meaning, Option, Place, Step
from checks.ci.runs.services.matrix import lane_of

_PIECE = re.compile(
    r"""//[^\n]*+|(?P<opens>\b(?:catchError|warnError|retry)\b[^{\n]*+)?\{|\}"""
    r"""|\b(?:sh|bat)\b[^'"\n]{0,60}+(?P<quote>'''|\"\"\"|['"])(?P<script>.{0,20000}?)(?P=quote)(?P<rest>[^\n{}]*+)""",
    re.S,
)


def jobs(tree: Tree, path: str) -> Iterator[Job]:
    text = tree.text(path)
    blocks: list[tuple[str, Place]] = []
    steps = []
    at, place = 0, Place(path, 1)
    for found in _PIECE.finditer(text):
        at, place = found.start(), place.below(text.count("\n", at, found.start()))
        if found["script"] is not None:
            holes = [Hole(Gap.FORGIVEN, head, where) for head, where in blocks if re.search("SUCCESS|warnError", head)]
            tries = [(re.search(r"retry\D{0,20}(\d{1,6})", head), head, where) for head, where in blocks]
            options = [Option(Meaning.RETRIES, str(int(n[1]) - 1), head, where) for n, head, where in tries if n]
            steps.append(Step(found["script"], place, Dialect.ERREXIT, holes=tuple(holes), options=tuple(options)))
        elif found[0].endswith("{") and not found[0].startswith("//"):
            blocks.append(((found["opens"] or "").strip(), place))
        elif found[0] == "}":
            del blocks[-1:]
    yield Job(lane_of(path, "pipeline", {}), tuple(steps))
