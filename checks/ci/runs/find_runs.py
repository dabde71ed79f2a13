"""The lanes of one side: every CI job, and what people can start through the changed files."""

import re
from collections.abc import Iterator

from checks.ci.files.kinds import HOMES, VARIANT, is_script
from checks.ci.files.tree import Tree
from checks.ci.model import Job, Lane, Lanes, Origin, Place, Step
from checks.ci.runs.runners.settings import home_of
from checks.ci.runs.services import service_jobs
from checks.ci.runs.tasks import tasks_in
from checks.ci.runs.trace import Tracer

_STARTS = {
    "playwright": "playwright test",
    "cypress": "cypress run",
    "maven": "mvn verify",
    "gradle": "gradle test",
    "cargo": "cargo test",
}
_NO_SETTINGS = re.compile(r"(?i)setup|[.-](test|spec)\.\w+$")


def runs_of(tree: Tree, paths: list[str]) -> Lanes:
    """Every job of every CI service, and whatever people can start through the given files."""
    return tree.once((runs_of, *paths), lambda: _every_lane(tree, paths))


def runs_of_edited_jobs(workflows: list[str], base: Tree, head: Tree) -> tuple[Lanes, Lanes]:
    """Both sides of those jobs of the base that some workflows no longer hold word for word."""
    old, new = (service_jobs(tree, workflows) for tree in (base, head))
    before, after = _wording(old), _wording(new)
    edited = {lane for lane in before if before[lane] != after.get(lane)}
    return (
        _traced(Tracer(base), [job for job in old if job.lane in edited]),
        _traced(Tracer(head), [job for job in new if job.lane in edited]),
    )


def _wording(jobs: list[Job]) -> dict[Lane, list[object]]:
    """What each lane's steps say, free of line numbers."""
    lanes: dict[Lane, list[object]] = {}
    for lane, steps in jobs:
        lanes.setdefault(lane, []).extend(
            (s.script, s.dialect, s.folder, s.variables, [h.gap for h in s.holes], [o.key for o in s.options])
            for s in steps
        )
    return lanes


def _traced(tracer: Tracer, jobs: list[Job]) -> Lanes:
    lanes: Lanes = {}
    for job in jobs:
        lanes.setdefault(job.lane, []).extend(tracer.runs(job))
    return lanes


def _every_lane(tree: Tree, paths: list[str]) -> Lanes:
    tracer = Tracer(tree)
    lanes = _traced(tracer, service_jobs(tree, tree.snapshot.paths))
    for path in paths:
        for name in filter(None, tasks_in(tree, path)):
            lane = Lane(Origin.TASK, path, name)
            lanes[lane] = tracer.runs_of_task(lane)
        if is_script(tree, path):
            lane = Lane(Origin.TASK, path, path.rpartition("/")[2])
            lanes[lane] = tracer.runs_of_script(lane)
        for job, folder in _bare_starts(tree, path):
            lanes[job.lane] = tracer.runs(job, folder)
    return lanes


def _bare_starts(tree: Tree, path: str) -> Iterator[tuple[Job, str]]:
    """A runner started with no arguments beside a settings file. So settings count even with no CI in sight."""
    for tool, names in HOMES.items():
        name = next((name for name in names if f"/{path}".endswith(f"/{name}")), None)
        folder = path.removesuffix(name or path.rpartition("/")[2]).rstrip("/")
        script = _STARTS.get(tool, tool)
        if name is None:
            variant = VARIANT.fullmatch(path.rpartition("/")[2])
            if not variant or variant[1] != tool or path not in tree or _NO_SETTINGS.search(variant[0]):
                continue
            script += f" --config {variant[0]}"
        elif not home_of(tree, tool, folder) and not _in_use(tree, tool, folder):
            continue
        yield Job(Lane(Origin.SETTINGS, folder, script), (Step(script, Place(path, 1)),)), folder


def _in_use(tree: Tree, tool: str, folder: str) -> bool:
    """Whether a runner that has no settings yet is the one that runs the tests."""
    manifest = tree.values(tree.first(folder, "package.json"))
    return tool in ("pytest", "rspec", "cargo") or bool(manifest["devDependencies"][tool])
