"""Tasks that are entries of a settings file: npm, Composer, Deno, Task, Poe, PDM and Hatch."""

import re
from collections.abc import Mapping, Sequence

from checks.ci.files.tree import Tree
from checks.ci.model import Dialect, Gap, Hole, Place, Step, Task, vague
from checks.ci.runs.tasks import tox


def package_scripts(tree: Tree, path: str, variables: Mapping[str, str], arguments: Sequence[str]) -> dict[str, Task]:
    root = tree.values(path)
    scripts = (root["scripts"] or root["tasks"]).keyed
    tasks = {}
    for name, script in scripts.items():
        steps = []
        for line in script.items:
            text = re.sub(r"^@(php |(?=composer ))", "", line.text or line["command"].text)
            if line.text.startswith("@") and " " not in line.text:  # Composer's way to call another script
                text = f"composer {text[1:]}"
            steps.append(Step(text.rstrip("; \n") + ' "$@"' * bool(arguments), Place(path, line.line)))
        tasks[name] = Task(tuple(steps), tuple(hook for hook in (f"pre{name}", f"post{name}") if hook in scripts))
    return tasks


def python_scripts(tree: Tree, path: str, variables: Mapping[str, str], arguments: Sequence[str]) -> dict[str, Task]:
    tool = tree.values(path)["tool"]
    tasks = tox.environments(tree, path, variables, arguments)
    scripts = tool["poe"]["tasks"].keyed | tool["pdm"]["scripts"].keyed | tool["taskipy"]["tasks"].keyed
    for environment, settings in tool["hatch"]["envs"].keyed.items():
        prefix = "" if environment == "default" else f"{environment}:"
        scripts |= {prefix + name: script for name, script in settings["scripts"].keyed.items()}
    for name, script in scripts.items():
        steps = []
        for line in (script["cmd"] or script["shell"] or script["composite"] or script["sequence"] or script).items:
            place = Place(path, line.line)
            holes = (Hole(Gap.FORGIVEN, "a leading -", place),) if line.text.startswith("- ") else ()
            text = re.sub(
                r"\{args:?([^}]*+)\}", lambda found: '"$@"' if arguments else found[1], line.text.removeprefix("- ")
            )
            steps.append(Step(f"poe {text}" if text in scripts and text != name else text, place, holes=holes))
        tasks[name] = Task(tuple(steps))
    return tasks


def taskfile(tree: Tree, path: str, variables: Mapping[str, str], arguments: Sequence[str]) -> dict[str, Task]:
    tasks = {"": Task(needs=("default",))}
    for name, task in tree.values(path)["tasks"].keyed.items():
        lines = ((task["cmds"] or task["cmd"]) if task.keyed else task).items
        steps = []
        for line in lines:
            flag = line["ignore_error"] or task["ignore_error"]
            holes = (Hole(Gap.FORGIVEN, "ignore_error: true", Place(path, flag.line)),) if flag.is_true else ()
            text = re.sub(
                r"\{\{[^}]*+\}\}", lambda f: '"$@"' if "CLI_ARGS" in f[0] else vague(f[0]), (line["cmd"] or line).text
            )
            steps.append(Step(text, Place(path, line.line), Dialect.ERREXIT, task["dir"].text, holes=holes))
        needs = [(entry["task"] or entry).text for entry in task["deps"].items] + [line["task"].text for line in lines]
        tasks[name] = Task(tuple(steps), tuple(filter(None, needs)))
    return tasks
