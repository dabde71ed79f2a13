"""Services whose jobs are plain lists of commands."""

import re
from collections.abc import Iterator

from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import Setting
from checks.ci.model import Bypass, BypassKind, CiJob, CiStep, Dialect, FileLine
from checks.ci.runs.services.matrix import variant_of


def jobs(side: ParsedFiles, path: str) -> Iterator[CiJob]:
    """Bitbucket Pipelines, Buildkite, Cirrus, Drone and Woodpecker."""
    for trail, node in side.values(path).walk():
        keys = [key for key in node.keyed if key in ("commands", "command") or re.fullmatch(r"(\w+_)?script", key)]
        found = (
            (BypassKind.FORGIVEN, "soft_fail", node["soft_fail"].is_true),
            (BypassKind.FORGIVEN, "allow_failures", node["allow_failures"].is_true),
            (BypassKind.FORGIVEN, "failure", node["failure"].text == "ignore"),
            (BypassKind.NEVER, "skip", node["skip"].is_true),
            (BypassKind.NEVER, "trigger", node["trigger"].text == "manual"),
        )
        bypasses = tuple(
            Bypass(kind, f"{k}: {node[k].text}", FileLine(path, node[k].line)) for kind, k, holds in found if holds
        )
        scripts = [node[key].items for key in keys if node[key].items]
        if scripts:
            steps = (
                CiStep(joined(lines), FileLine(path, lines[0].line), Dialect.ERREXIT, bypasses=bypasses)
                for lines in scripts
            )
            yield CiJob(variant_of(path, node["name"].text or node["label"].text or ".".join(trail), {}), tuple(steps))


def joined(lines: list[Setting]) -> str:
    """A list of commands as the one script that it becomes, each on its own line of the file where that can be."""
    script, row = "", lines[0].line - 1
    for line in lines:
        down = line.line - row if 0 < line.line - row < 50 else 1
        script += "\n" * down + line.text
        row += down + line.text.count("\n")
    return script[1:]
