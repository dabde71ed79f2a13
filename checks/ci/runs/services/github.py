"""GitHub Actions workflows, with the local workflows and composite actions that they use."""

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import MISSING, Setting
from checks.ci.model import Bypass, BypassKind, CiJob, CiStep, Dialect, FileLine, from_root, retrying
from checks.ci.runs.runners.others import is_named_as_linter
from checks.ci.runs.services.expressions import UNSURE, ExpressionContext, filled, truth, typed
from checks.ci.runs.services.keys import with_keys
from checks.ci.runs.services.matrix import MOST_LEGS, Leg, crossed, fits, flat, variant_of
from checks.ci.runs.services.summaries import AFTER_FAILURE
from checks.ci.runs.services.triggers import (
    ANY_BRANCH,
    BEFORE_MERGE,
    events_before_merge,
    passing,
    path_conditions,
    triggers_of,
)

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
# A condition on anything else, such as a label, the author or a variable, may keep the tests from a pull request.
_SETTLED = re.compile(
    r"\b(needs|matrix|runner|inputs|strategy)\.[\w.*-]++|[\w.-]*\.(outcome|conclusion|draft|fork|full_name)\b|github\.(event_name|ref|repository)\w*+|'[^']*+'"
)
_STEERS = re.compile(r"arg|option|flag|command|filter|exclude|ignore|retr")  # inputs that may narrow a run
_MAY_FAIL = re.compile(r"exit [^0]|\bfalse\b|\btest |\[ |setFailed|\bthrow\b")
_MAIN_BRANCHES = ("main", "master", "develop", "trunk")
_TESTING_ACTION = re.compile(r"(?i)(?<![a-z])(tests?|tox|nox|ci)\b")
_REPORTING_ACTION = re.compile(r"(?i)report|result|publish|upload|summary|setup|install|cache|comment")


class _Inherited(NamedTuple):
    """What a job or a step inherits."""

    path: str
    events: tuple[str, ...]  # those of the workflow's that come before a merge
    context: ExpressionContext
    bypasses: tuple[Bypass, ...] = ()
    variables: Mapping[str, str] = {}
    defaults: Mapping[str, Setting] = {}
    depth: int = 0

    def bypassed(self, *more: Bypass) -> "_Inherited":
        return self._replace(bypasses=(*self.bypasses, *more))


def jobs(side: ParsedFiles, path: str) -> Iterator[CiJob]:
    workflow = side.values(path)
    triggers, events = triggers_of(workflow), events_before_merge(side, path)
    if set(triggers) - {"workflow_dispatch"} == {"workflow_call"}:
        return  # its callers bring it in
    cause = f"on: {', '.join(triggers)}" + (" with its filters" if set(triggers) & set(BEFORE_MERGE) else "")
    automatic = {"push", "schedule", "workflow_run"} & set(triggers)
    bypass = Bypass(BypassKind.LATE if automatic else BypassKind.NEVER, cause, FileLine(path, workflow["on"].line))
    inherited = _Inherited(path, tuple(events), {}, () if events else (bypass,))
    if events and not any(passing(side, path, each, "branches", _MAIN_BRANCHES) for each in events.values()):
        inherited = inherited.bypassed(Bypass(BypassKind.SWITCHED, "a filter that leaves out main", bypass.place))
    yield from _jobs(side, workflow, inherited)


