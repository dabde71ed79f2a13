"""Follows a job's steps, through every script and task that they start, to the test runners."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from checks.ci.files.kinds import is_script
from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import (
    OTHER,
    Bypass,
    BypassKind,
    CiJob,
    CiRun,
    CiStep,
    Dialect,
    FileLine,
    JobVariant,
    NamedTask,
    OptionEffect,
    RunOption,
    from_root,
    has_placeholder,
    placeholder,
    retrying,
)
from checks.ci.runs.runners.flags import PlacedWord, options_of
from checks.ci.runs.runners.others import kind_of, with_a_test_run
from checks.ci.runs.runners.settings import settings_file_of, settings_of
from checks.ci.runs.runners.table import ANY_RUNNER, BY_TOOL, RUNNERS, Runner
from checks.ci.runs.shell.flow import ShellCall, calls_of
from checks.ci.runs.shell.parse import EMPTY, parse_powershell, parse_shell
from checks.ci.runs.shell.words import split
from checks.ci.runs.tasks import tasks_in
from checks.ci.runs.tasks.launchers import TaskLaunch, launched, program, unwrapped

_MOST_DEPTH = 12
_STARTS = re.compile("|".join(f"(?P<{runner.tool}>{runner.starts})(?= |$)" for runner in RUNNERS))
_SHELLS = ("sh", "bash", "zsh", "dash", "source", ".", "pwsh", "powershell", "eval")
_STARTS_ELSEWHERE = re.compile(r"ssh|docker|docker-compose|podman|vagrant|kubectl|nix|nix-shell|wsl|xargs|su")
_ARGUMENTS_IN = {
    "pytest": "PYTEST_ADDOPTS",
    "go": "GOFLAGS",
    "rspec": "SPEC_OPTS",
    "maven": "MAVEN_ARGS",
    "rake": "TESTOPTS",
}


class _Route(NamedTuple):
    """What a command inherits from the job, scripts and tasks that led to it."""

    variant: JobVariant
    folder: str
    options: tuple[RunOption, ...] = ()
    bypasses: tuple[Bypass, ...] = ()
    trail: tuple[FileLine, ...] = ()
    variables: Mapping[str, str] = {}
    written: Mapping[str, FileLine] = {}  # where each argument that is being passed on was written

    def with_option(self, option: RunOption) -> "_Route":
        return self._replace(options=(*self.options, option))

    def run(self, tool: str, words: Sequence[str]) -> CiRun:
        return CiRun(
            self.variant, tool, tuple(words), self.folder, self.options, self.bypasses, self.trail, self.variables
        )


class Tracer:
    """Turns a job, a task or a script into its runs."""

    def __init__(self, side: ParsedFiles) -> None:
        self.side = side

    def runs(self, job: CiJob, folder: str = "") -> list[CiRun]:
        route = _Route(job.variant, folder)
        return with_a_test_run(job.variant.job, (run for step in job.steps for run in self._step(step, route, ())))

    def runs_of_task(self, variant: JobVariant) -> list[CiRun]:
        return list(self._tasks(TaskLaunch(variant.path, [variant.job]), _Route(variant, "")))

    def runs_of_script(self, variant: JobVariant) -> list[CiRun]:
        return list(self._script(variant.path, (), _Route(variant, ""), Dialect.PLAIN))

    def _step(self, step: CiStep, route: _Route, arguments: Sequence[str]) -> Iterator[CiRun]:
        self.side.keep_time()
        if len(route.trail) > _MOST_DEPTH:
            self.side.cannot_read(route.variant.path, "It starts too many scripts to follow them all.")
            return
        if not step.script.strip() or step.place in route.trail[:-1]:
            return
        parse = parse_powershell if step.dialect is Dialect.POWERSHELL else parse_shell
        script = self.side.isolated(parse, step.script, step.place.path, EMPTY)
        folder = route.folder if has_placeholder(step.folder) else from_root(route.folder, step.folder)
        route = route._replace(bypasses=route.bypasses + step.bypasses, options=route.options + step.options)
        try:
            variables = {**route.variables, **step.variables}
            calls = calls_of(script, step.dialect, folder, variables, arguments, step.place)
        except RecursionError:
            self.side.cannot_read(step.place.path, "A script in it is nested too deeply to follow.")
            return
        for call in calls:
            yield from self._command(call.words, self._entered(call, step, route))

    def _entered(self, call: ShellCall, step: CiStep, route: _Route) -> _Route:
        bypasses = (*route.bypasses, *filter(None, (call.bypass, call.condition)))
        options = (*route.options, *filter(None, [call.retry]))
        place = step.place.below(call.row)
        rows = step.script.split("\n", call.row + 60)[call.row : call.row + 60]
        own = {word: place.below(next((at for at, row in enumerate(rows) if word in row), 0)) for word in call.words}
        written = own | {word: at for word, at in route.written.items() if not any(word in row for row in rows)}
        if has_placeholder(call.folder):  # so which tests it finds there is not known
            options += (RunOption(OptionEffect.ONLY, call.folder, call.folder, place, "folder"),)
        folder = call.folder if call.folder in self.side.folders else route.folder
        return _Route(route.variant, folder, options, bypasses, (*route.trail, place), call.variables, written)

    def _command(self, whole: Sequence[str], route: _Route) -> Iterator[CiRun]:
        self.side.keep_time()
        wrappers, words = unwrapped(whole)
        if not words:
            return
        for wrapper in map(program, wrappers):
            if wrapper.endswith("retry"):
                route = route.with_option(retrying("2", wrapper, route.trail[-1]))
            elif wrapper in ("nyc", "c8", "coverage", "istanbul"):
                route = route.with_option(RunOption(OptionEffect.MEASURE, "", wrapper, route.trail[-1]))
        route = route._replace(variables={**route.variables, **dict(w.split("=", 1) for w in wrappers if "=" in w)})
        if program(words[0]) in ("node", "tsx") and (inner := [w for w in words if "node_modules/" in w]):
            words = [program(inner[0]).removesuffix(".js"), *words[words.index(inner[0]) + 1 :]]
        line = " ".join([program(words[0]), *words[1:]])
        if (found := _STARTS.match(line)) and found.lastgroup:
            yield self._run(BY_TOOL[found.lastgroup], words, words[found[0].count(" ") + 1 :], route)
            return
        launch = launched(self.side, words, route.folder, route.variables)
        if isinstance(launch, TaskLaunch):
            yield from self._tasks(launch, route)
        elif launch:
            yield from self._command(launch, route)
        elif (runs := self._shell(words, route)) is not None:
            yield from runs
        elif tool := kind_of(line):
            yield from self._unfollowed(tool, words, route)

    def _unfollowed(self, tool: str, words: Sequence[str], route: _Route) -> Iterator[CiRun]:
        """`docker run app pytest` and `ssh host "go test"` start their runner in a folder that is out of sight."""
        place = route.trail[-1]
        there = route.with_option(RunOption(OptionEffect.ONLY, placeholder(words[0]), words[0], place, "folder"))
        for at, word in enumerate(words[1:], 1) if _STARTS_ELSEWHERE.fullmatch(program(words[0])) else ():
            if " " in word and (runs := [run for run in self._step(CiStep(word, place), there, ()) if run.is_test]):
                yield from runs
                return
            if words[at - 1] not in ("install", "add") and _STARTS.match(" ".join([program(word), *words[at + 1 :]])):
                yield from self._command(words[at:], there)
                return
        yield self._run(ANY_RUNNER, words, words[1:], route) if tool == OTHER else route.run(tool, words)

    def _tasks(self, launch: TaskLaunch, route: _Route) -> Iterator[CiRun]:
        tasks = tasks_in(self.side, launch.path, {**route.variables, **launch.variables}, launch.arguments)
        bypasses = (Bypass(BypassKind.FORGIVEN, launch.forgiving, route.trail[-1]),) if launch.forgiving else ()
        route = route._replace(folder=launch.path.rpartition("/")[0], bypasses=route.bypasses + bypasses)
        route = route._replace(variables={**route.variables, **launch.exported})
        pending = list(launch.names)
        seen = set()
        runs: dict[str, list[CiRun]] = {}
        for name in pending:
            if name in seen:
                continue
            seen.add(name)
            # What tox does for an environment with no commands of its own is out of sight.
            unseen = name not in tasks or ("TOXENV" in launch.variables and tasks[name] == NamedTask())
            if unseen and route.trail and (tool := OTHER if name in tasks else kind_of(f"task {name}")):
                runs[name] = [route.run(tool, (program(launch.path), name))]
            elif name in tasks:
                pending += tasks[name].needs
                runs[name] = [run for step in tasks[name].steps for run in self._step(step, route, launch.arguments)]
        has_tests = any(run.is_test for own in runs.values() for run in own)
        for name, own in runs.items():
            yield from own if has_tests else with_a_test_run(name, own)

    def _shell(self, words: Sequence[str], route: _Route) -> Iterator[CiRun] | None:
        """The runs of a command that is a shell, or a script in the repository."""
        dialect = Dialect.PLAIN
        if program(words[0]) in _SHELLS:
            flags = [word for word in words[1:4] if word[:1] == "-" or word == "pipefail"]
            rest = [word for word in words[1:] if word not in flags]
            dialect = Dialect.PIPEFAIL if words[0] in ("source", ".") else _dialect(" ".join(flags))
            if rest and (words[0] == "eval" or any(re.fullmatch(r"-[a-z]*c", flag) for flag in flags)):
                return self._step(CiStep(" ".join(rest), route.trail[-1], dialect), route, ())
            words = rest or words
        name = re.sub(r"^⟨[^⟩]*⟩/", "", words[0])
        folders = (route.folder, route.trail[-1].path.rpartition("/")[0], "") if name != words[0] else (route.folder,)
        path = next((path for folder in folders if is_script(self.side, path := from_root(folder, name))), None)
        return self._script(path, words[1:], route, dialect) if path else None

    def _script(self, path: str, arguments: Sequence[str], route: _Route, dialect: Dialect) -> Iterator[CiRun]:
        text = self.side.text(path)
        if path.lower().endswith((".ps1", ".cmd", ".bat")):
            dialect = Dialect.POWERSHELL
        elif text.startswith("#!") and dialect is Dialect.PLAIN:
            dialect = _dialect(text.partition("\n")[0])
        if all(place.path != path for place in route.trail):
            yield from with_a_test_run(
                path.rpartition("/")[2], self._step(CiStep(text, FileLine(path, 1), dialect), route, arguments)
            )

    def _run(self, runner: Runner, words: Sequence[str], arguments: Sequence[str], route: _Route) -> CiRun:
        place = route.trail[-1]
        hidden = split(route.variables.get(_ARGUMENTS_IN.get(runner.tool, ""), ""))
        placed: list[PlacedWord] = [(word, route.written.get(word, place)) for word in [*hidden, *arguments]]
        given = tuple(options_of(runner, placed, route.folder))
        named = next((from_root(route.folder, o.value) for o in given if o.effect is OptionEffect.CONFIG), None)
        side, tool, folder = self.side, runner.tool, route.folder
        path = named if named in side.snapshot.entries else settings_file_of(side, tool, folder)
        settings = side.once((settings_of, tool, path, folder), lambda: tuple(settings_of(side, tool, path, folder)))
        replaced = {option.written[:2] for option in given} & {"-k", "-m"}  # pytest heeds only the last of each
        options = (*route.options, *(each for each in settings if each.written[:2] not in replaced), *given)
        kinds = {OptionEffect.NOTHING: BypassKind.NEVER, OptionEffect.FORGIVE: BypassKind.FORGIVEN}
        bypasses = tuple(
            Bypass(kinds[option.effect], option.written, option.place) for option in options if option.effect in kinds
        )
        return route._replace(options=options, bypasses=route.bypasses + bypasses).run(runner.tool, words)


def _dialect(flags: str) -> Dialect:
    errexit = re.search(r"(^| )-[a-z]{0,5}e", flags)
    return Dialect.PIPEFAIL if errexit and "pipefail" in flags else Dialect.ERREXIT if errexit else Dialect.PLAIN
