"""Services whose file nests scripts in steps, jobs and stages: Azure, CircleCI, Bitbucket, Buildkite, Cirrus, Drone."""

import re
from collections.abc import Iterator

from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import Setting
from checks.ci.model import BypassKind, CiJob, CiStep, Dialect, FileLine, from_root, placeholder
from checks.ci.runs.services.keys import joined, with_keys
from checks.ci.runs.services.matrix import variant_of

_MOST_TEMPLATES = 3  # one inside another
_SCRIPT = re.compile(r"(\w+_)?script|commands?|run|bash|pwsh|powershell|override")
_VALUE = re.compile(r"\$\(([\w.]++)\)|\$\{\{[^}]*+\}\}|<<\s*+[\w.-]++\s*+>>")
# Azure's tasks that stand for a command, given their inputs.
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
    """Azure runs a job's steps on one machine. For the rest, each node with a script is a job."""
    dialect = Dialect.PLAIN if "azure" in path else Dialect.ERREXIT
    return _jobs(side, path, side.values(path), CiStep("", FileLine(path, 1), dialect), (), 0)


def circle_jobs(side: ParsedFiles, path: str) -> Iterator[CiJob]:
    """CircleCI's jobs run only where a workflow lists them, and under the filters that it gives there."""
    root = side.values(path)
    entries = (entry for flow in root["workflows"].keyed.values() for entry in flow["jobs"].items)
    started = {name: entry[name] for entry in entries for name in entry.keyed or [entry.text]}
    for name, job in (root["jobs"].keyed or {"test": root["test"]}).items():
        bare = with_keys(CiStep("", FileLine(path, job.line), Dialect.PIPEFAIL), started.get(name, Setting()))
        if root["workflows"] and name not in started:
            bare = bare.bypassed(BypassKind.NEVER, "no workflow that starts it")
        yield CiJob(variant_of(path, name, {}, name), tuple(_steps(side, job, bare, 0)))
    for name in sorted(started.keys() - root["jobs"].keyed.keys()):
        yield CiJob(variant_of(path, name, {}), (CiStep(f"uses {name}", FileLine(path, root["workflows"].line)),))


def _jobs(
    side: ParsedFiles, path: str, node: Setting, outer: CiStep, keys: tuple[str, ...], depth: int
) -> Iterator[CiJob]:
    side.keep_time()
    if any(map(_SCRIPT.fullmatch, node.keyed)) or (node["steps"] and "azure" in path):
        name = (node["job"] or node["name"] or node["label"]).text or ".".join(keys)
        for label, leg in (node["strategy"]["matrix"].keyed or {"": Setting()}).items():
            bare = outer._replace(variables={**outer.variables, **leg.texts})
            variant = variant_of(path, name, {"leg": Setting(label)}, _filled(node["pool"]["vmImage"].text, bare))
            yield CiJob(variant, tuple(_steps(side, node, bare, depth)))
        return
    bare = with_keys(outer, node)
    if node["template"] and depth < _MOST_TEMPLATES:
        used = _in_template(node, bare)
        if used.place.path not in side:
            yield CiJob(variant_of(path, used.place.path, {}), (bare._replace(script=f"uses {used.place.path}"),))
        yield from _jobs(side, path, side.values(used.place.path), used, keys, depth + 1)
    for key, value in node.keyed.items():
        for child in value.items:
            yield from _jobs(side, path, child, bare, (*keys, key), depth)


def _steps(side: ParsedFiles, node: Setting, outer: CiStep, depth: int) -> Iterator[CiStep]:
    side.keep_time()
    path = outer.place.path
    bare = with_keys(outer, node["when"] if node["when"]["steps"] else node)._replace(place=FileLine(path, node.line))
    name = node.text or next(iter(node.keyed), "")  # CircleCI calls a command by its name
    if form := _TASKS.get(node["task"].text.partition("@")[0]):
        script = re.sub(r"\{(\w+)\}", lambda key: node["inputs"][key[1]].text, form)
        yield bare._replace(script=_filled(script, bare))
    elif node["template"] and depth < _MOST_TEMPLATES:
        used = _in_template(node, bare)
        yield from _steps(side, side.values(used.place.path), used, depth + 1)
    elif (command := side.values(path)["commands"][name]) and depth < _MOST_TEMPLATES:
        yield from _steps(side, command, bare, depth + 1)
    elif "/" in name and "test" in name:
        yield bare._replace(script=f"uses {name}")
    for key, value in node.keyed.items():
        if _SCRIPT.fullmatch(key) and value.items and not value.keyed:
            dialect = Dialect.POWERSHELL if key in ("pwsh", "powershell") else bare.dialect
            place = FileLine(path, value.items[0].line)
            yield bare._replace(script=_filled(joined(value.items), bare), place=place, dialect=dialect)
        elif key in ("steps", "run", "when", "unless"):
            for child in (value["steps"] or value).items:
                yield from _steps(side, child, bare, depth)


def _in_template(node: Setting, bare: CiStep) -> CiStep:
    used = from_root(bare.place.path.rpartition("/")[0], node["template"].text).lstrip("/")
    return bare._replace(place=FileLine(used, 1))


def _filled(text: str, step: CiStep) -> str:
    return _VALUE.sub(lambda found: step.variables.get(found[1], placeholder(found[0])), text)