def _jobs(side: ParsedFiles, workflow: Setting, outer: _Inherited) -> Iterator[CiJob]:
    path = outer.path
    every = workflow["jobs"].keyed
    for name, job in every.items():
        for leg in _legs(job["strategy"]["matrix"]):
            side.keep_time()
            context = dict(outer.context) | {f"matrix.{k.lower()}": typed(v.text) for k, v in flat(leg).items()}
            if not any("${{" in value.text for value in [job["strategy"]["matrix"], *flat(leg).values()]):
                context["matrix."] = None
            machine = filled(" ".join(value.text for _, value in job["runs-on"].walk()), context)
            tools = (filled(step["uses"].text + step["with"]["toolchain"].text, context) for step in job["steps"].items)
            nightly = {"toolchain": Setting("nightly")} if any("nightly" in tool for tool in tools) else {}
            variant = variant_of(path, name, leg | nightly, machine)
            system = {"windows": "Windows", "mac": "macOS"}.get(variant.system, "Linux")
            context["runner.os"] = system if re.search("(?i)ubuntu|windows|mac", machine) else UNSURE
            defaults = {"shell": Setting("pwsh" if variant.system == "windows" else "")}
            defaults |= workflow["defaults"]["run"].keyed | job["defaults"]["run"].keyed
            known = {} if context["runner.os"] is UNSURE else {"RUNNER_OS": system}
            inherited = outer._replace(context=context, defaults=defaults, variables={**outer.variables, **known})
            inherited = _with_variables(inherited, workflow["env"], _env(job, leg))
            inherited = inherited.bypassed(*_bypasses(job, inherited, leg), *_dead_needs(job, every, inherited))
            inherited = inherited.bypassed(*path_conditions(side, path, job))
            used = job["uses"].text
            if used.startswith("./") and (called := from_root("", used)) in side and inherited.depth < _MOST_DEPTH:
                inner = side.values(called)
                given = _given(inherited, inner["on"]["workflow_call"]["inputs"], job["with"], called)
                for each, steps in _jobs(side, inner, given._replace(variables={})):
                    yield CiJob(each._replace(path=path, job=f"{name} / {each.job}", leg=variant.leg | each.leg), steps)
            elif used:
                place = FileLine(path, job["uses"].line)
                yield CiJob(variant, (CiStep(_remote(used, job["with"], context), place, bypasses=inherited.bypasses),))
            else:
                yield CiJob(variant, tuple(_steps(side, job["steps"].items, inherited, leg)))


def _legs(matrix: Setting) -> list[Leg]:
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


def _env(owner: Setting, leg: Leg) -> Setting:
    """A job's or a step's variables, which may be a whole entry of the matrix."""
    entry = re.fullmatch(r"\$\{\{ *matrix\.([\w-]+) *\}\}", owner["env"].text)
    return leg.get(entry[1], MISSING) if entry else owner["env"]


def _with_variables(inherited: _Inherited, *tables: Setting) -> _Inherited:
    for table in tables:
        added = {name: filled(text, inherited.context).replace("\\\n", "") for name, text in table.texts.items()}
        context = {f"env.{name.lower()}": UNSURE if typed(text) is UNSURE else text for name, text in added.items()}
        inherited = inherited._replace(
            variables={**inherited.variables, **added}, context={**inherited.context, **context}
        )
    return inherited


def _given(inherited: _Inherited, declared: Setting, passed: Setting, path: str) -> _Inherited:
    inputs = {name: value["default"].text for name, value in declared.keyed.items()} | passed.texts
    context = {f"inputs.{name.lower()}": typed(filled(text, inherited.context)) for name, text in inputs.items()}
    return inherited._replace(path=path, context=context, depth=inherited.depth + 1)


def _bypasses(owner: Setting, inherited: _Inherited, leg: Leg, forgivable: bool = True) -> Iterator[Bypass]:
    def bypass(kind: BypassKind, key: str) -> Bypass:
        written = " ".join(owner[key].text.split())
        switches = [(name, value) for name, value in flat(leg).items() if f"matrix.{name}" in written and value.is_true]
        if switches and kind is BypassKind.FORGIVEN and inherited.depth == 0:
            return Bypass(kind, f"{switches[0][0]}: true", FileLine(inherited.path, switches[0][1].line))
        return Bypass(kind, f"{key}: {written}", FileLine(inherited.path, owner[key].line))

    if condition := owner["if"].text:
        holds = truth(condition, inherited.context)
        before_merge = (truth(condition, _during(event, inherited)) for event in inherited.events)
        if holds is False:
            yield bypass(BypassKind.NEVER, "if")
        elif inherited.events and all(each is False for each in before_merge):
            yield bypass(BypassKind.LATE, "if")
        elif holds is None and re.search(r"\w\.\w|hashFiles", _SETTLED.sub("", condition)):
            yield bypass(BypassKind.SWITCHED, "if")
    forgiven, events = owner["continue-on-error"].text, inherited.events or ["push"]
    if forgiven and forgivable and all(truth(forgiven, _during(event, inherited)) for event in events):
        yield bypass(BypassKind.FORGIVEN, "continue-on-error")


def _during(event: str, inherited: _Inherited) -> ExpressionContext:
    ref = f"refs/heads/{ANY_BRANCH}" if event == "push" else "refs/pull/1/merge"
    return {**inherited.context, "github.event_name": event, "github.ref": ref}


def _dead_needs(job: Setting, every: Mapping[str, Setting], inherited: _Inherited) -> Iterator[Bypass]:
    """The bypasses that a job takes over from the jobs that it needs, unless its `if` asks about their status."""
    pending = [job]
    seen: set[str] = set()
    while pending:
        needing = pending.pop()
        if AFTER_FAILURE.search(needing["if"].text):
            continue
        for name in {item.text for item in needing["needs"].items} - seen:
            seen.add(name)
            pending.append(every.get(name, MISSING))
            for bypass in _bypasses(pending[-1], inherited, {}, forgivable=False):
                yield bypass._replace(cause=f"needs: {name}, which has {bypass.cause}")


