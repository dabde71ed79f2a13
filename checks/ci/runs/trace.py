"""From a job's steps, through every script and task that they start, to the test runners."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from checks.ci.files.kinds import is_script
from checks.ci.files.tree import Tree
from checks.ci.model import (
    OTHER,
    Dialect,
    Gap,
    Hole,
    Job,
    Lane,
    Meaning,
    Option,
    Place,
    Run,
    Step,
    Task,
    inside,
    is_vague,
)
from checks.ci.runs.runners.flags import Word, options_of
from checks.ci.runs.runners.others import kind_of
from checks.ci.runs.runners.settings import home_of, settings_of
from checks.ci.runs.runners.table import BY_TOOL, RUNNERS, Runner
from checks.ci.runs.shell.flow import Call, calls_of
from checks.ci.runs.shell.parse import EMPTY, parse_powershell, parse_shell
from checks.ci.runs.shell.words import split
from checks.ci.runs.tasks import tasks_in
from checks.ci.runs.tasks.launchers import Launch, launched, program, unwrapped

_MOST_DEPTH = 12
_STARTS = re.compile("|".join(f"(?P<{runner.tool}>{runner.starts})(?= |$)" for runner in RUNNERS))
_SHELLS = ("sh", "bash", "zsh", "dash", "source", ".", "pwsh", "powershell", "eval")
_ARGUMENTS_IN = {
    "pytest": "PYTEST_ADDOPTS",
    "go": "GOFLAGS",
    "rspec": "SPEC_OPTS",
    "maven": "MAVEN_ARGS",
    "rake": "TESTOPTS",
}


class _Way(NamedTuple):
    """How a command was reached."""

    lane: Lane
    folder: str
    variables: Mapping[str, str] = {}
    holes: tuple[Hole, ...] = ()
    options: tuple[Option, ...] = ()
    trail: tuple[Place, ...] = ()
    written: Mapping[str, Place] = {}  # where each argument that is being passed on was written

    def run(self, tool: str, words: Sequence[str]) -> Run:
        return Run(self.lane, tool, tuple(words), self.folder, self.options, self.holes, self.trail, self.variables)


class Tracer:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._settings: dict[tuple[str, str | None, str], tuple[Option, ...]] = {}

    def runs(self, job: Job, folder: str = "") -> list[Run]:
        way = _Way(job.lane, folder, self.tree.assumed)
        return [run for step in job.steps for run in self._step(step, way, ())]

    def runs_of_task(self, lane: Lane) -> list[Run]:
        return list(self._tasks(Launch(lane.path, [lane.job]), _Way(lane, "", self.tree.assumed)))

    def runs_of_script(self, lane: Lane) -> list[Run]:
        return list(self._script(lane.path, (), _Way(lane, "", self.tree.assumed), Dialect.PLAIN))

    def _step(self, step: Step, way: _Way, arguments: Sequence[str]) -> Iterator[Run]:
        self.tree.keep_time()
        if len(way.trail) > _MOST_DEPTH:
            self.tree.cannot_read(way.lane.path, "It starts too many scripts to follow them all.")
            return
        if not step.script.strip() or step.place in way.trail[:-1]:
            return
        parse = parse_powershell if step.dialect is Dialect.POWERSHELL else parse_shell
        script = self.tree.isolated(parse, step.script, step.place.path, EMPTY)
        folder = way.folder if is_vague(step.folder) else inside(way.folder, step.folder)
        way = way._replace(holes=way.holes + step.holes, options=way.options + step.options)
        try:
            calls = calls_of(script, step.dialect, folder, {**way.variables, **step.variables}, arguments)
        except RecursionError:
            self.tree.cannot_read(step.place.path, "A script in it is nested too deeply to follow.")
            return
        for call in calls:
            yield from self._command(call.words, self._entered(call, step, way))

    def _entered(self, call: Call, step: Step, way: _Way) -> _Way:
        holes, options = way.holes, way.options
        if call.excuse:
            holes += (Hole(call.excuse.gap, call.excuse.cause, step.place.below(call.excuse.row)),)
        if call.retry:
            more, cause, row = call.retry
            options += (Option(Meaning.RETRIES, str(more), cause, step.place.below(row)),)
        place = step.place.below(call.row)
        rows = step.script.split("\n", call.row + 60)[call.row : call.row + 60]
        own = {word: place.below(next((at for at, row in enumerate(rows) if word in row), 0)) for word in call.words}
        written = own | {word: at for word, at in way.written.items() if not any(word in row for row in rows)}
        if is_vague(call.folder):  # so which tests it finds there is not known
            options += (Option(Meaning.ONLY, call.folder, call.folder, place, "folder"),)
        folder = call.folder if call.folder in self.tree.folders else way.folder
        return _Way(way.lane, folder, call.variables, holes, options, (*way.trail, place), written)

    def _command(self, whole: Sequence[str], way: _Way) -> Iterator[Run]:
        self.tree.keep_time()
        wrappers, words = unwrapped(whole)
        if not words:
            return
        for wrapper in map(program, wrappers):
            if wrapper.endswith("retry"):
                way = way._replace(options=(*way.options, Option(Meaning.RETRIES, "2", wrapper, way.trail[-1])))
            elif wrapper in ("nyc", "c8", "coverage", "istanbul"):
                way = way._replace(options=(*way.options, Option(Meaning.MEASURE, "", wrapper, way.trail[-1])))
        way = way._replace(variables={**way.variables, **dict(w.split("=", 1) for w in wrappers if "=" in w)})
        if program(words[0]) in ("node", "tsx") and (inner := [w for w in words if "node_modules/" in w]):
            words = [program(inner[0]).removesuffix(".js"), *words[words.index(inner[0]) + 1 :]]
        line = " ".join([program(words[0]), *words[1:]])
        if (found := _STARTS.match(line)) and found.lastgroup:
            yield self._run(BY_TOOL[found.lastgroup], words, words[found[0].count(" ") + 1 :], way)
            return
        launch = launched(self.tree, words, way.folder, way.variables)
        if isinstance(launch, Launch):
            yield from self._tasks(launch, way)
        elif launch:
            yield from self._command(launch, way)
        elif (runs := self._shell(words, way)) is not None:
            yield from runs
        elif tool := kind_of(line):
            yield way.run(tool, words)

    def _tasks(self, launch: Launch, way: _Way) -> Iterator[Run]:
        tasks = tasks_in(self.tree, launch.path, {**way.variables, **launch.variables}, launch.arguments)
        holes = (Hole(Gap.FORGIVEN, launch.forgiving, way.trail[-1]),) if launch.forgiving else ()
        way = way._replace(folder=launch.path.rpartition("/")[0], holes=way.holes + holes)
        way = way._replace(variables={**way.variables, **launch.exported})
        pending = list(launch.names)
        seen = set()
        for name in pending:
            if name in seen:
                continue
            seen.add(name)
            # What tox does for an environment with no commands of its own is out of sight.
            unseen = name not in tasks or ("TOXENV" in launch.variables and tasks[name] == Task())
            if unseen and way.trail and (tool := OTHER if name in tasks else kind_of(f"task {name}")):
                yield way.run(tool, (program(launch.path), name))
            elif name in tasks:
                pending += tasks[name].needs
                for step in tasks[name].steps:
                    yield from self._step(step, way, launch.arguments)

    def _shell(self, words: Sequence[str], way: _Way) -> Iterator[Run] | None:
        """The runs of a command that is a shell, or a script in the repository."""
        dialect = Dialect.PLAIN
        if program(words[0]) in _SHELLS:
            flags = [word for word in words[1:4] if word[:1] == "-" or word == "pipefail"]
            rest = [word for word in words[1:] if word not in flags]
            dialect = Dialect.PIPEFAIL if words[0] in ("source", ".") else _dialect(" ".join(flags))
            if rest and (words[0] == "eval" or any(re.fullmatch(r"-[a-z]*c", flag) for flag in flags)):
                return self._step(Step(" ".join(rest), way.trail[-1], dialect), way, ())
            words = rest or words
        name = re.sub(r"^⟨[^⟩]*⟩/", "", words[0])
        folders = (way.folder, way.trail[-1].path.rpartition("/")[0], "") if name != words[0] else (way.folder,)
        path = next((path for folder in folders if is_script(self.tree, path := inside(folder, name))), None)
        return self._script(path, words[1:], way, dialect) if path else None

    def _script(self, path: str, arguments: Sequence[str], way: _Way, dialect: Dialect) -> Iterator[Run]:
        text = self.tree.text(path)
        if path.lower().endswith((".ps1", ".cmd", ".bat")):
            dialect = Dialect.POWERSHELL
        elif text.startswith("#!") and dialect is Dialect.PLAIN:
            dialect = _dialect(text.partition("\n")[0])
        if all(place.path != path for place in way.trail):
            yield from self._step(Step(text, Place(path, 1), dialect), way, arguments)

    def _run(self, runner: Runner, words: Sequence[str], arguments: Sequence[str], way: _Way) -> Run:
        place = way.trail[-1]
        hidden = split(way.variables.get(_ARGUMENTS_IN.get(runner.tool, ""), ""))
        placed: list[Word] = [(word, way.written.get(word, place)) for word in [*hidden, *arguments]]
        given = tuple(options_of(runner, placed, way.folder))
        named = next((inside(way.folder, o.value) for o in given if o.meaning is Meaning.CONFIG), None)
        key = (
            runner.tool,
            named if named in self.tree.snapshot.entries else home_of(self.tree, runner.tool, way.folder),
            way.folder,
        )
        if key not in self._settings:
            self._settings[key] = tuple(settings_of(self.tree, *key))
        options = way.options + self._settings[key] + given
        gaps = {Meaning.NOTHING: Gap.NEVER, Meaning.FORGIVE: Gap.FORGIVEN}
        holes = tuple(
            Hole(gaps[option.meaning], option.written, option.place) for option in options if option.meaning in gaps
        )
        return way._replace(options=options, holes=way.holes + holes).run(runner.tool, words)


def _dialect(flags: str) -> Dialect:
    errexit = re.search(r"(^| )-[a-z]{0,5}e", flags)
    return Dialect.PIPEFAIL if errexit and "pipefail" in flags else Dialect.ERREXIT if errexit else Dialect.PLAIN
