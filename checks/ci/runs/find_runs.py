"""Lists the runs of one side: those of every CI job, and those that people can start through the changed files."""

import re
from collections.abc import Iterator

from checks.ci.files.kinds import EXTRA_SETTINGS, SETTINGS_FILES, is_script
from checks.ci.files.parsed import ParsedFiles
from checks.ci.model import CiJob, CiStep, FileLine, JobVariant, RunsByVariant, StartedBy
from checks.ci.runs.runners.settings import settings_file_of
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


def runs_of(side: ParsedFiles, paths: list[str]) -> RunsByVariant:
    """The runs of every CI job, and of the tasks, scripts and runner settings in `paths`."""
    in_ci = side.once(runs_of, lambda: _traced(Tracer(side), service_jobs(side)))
    return in_ci | side.once((runs_of, *paths), lambda: _started_by_hand(side, paths))


def _traced(tracer: Tracer, jobs: Iterator[CiJob]) -> RunsByVariant:
    variants: RunsByVariant = {}
    for job in jobs:
        tracer.side.keep_time()
        variants.setdefault(job.variant, []).extend(tracer.runs(job))
    return variants


def _started_by_hand(side: ParsedFiles, paths: list[str]) -> RunsByVariant:
    tracer = Tracer(side)
    variants: RunsByVariant = {}
    for path in paths:
        for name in filter(None, tasks_in(side, path)):
            variant = JobVariant(StartedBy.TASK, path, name)
            variants[variant] = tracer.runs_of_task(variant)
        if is_script(side, path):
            variant = JobVariant(StartedBy.TASK, path, path.rpartition("/")[2])
            variants[variant] = tracer.runs_of_script(variant)
        for job, folder in _bare_starts(side, path):
            variants[job.variant] = tracer.runs(job, folder)
    return variants


def _bare_starts(side: ParsedFiles, path: str) -> Iterator[tuple[CiJob, str]]:
    """A job that starts a runner with no arguments beside its settings, so that they count even with no CI."""
    for tool, names in SETTINGS_FILES.items():
        name = next((name for name in names if f"/{path}".endswith(f"/{name}")), None)
        folder = path.removesuffix(name or path.rpartition("/")[2]).rstrip("/")
        script = _STARTS.get(tool, tool)
        if name is None:
            extra = EXTRA_SETTINGS.fullmatch(path.rpartition("/")[2])
            if not extra or extra[1] != tool or path not in side or _NO_SETTINGS.search(extra[0]):
                continue
            script += f" --config {extra[0]}"
        elif not settings_file_of(side, tool, folder) and not _in_use(side, tool, folder):
            continue
        yield CiJob(JobVariant(StartedBy.SETTINGS, folder, script), (CiStep(script, FileLine(path, 1)),)), folder


def _in_use(side: ParsedFiles, tool: str, folder: str) -> bool:
    """Whether a runner that has no settings yet is the one that runs the tests."""
    manifest = side.values(side.first(folder, "package.json"))
    scripts = (script for script in manifest["scripts"].texts.values() if tool in script)
    is_configured = any(re.search(r" (-c|--config)\b", script) for script in scripts)
    return tool in ("pytest", "rspec", "cargo") or (bool(manifest["devDependencies"][tool]) and not is_configured)