def _steps(side: ParsedFiles, steps: list[Setting], outer: _Inherited, leg: Leg) -> Iterator[CiStep]:
    repeats: set[int] = set()
    for at, step in enumerate(steps):
        side.keep_time()
        inherited = _with_variables(outer, _env(step, leg))
        outcome = f"steps.{step['id'].text}.outcome"
        following = steps[at + 1 :] if step["id"] else []
        watchers = [later for later in following if outcome in later["if"].text + later["run"].text]
        again = [later for later in watchers if later["run"].text.split()[:2] == step["run"].text.split()[:2]]
        rechecked = any(_MAY_FAIL.search((later["run"] or later["with"]["script"]).text) for later in watchers)
        inherited = inherited.bypassed(*_bypasses(step, inherited, leg, not again and not rechecked))
        settings = {**inherited.defaults, **step.keyed}
        folder = filled(settings.get("working-directory", MISSING).text, inherited.context)
        bare = CiStep(
            "", FileLine(inherited.path, step.line), Dialect.ERREXIT, folder, inherited.variables, inherited.bypasses
        )
        if id(step) in repeats:
            continue  # it is a retry of an earlier step
        if again and step["continue-on-error"].is_true:
            repeats.update(map(id, again))
            place = FileLine(inherited.path, again[0].line)
            bare = bare._replace(options=(retrying(str(len(again)), "a second step", place),))
        if step["run"]:
            script, place = filled(step["run"].text, inherited.context), FileLine(inherited.path, step["run"].line)
            yield bare._replace(script=script, place=place, dialect=_dialect(settings.get("shell", MISSING).text))
        else:
            yield from _action(side, step, inherited, bare)


def _remote(name: str, inputs: Setting, context: ExpressionContext) -> str:
    """An action or a workflow of another repository, as a command whose flags are its inputs."""
    flags = (f"--{key}={filled(text, context)}" for key, text in inputs.texts.items() if _STEERS.search(key))
    return shlex.join(["uses", name.partition("@")[0], *flags])


def _dialect(shell: str) -> Dialect:
    if re.match(r"pwsh|powershell|cmd", shell):
        return Dialect.POWERSHELL
    if shell == "bash" or "pipefail" in shell:
        return Dialect.PIPEFAIL
    return Dialect.PLAIN if "{0}" in shell and not re.search(r" -[a-z]{0,5}e", shell) else Dialect.ERREXIT


def _action(side: ParsedFiles, step: Setting, inherited: _Inherited, bare: CiStep) -> Iterator[CiStep]:
    name, inputs = step["uses"].text.partition("@")[0], step["with"]
    local = name.startswith("./") and side.first(from_root("", name), "action.yml", "action.yaml")
    if local and inherited.depth < _MOST_DEPTH:
        action = side.values(local)
        yield from _steps(side, action["runs"]["steps"].items, _given(inherited, action["inputs"], inputs, local), {})
        return
    command = next((inputs[key] for key in _COMMAND_INPUTS if inputs[key].text), MISSING)
    if "retry" in name.lower():
        key = next((key for key in ("max_attempts", "attempt_limit", "max-attempts") if inputs[key]), "")
        attempts = filled(inputs[key].text, inherited.context)
        more = str(int(attempts) - 1) if attempts.isdecimal() and len(attempts) < 9 else "1"
        place = FileLine(inherited.path, (inputs[key] or step).line)
        bare = bare._replace(options=(retrying(more, f"{key}: {attempts}" if key else name, place),))
        bare = with_keys(bare, Setting({"continue_on_error": inputs["continue_on_error"]}))
    if name in _ACTIONS and (name == "actions-rs/cargo" or not command):
        script = re.sub(r"\{(\w+)\}", lambda key: " ".join(inputs[key[1]].text.split()), _ACTIONS[name])
        yield bare._replace(script=filled(script, inherited.context))
    elif command and name != "actions/github-script":
        yield bare._replace(
            script=filled(command.text, inherited.context), place=FileLine(inherited.path, command.line)
        )
    elif (_TESTING_ACTION.search(name) or is_named_as_linter(name)) and not _REPORTING_ACTION.search(name):
        yield bare._replace(script=_remote(name, inputs, inherited.context))
