"""Azure Pipelines, with its local templates."""

import re
from collections.abc import Iterator, Mapping

from checks.ci.files.tree import Tree
from checks.ci.files.values import Value
from checks.ci.model import Dialect, Gap, Hole, Job, Meaning, Option, Place, Step, inside, vague
from checks.ci.runs.services.matrix import lane_of

_MOST_DEPTH = 3
_SHELLS = {
    "script": Dialect.PLAIN,
    "bash": Dialect.PLAIN,
    "pwsh": Dialect.POWERSHELL,
    "powershell": Dialect.POWERSHELL,
}
_TASKS = {
    "DotNetCoreCLI": "dotnet {command} {arguments}",
    "VSTest": "dotnet test",
    "Maven": "mvn {goals} {options}",
    "Gradle": "gradle {tasks} {options}",
    "Npm": "npm {customCommand}",
    "Bash": "{script}{filePath}",
    "CmdLine": "{script}",
}


def jobs(tree: Tree, path: str) -> Iterator[Job]:
    yield from _jobs(tree, tree.values(path), path, Step("", Place(path, 1)), 0)


def _jobs(tree: Tree, node: Value, root: str, bare: Step, depth: int) -> Iterator[Job]:
    tree.keep_time()
    bare = _with_settings(node, bare)
    if node["steps"]:
        name = node["job"].text or "build"
        for label, leg in (node["strategy"]["matrix"].keyed or {"": Value()}).items():
            variables = {**bare.variables, **leg.texts}
            lane = lane_of(root, name, {"leg": Value(label)}, _filled(node["pool"]["vmImage"].text, variables))
            yield Job(lane, tuple(_steps(tree, node["steps"], bare._replace(variables=variables), depth)))
    for child in node["stages"].items + node["jobs"].items + node["extends"].items:
        yield from _jobs(tree, child, root, bare, depth)
    if node["template"] and depth < _MOST_DEPTH:
        used = inside(bare.place.path.rpartition("/")[0], node["template"].text).lstrip("/")
        if used not in tree:
            yield Job(lane_of(root, used, {}), (bare._replace(script=f"uses {used}"),))
        yield from _jobs(tree, tree.values(used), root, bare._replace(place=Place(used, 1)), depth + 1)


def _steps(tree: Tree, steps: Value, outer: Step, depth: int) -> Iterator[Step]:
    tree.keep_time()
    path = outer.place.path
    for step in steps.items:
        bare = _with_settings(step, outer)
        shell = next((key for key in _SHELLS if step[key]), None)
        if shell:
            script, place = _filled(step[shell].text, bare.variables), Place(path, step[shell].line)
            yield bare._replace(script=script, place=place, dialect=_SHELLS[shell])
        elif form := _TASKS.get(step["task"].text.partition("@")[0]):
            script = "".join(step["inputs"][p].text if at % 2 else p for at, p in enumerate(re.split("[{}]", form)))
            yield bare._replace(script=_filled(script, bare.variables), place=Place(path, step.line))
        elif step["template"] and depth < _MOST_DEPTH:
            used = inside(path.rpartition("/")[0], step["template"].text).lstrip("/")
            yield from _steps(tree, tree.values(used)["steps"], bare._replace(place=Place(used, 1)), depth + 1)


def _with_settings(node: Value, bare: Step) -> Step:
    path = bare.place.path
    found = (
        (Gap.FORGIVEN, "continueOnError", node["continueOnError"].is_true),
        (Gap.NEVER, "enabled", node["enabled"].is_false),
        (Gap.NEVER, "condition", node["condition"].is_false),
    )
    holes = [Hole(gap, f"{key}: {node[key].text}", Place(path, node[key].line)) for gap, key, holds in found if holds]
    count = node["retryCountOnTaskFailure"]
    again = Option(Meaning.RETRIES, count.text, f"retryCountOnTaskFailure: {count.text}", Place(path, count.line))
    variables = {**bare.variables, **node["variables"].texts, **node["env"].texts}
    return bare._replace(holes=(*bare.holes, *holes), options=(again,) if count else (), variables=variables)


def _filled(text: str, variables: Mapping[str, str]) -> str:
    return re.sub(r"\$\(([\w.]++)\)|\$\{\{[^}]*+\}\}", lambda found: variables.get(found[1], vague(found[0])), text)
