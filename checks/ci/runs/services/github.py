"""GitHub Actions workflows, with the local workflows and composite actions that they use."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from checks.ci.files.tree import Tree
from checks.ci.files.values import MISSING, Value
from checks.ci.model import Dialect, Gap, Hole, Job, Meaning, Option, Place, Step, inside
from checks.ci.runs.runners.patterns import glob
from checks.ci.runs.services.expressions import UNSURE, Context, filled, truth, typed
from checks.ci.runs.services.matrix import MOST_LEGS, Leg, crossed, fits, flat, lane_of
from checks.core.roles import is_code

_BEFORE_MERGE = ("pull_request", "pull_request_target", "merge_group", "push")
_MOST_DEPTH = 4
_COMMAND_INPUTS = ("command", "run", "script", "test-script", "test-command", "coverageCommand", "cmd")
# Actions that stand for a command, given their inputs.
_ACTIONS = {
    "actions-rs/cargo": "cargo {command} {args}",
    "gradle/gradle-build-action": "gradle {arguments}",
    "eskatos/gradle-command-action": "gradle {arguments}",
    "burrunan/gradle-cache-action": "gradle {arguments}",
    "cypress-io/github-action": "cypress run",
    "pypa/cibuildwheel": "cibuildwheel",
}
_TESTING_ACTION = re.compile(r"(?i)(?<![a-z])(tests?|tox|nox|ci)\b")
_REPORTING_ACTION = re.compile(r"(?i)report|result|publish|upload|summary|setup|install|cache|comment")


class _Frame(NamedTuple):
    """What a job or a step inherits."""

    path: str
    events: tuple[str, ...]  # those of the workflow's that come before a merge
    context: Context
    holes: tuple[Hole, ...] = ()
    variables: Mapping[str, str] = {}
    defaults: Mapping[str, Value] = {}
    depth: int = 0


def jobs(tree: Tree, path: str) -> Iterator[Job]:
    workflow = tree.values(path)
    triggers = workflow["on"].keyed or {item.text: MISSING for item in workflow["on"].items}
    events = tuple(name for name in _BEFORE_MERGE if name in triggers and _fires(tree, name, triggers[name]))
    if set(triggers) - {"workflow_dispatch"} == {"workflow_call"}:
        return  # its callers bring it in
    cause = f"on: {', '.join(triggers)}" + (" with its filters" if set(triggers) & set(_BEFORE_MERGE) else "")
    automatic = {"push", "schedule", "workflow_run"} & set(triggers)
    hole = Hole(Gap.LATE if automatic else Gap.NEVER, cause, Place(path, workflow["on"].line))
    yield from _jobs(tree, workflow, _Frame(path, events, {}, () if events else (hole,)))


def _fires(tree: Tree, event: str, filters: Value) -> bool:
    """Whether a change to code, on a branch of any name, sets the event off."""
    branches = [item.text for item in filters["branches"].items]
    if event == "push" and (branches or filters["tags"]) and not {"*", "**"} & set(branches):
        return False
    if {"*", "**"} & {item.text for item in filters["branches-ignore"].items}:
        return False
    types = {item.text for item in filters["types"].items}
    if filters["types"] and types.isdisjoint(("opened", "synchronize", "checks_requested")):
        return False
    wanted, ignored = (
        "|".join(glob(item.text, "") for item in filters[key].items if item.text[:1] != "!")
        for key in ("paths", "paths-ignore")
    )
    if not wanted and not ignored:
        return True
    code = tuple(path for path in tree.snapshot.paths if is_code(path))
    return not code or tree.isolated(_any_passes, (wanted, ignored, code), ".github/workflows", True)


def _any_passes(question: tuple[str, str, tuple[str, ...]]) -> bool:
    wanted, ignored, paths = question
    return any(re.search(wanted, f"/{path}") and not (ignored and re.search(ignored, f"/{path}")) for path in paths)


def _jobs(tree: Tree, workflow: Value, outer: _Frame) -> Iterator[Job]:
    path = outer.path
    every = workflow["jobs"].keyed
    for name, job in every.items():
        for leg in _legs(job["strategy"]["matrix"]):
            tree.keep_time()
            context = dict(outer.context) | {f"matrix.{k.lower()}": typed(v.text) for k, v in flat(leg).items()}
            if not any("${{" in value.text for value in [job["strategy"]["matrix"], *flat(leg).values()]):
                context["matrix."] = None
            machine = filled(" ".join(value.text for _, value in job["runs-on"].walk()), context)
            tools = (filled(step["uses"].text + step["with"]["toolchain"].text, context) for step in job["steps"].items)
            nightly = {"toolchain": Value("nightly")} if any("nightly" in tool for tool in tools) else {}
            lane = lane_of(path, name, leg | nightly, machine)
            system = {"windows": "Windows", "mac": "macOS"}.get(lane.system, "Linux")
            context["runner.os"] = system if re.search("(?i)ubuntu|windows|mac", machine) else UNSURE
            defaults = {"shell": Value("pwsh" if lane.system == "windows" else "")}
            defaults |= workflow["defaults"]["run"].keyed | job["defaults"]["run"].keyed
            frame = _with_variables(outer._replace(context=context, defaults=defaults), workflow["env"], job["env"])
            frame = frame._replace(holes=(*frame.holes, *_holes(job, frame, leg), *_dead_needs(job, every, frame)))
            used = job["uses"].text
            if used.startswith("./") and (called := inside("", used)) in tree and frame.depth < _MOST_DEPTH:
                inner = tree.values(called)
                given = _given(frame, inner["on"]["workflow_call"]["inputs"], job["with"], called)
                for each, steps in _jobs(tree, inner, given._replace(variables={})):
                    yield Job(each._replace(path=path, job=f"{name} / {each.job}", leg=lane.leg | each.leg), steps)
            elif used:
                yield Job(
                    lane, (Step(f"uses {used.partition('@')[0]}", Place(path, job["uses"].line), holes=frame.holes),)
                )
            else:
                yield Job(lane, tuple(_steps(tree, job["steps"].items, frame, leg)))


def _legs(matrix: Value) -> list[Leg]:
    axes = {key: value.items for key, value in matrix.keyed.items() if key not in ("include", "exclude")}
    legs = [
        leg for leg in crossed(axes) if leg and not any(e.keyed and fits(leg, e.keyed) for e in matrix["exclude"].items)
    ]
    original = list(legs)
    for extra in matrix["include"].items[:MOST_LEGS]:
        matching = [leg for leg in original if fits(leg, {k: v for k, v in extra.keyed.items() if k in axes})]
        for leg in matching:
            leg.update(extra.keyed)
        if not matching:
            legs.append(dict(extra.keyed or {"include": extra}))
    return legs or [{}]


def _with_variables(frame: _Frame, *tables: Value) -> _Frame:
    for table in tables:
        added = {name: filled(text, frame.context).replace("\\\n", "") for name, text in table.texts.items()}
        context = {f"env.{name.lower()}": UNSURE if typed(text) is UNSURE else text for name, text in added.items()}
        frame = frame._replace(variables={**frame.variables, **added}, context={**frame.context, **context})
    return frame


def _given(frame: _Frame, declared: Value, passed: Value, path: str) -> _Frame:
    inputs = {name: value["default"].text for name, value in declared.keyed.items()} | passed.texts
    context = {f"inputs.{name.lower()}": typed(filled(text, frame.context)) for name, text in inputs.items()}
    return frame._replace(path=path, context=context, depth=frame.depth + 1)


def _holes(owner: Value, frame: _Frame, leg: Leg, forgivable: bool = True) -> Iterator[Hole]:
    def hole(gap: Gap, key: str) -> Hole:
        written = " ".join(owner[key].text.split())
        switches = [(name, value) for name, value in flat(leg).items() if f"matrix.{name}" in written and value.is_true]
        if switches and gap is Gap.FORGIVEN and frame.depth == 0:
            return Hole(gap, f"{switches[0][0]}: true", Place(frame.path, switches[0][1].line))
        return Hole(gap, f"{key}: {written}", Place(frame.path, owner[key].line))

    if condition := owner["if"].text:
        if truth(condition, frame.context) is False:
            yield hole(Gap.NEVER, "if")
        elif frame.events and all(truth(condition, _during(event, frame)) is False for event in frame.events):
            yield hole(Gap.LATE, "if")
        elif re.search(r"\b(vars|env)\.", condition) and truth(condition, frame.context) is None:
            yield hole(Gap.SWITCHED, "if")
    forgiven = owner["continue-on-error"].text
    if forgiven and forgivable and all(truth(forgiven, _during(event, frame)) for event in frame.events or ["push"]):
        yield hole(Gap.FORGIVEN, "continue-on-error")


def _during(event: str, frame: _Frame) -> Context:
    ref = "refs/heads/some-topic" if event == "push" else "refs/pull/1/merge"
    return {**frame.context, "github.event_name": event, "github.ref": ref}


def _dead_needs(job: Value, every: Mapping[str, Value], frame: _Frame) -> Iterator[Hole]:
    """A job is skipped with any job that it needs, unless its condition asks about their status."""
    pending = [job]
    seen: set[str] = set()
    while pending:
        needing = pending.pop()
        if re.search(r"always\(|cancelled\(|failure\(", needing["if"].text):
            continue
        for name in {item.text for item in needing["needs"].items} - seen:
            seen.add(name)
            pending.append(every.get(name, MISSING))
            for hole in _holes(pending[-1], frame, {}, forgivable=False):
                yield hole._replace(cause=f"needs: {name}, which has {hole.cause}")


def _steps(tree: Tree, steps: list[Value], outer: _Frame, leg: Leg) -> Iterator[Step]:
    repeats: set[int] = set()
    for at, step in enumerate(steps):
        tree.keep_time()
        frame = _with_variables(outer, step["env"])
        outcome = f"steps.{step['id'].text}.outcome"
        following = steps[at + 1 :] if step["id"] else []
        watchers = [later for later in following if outcome in later["if"].text + later["run"].text]
        again = [later for later in watchers if later["run"].text.split()[:2] == step["run"].text.split()[:2]]
        rechecked = any(re.search(r"exit [^0]|\bfalse\b|\btest |\[ ", later["run"].text) for later in watchers)
        frame = frame._replace(holes=(*frame.holes, *_holes(step, frame, leg, not again and not rechecked)))
        settings = {**frame.defaults, **step.keyed}
        folder = filled(settings.get("working-directory", MISSING).text, frame.context)
        bare = Step("", Place(frame.path, step.line), Dialect.ERREXIT, folder, frame.variables, frame.holes)
        if id(step) in repeats:
            continue  # it is a retry of an earlier step
        if again and step["continue-on-error"].is_true:
            repeats.update(map(id, again))
            place = Place(frame.path, again[0].line)
            bare = bare._replace(options=(Option(Meaning.RETRIES, str(len(again)), "a second step", place),))
        if step["run"]:
            script, place = filled(step["run"].text, frame.context), Place(frame.path, step["run"].line)
            yield bare._replace(script=script, place=place, dialect=_dialect(settings.get("shell", MISSING).text))
        else:
            yield from _action(tree, step, frame, bare)


def _dialect(shell: str) -> Dialect:
    if re.match(r"pwsh|powershell|cmd", shell):
        return Dialect.POWERSHELL
    if shell == "bash" or "pipefail" in shell:
        return Dialect.PIPEFAIL
    return Dialect.PLAIN if "{0}" in shell and not re.search(r" -[a-z]{0,5}e", shell) else Dialect.ERREXIT


def _action(tree: Tree, step: Value, frame: _Frame, bare: Step) -> Iterator[Step]:
    name, inputs = step["uses"].text.partition("@")[0], step["with"]
    local = name.startswith("./") and tree.first(inside("", name), "action.yml", "action.yaml")
    if local and frame.depth < _MOST_DEPTH:
        action = tree.values(local)
        yield from _steps(tree, action["runs"]["steps"].items, _given(frame, action["inputs"], inputs, local), {})
        return
    command = next((inputs[key] for key in _COMMAND_INPUTS if inputs[key].text), MISSING)
    if "retry" in name.lower():
        key = next((key for key in ("max_attempts", "attempt_limit", "max-attempts") if inputs[key]), "")
        attempts = filled(inputs[key].text, frame.context)
        more = str(int(attempts) - 1) if attempts.isdecimal() and len(attempts) < 9 else "1"
        place = Place(frame.path, (inputs[key] or step).line)
        bare = bare._replace(options=(Option(Meaning.RETRIES, more, f"{key}: {attempts}" if key else name, place),))
        if inputs["continue_on_error"].is_true:
            hole = Hole(Gap.FORGIVEN, "continue_on_error: true", Place(frame.path, inputs["continue_on_error"].line))
            bare = bare._replace(holes=(*bare.holes, hole))
    if name in _ACTIONS and (name == "actions-rs/cargo" or not command):
        script = re.sub(r"\{(\w+)\}", lambda key: " ".join(inputs[key[1]].text.split()), _ACTIONS[name])
        yield bare._replace(script=filled(script, frame.context))
    elif command and name != "actions/github-script":
        yield bare._replace(script=filled(command.text, frame.context), place=Place(frame.path, command.line))
    elif _TESTING_ACTION.search(name) and not _REPORTING_ACTION.search(name):
        yield bare._replace(script=f"uses {name}")
