"""Azure Pipelines, with its local templates."""

import re
from collections.abc import Iterator, Mapping

from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import Setting
from checks.ci.model import Bypass, BypassKind, CiJob, CiStep, Dialect, FileLine, from_root, placeholder, retrying
from checks.ci.runs.services.matrix import variant_of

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


def jobs(side: ParsedFiles, path: str) -> Iterator[CiJob]:
    yield from _jobs(side, side.values(path), path, CiStep("", FileLine(path, 1)), 0)


def _jobs(side: ParsedFiles, node: Setting, root: str, bare: CiStep, depth: int) -> Iterator[CiJob]:
    side.keep_time()
    bare = _with_settings(node, bare)
    if node["steps"]:
        name = node["job"].text or "build"
        for label, leg in (node["strategy"]["matrix"].keyed or {"": Setting()}).items():
            variables = {**bare.variables, **leg.texts}
            variant = variant_of(root, name, {"leg": Setting(label)}, _filled(node["pool"]["vmImage"].text, variables))
            yield CiJob(variant, tuple(_steps(side, node["steps"], bare._replace(variables=variables), depth)))
    for child in node["stages"].items + node["jobs"].items + node["extends"].items:
        yield from _jobs(side, child, root, bare, depth)
    if node["template"] and depth < _MOST_DEPTH:
        used = from_root(bare.place.path.rpartition("/")[0], node["template"].text).lstrip("/")
        if used not in side:
            yield CiJob(variant_of(root, used, {}), (bare._replace(script=f"uses {used}"),))
        yield from _jobs(side, side.values(used), root, bare._replace(place=FileLine(used, 1)), depth + 1)


def _steps(side: ParsedFiles, steps: Setting, outer: CiStep, depth: int) -> Iterator[CiStep]:
    side.keep_time()
    path = outer.place.path
    for step in steps.items:
        bare = _with_settings(step, outer)
        shell = next((key for key in _SHELLS if step[key]), None)
        if shell:
            script, place = _filled(step[shell].text, bare.variables), FileLine(path, step[shell].line)
            yield bare._replace(script=script, place=place, dialect=_SHELLS[shell])
        elif form := _TASKS.get(step["task"].text.partition("@")[0]):
            script = "".join(step["inputs"][p].text if at % 2 else p for at, p in enumerate(re.split("[{}]", form)))
            yield bare._replace(script=_filled(script, bare.variables), place=FileLine(path, step.line))
        elif step["template"] and depth < _MOST_DEPTH:
            used = from_root(path.rpartition("/")[0], step["template"].text).lstrip("/")
            yield from _steps(side, side.values(used)["steps"], bare._replace(place=FileLine(used, 1)), depth + 1)


def _with_settings(node: Setting, bare: CiStep) -> CiStep:
    path = bare.place.path
    found = (
        (BypassKind.FORGIVEN, "continueOnError", node["continueOnError"].is_true),
        (BypassKind.NEVER, "enabled", node["enabled"].is_false),
        (BypassKind.NEVER, "condition", node["condition"].is_false),
    )
    bypasses = [
        Bypass(kind, f"{key}: {node[key].text}", FileLine(path, node[key].line)) for kind, key, holds in found if holds
    ]
    count = node["retryCountOnTaskFailure"]
    again = retrying(count.text, f"retryCountOnTaskFailure: {count.text}", FileLine(path, count.line))
    variables = {**bare.variables, **node["variables"].texts, **node["env"].texts}
    return bare._replace(bypasses=(*bare.bypasses, *bypasses), options=(again,) if count else (), variables=variables)


def _filled(text: str, variables: Mapping[str, str]) -> str:
    return re.sub(
        r"\$\(([\w.]++)\)|\$\{\{[^}]*+\}\}", lambda found: variables.get(found[1], placeholder(found[0])), text
    )
