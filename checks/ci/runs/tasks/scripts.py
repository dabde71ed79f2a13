"""Tasks that are entries of a settings file: npm, Composer, Deno, Task, Poe, PDM and Hatch."""

import re
from collections.abc import Mapping, Sequence

from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import BypassKind, CiStep, Dialect, FileLine, NamedTask, placeholder
from checks.ci.runs.services.keys import with_keys
from checks.ci.runs.tasks import tox


def package_scripts(
    side: ParsedFiles, path: str, variables: Mapping[str, str], arguments: Sequence[str]
) -> dict[str, NamedTask]:
    root = side.values(path)
    scripts = (root["scripts"] or root["tasks"]).keyed
    tasks = {}
    for name, script in scripts.items():
        steps = []
        for line in script.items:
            text = re.sub(r"^@(php |(?=composer ))", "", line.text or line["command"].text)
            if line.text.startswith("@") and " " not in line.text:  # Composer's way to call another script
                text = f"composer {text[1:]}"
            steps.append(CiStep(text.rstrip("; \n") + ' "$@"' * bool(arguments), FileLine(path, line.line)))
        tasks[name] = NamedTask(tuple(steps), tuple(hook for hook in (f"pre{name}", f"post{name}") if hook in scripts))
    return tasks


def python_scripts(
    side: ParsedFiles, path: str, variables: Mapping[str, str], arguments: Sequence[str]
) -> dict[str, NamedTask]:
    tool = side.values(path)["tool"]
    tasks = tox.environments(side, path, variables, arguments)
    scripts = tool["poe"]["tasks"].keyed | tool["pdm"]["scripts"].keyed | tool["taskipy"]["tasks"].keyed
    for environment, settings in tool["hatch"]["envs"].keyed.items():
        prefix = "" if environment == "default" else f"{environment}:"
        scripts |= {prefix + name: script for name, script in settings["scripts"].keyed.items()}
    for name, script in scripts.items():
        steps = []
        for line in (script["cmd"] or script["shell"] or script["composite"] or script["sequence"] or script).items:
            text = re.sub(
                r"\{args:?([^}]*+)\}", lambda found: '"$@"' if arguments else found[1], line.text.removeprefix("- ")
            )
            step = CiStep(f"poe {text}" if text in scripts and text != name else text, FileLine(path, line.line))
            steps.append(step.bypassed(BypassKind.FORGIVEN, "a leading -") if line.text.startswith("- ") else step)
        tasks[name] = NamedTask(tuple(steps))
    return tasks


def taskfile(
    side: ParsedFiles, path: str, variables: Mapping[str, str], arguments: Sequence[str]
) -> dict[str, NamedTask]:
    tasks = {"": NamedTask(needs=("default",))}
    for name, task in side.values(path)["tasks"].keyed.items():
        lines = ((task["cmds"] or task["cmd"]) if task.keyed else task).items
        steps = []
        for line in lines:
            text = re.sub(
                r"\{\{[^}]*+\}\}",
                lambda f: '"$@"' if "CLI_ARGS" in f[0] else placeholder(f[0]),
                (line["cmd"] or line).text,
            )
            step = CiStep(text, FileLine(path, line.line), Dialect.ERREXIT, task["dir"].text)
            steps.append(with_keys(with_keys(step, task), line))
        needs = [(entry["task"] or entry).text for entry in task["deps"].items] + [line["task"].text for line in lines]
        tasks[name] = NamedTask(tuple(steps), tuple(filter(None, needs)))
    return tasks
