"""CircleCI, with its reusable commands."""

import re
from collections.abc import Iterator

from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import Setting
from checks.ci.model import Bypass, BypassKind, CiJob, CiStep, Dialect, FileLine, placeholder, retrying
from checks.ci.runs.services.matrix import variant_of

_MOST_DEPTH = 3


def jobs(side: ParsedFiles, path: str) -> Iterator[CiJob]:
    root = side.values(path)
    listed = [entry for flow in root["workflows"].keyed.values() for entry in flow["jobs"].items]
    started = {entry.text or next(iter(entry.keyed), "") for entry in listed}
    for name, job in root["jobs"].keyed.items():
        idle = root["workflows"] and name not in started
        bypasses = (Bypass(BypassKind.NEVER, "no workflow that starts it", FileLine(path, job.line)),) if idle else ()
        bare = CiStep("", FileLine(path, job.line), Dialect.PIPEFAIL, "", job["environment"].texts, bypasses)
        yield CiJob(variant_of(path, name, {}, name), tuple(_steps(side, root, job["steps"], bare, 0)))
    for name in sorted(started - set(root["jobs"].keyed)):
        yield CiJob(variant_of(path, name, {}), (CiStep(f"uses {name}", FileLine(path, root["workflows"].line)),))
    if commands := root["test"]["override"].items:
        yield CiJob(
            variant_of(path, "test", {}), tuple(CiStep(line.text, FileLine(path, line.line)) for line in commands)
        )


def _steps(side: ParsedFiles, root: Setting, steps: Setting, bare: CiStep, depth: int) -> Iterator[CiStep]:
    side.keep_time()
    path = bare.place.path
    for step in steps.items if depth < _MOST_DEPTH else ():
        name = step.text or next(iter(step.keyed), "")
        body = step[name]
        if name == "run" and body["when"].text != "on_fail":
            command, reruns = body["command"] or body, body["max_auto_reruns"]
            script = re.sub(r"<<\s*+([\w.-]++)\s*+>>", lambda found: placeholder(found[1]), command.text)
            again = retrying(reruns.text, f"max_auto_reruns: {reruns.text}", FileLine(path, reruns.line))
            yield bare._replace(
                script=script,
                place=FileLine(path, command.line),
                variables={**bare.variables, **body["environment"].texts},
                options=(again,) if reruns else (),
            )
        elif name == "when" and body["condition"].is_false:
            bypass = Bypass(BypassKind.NEVER, "condition: false", FileLine(path, body["condition"].line))
            yield from _steps(side, root, body["steps"], bare._replace(bypasses=(*bare.bypasses, bypass)), depth + 1)
        elif "/" in name and "test" in name:
            yield bare._replace(script=f"uses {name}", place=FileLine(path, step.line))
        else:
            yield from _steps(side, root, root["commands"][name]["steps"] or body["steps"], bare, depth + 1)
