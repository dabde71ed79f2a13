"""The lanes of one side: every CI job, and what people can start through the changed files."""

import re
from collections.abc import Iterator

from checks.ci.files.kinds import HOMES, VARIANT, is_script
from checks.ci.files.tree import Tree
from checks.ci.model import Job, Lane, Origin, Place, Run, Step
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


def runs_of(tree: Tree, paths: list[str]) -> dict[Lane, list[Run]]:
    """Every job of every CI service, and whatever people can start through the given files."""
    tracer = Tracer(tree)
    lanes: dict[Lane, list[Run]] = {}
    for job in service_jobs(tree):
        lanes.setdefault(job.lane, []).extend(tracer.runs(job))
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
            if (
                not variant
                or variant[1] != tool
                or path not in tree
                or re.search("(?i)setup|[.-](test|spec)\\.\\w+$", variant[0])
            ):
                continue
            script += f" --config {variant[0]}"
        elif not home_of(tree, tool, folder) and not _in_use(tree, tool, folder):
            continue
        yield Job(Lane(Origin.SETTINGS, folder, script), (Step(script, Place(path, 1)),)), folder


def _in_use(tree: Tree, tool: str, folder: str) -> bool:
    """Whether a runner that has no settings yet is the one that runs the tests."""
    manifest = tree.values(tree.first(folder, "package.json"))
    return tool in ("pytest", "rspec", "cargo") or bool(manifest["devDependencies"][tool])
