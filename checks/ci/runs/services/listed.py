"""Services whose jobs are plain lists of commands."""

import re
from collections.abc import Iterator

from checks.ci.files.tree import Tree
from checks.ci.files.values import Value
from checks.ci.model import Dialect, Gap, Hole, Job, Place, Step
from checks.ci.runs.services.matrix import lane_of


def jobs(tree: Tree, path: str) -> Iterator[Job]:
    """Bitbucket Pipelines, Buildkite, Cirrus, Drone and Woodpecker."""
    for trail, node in tree.values(path).walk():
        keys = [key for key in node.keyed if key in ("commands", "command") or re.fullmatch(r"(\w+_)?script", key)]
        found = (
            (Gap.FORGIVEN, "soft_fail", node["soft_fail"].is_true),
            (Gap.FORGIVEN, "allow_failures", node["allow_failures"].is_true),
            (Gap.FORGIVEN, "failure", node["failure"].text == "ignore"),
            (Gap.NEVER, "skip", node["skip"].is_true),
            (Gap.NEVER, "trigger", node["trigger"].text == "manual"),
        )
        holes = tuple(Hole(gap, f"{k}: {node[k].text}", Place(path, node[k].line)) for gap, k, holds in found if holds)
        scripts = [node[key].items for key in keys if node[key].items]
        if scripts:
            steps = (Step(joined(lines), Place(path, lines[0].line), Dialect.ERREXIT, holes=holes) for lines in scripts)
            yield Job(lane_of(path, node["name"].text or node["label"].text or ".".join(trail), {}), tuple(steps))


def joined(lines: list[Value]) -> str:
    """A list of commands as the one script that it becomes, each on its own line of the file where that can be."""
    script, row = "", lines[0].line - 1
    for line in lines:
        gap = line.line - row if 0 < line.line - row < 50 else 1
        script += "\n" * gap + line.text
        row += gap + line.text.count("\n")
    return script[1:]
