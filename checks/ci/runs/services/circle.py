"""CircleCI, with its reusable commands."""

import re
from collections.abc import Iterator

from checks.ci.files.tree import Tree
from checks.ci.files.values import Value
from checks.ci.model import Dialect, Gap, Hole, Job, Meaning, Option, Place, Step, vague
from checks.ci.runs.services.matrix import lane_of

_MOST_DEPTH = 3


def jobs(tree: Tree, path: str) -> Iterator[Job]:
    root = tree.values(path)
    listed = [entry for flow in root["workflows"].keyed.values() for entry in flow["jobs"].items]
    started = {entry.text or next(iter(entry.keyed), "") for entry in listed}
    for name, job in root["jobs"].keyed.items():
        idle = root["workflows"] and name not in started
        holes = (Hole(Gap.NEVER, "no workflow that starts it", Place(path, job.line)),) if idle else ()
        bare = Step("", Place(path, job.line), Dialect.PIPEFAIL, "", job["environment"].texts, holes)
        yield Job(lane_of(path, name, {}, name), tuple(_steps(tree, root, job["steps"], bare, 0)))
    for name in sorted(started - set(root["jobs"].keyed)):
        yield Job(lane_of(path, name, {}), (Step(f"uses {name}", Place(path, root["workflows"].line)),))
    if commands := root["test"]["override"].items:
        yield Job(lane_of(path, "test", {}), tuple(Step(line.text, Place(path, line.line)) for line in commands))


def _steps(tree: Tree, root: Value, steps: Value, bare: Step, depth: int) -> Iterator[Step]:
    tree.keep_time()
    path = bare.place.path
    for step in steps.items if depth < _MOST_DEPTH else ():
        name = step.text or next(iter(step.keyed), "")
        body = step[name]
        if name == "run" and body["when"].text != "on_fail":
            command, reruns = body["command"] or body, body["max_auto_reruns"]
            script = re.sub(r"<<\s*+([\w.-]++)\s*+>>", lambda found: vague(found[1]), command.text)
            again = Option(Meaning.RETRIES, reruns.text, f"max_auto_reruns: {reruns.text}", Place(path, reruns.line))
            yield bare._replace(
                script=script,
                place=Place(path, command.line),
                variables={**bare.variables, **body["environment"].texts},
                options=(again,) if reruns else (),
            )
        elif name == "when" and body["condition"].is_false:
            hole = Hole(Gap.NEVER, "condition: false", Place(path, body["condition"].line))
            yield from _steps(tree, root, body["steps"], bare._replace(holes=(*bare.holes, hole)), depth + 1)
        elif "/" in name and "test" in name:
            yield bare._replace(script=f"uses {name}", place=Place(path, step.line))
        else:
            yield from _steps(tree, root, root["commands"][name]["steps"] or body["steps"], bare, depth + 1)
