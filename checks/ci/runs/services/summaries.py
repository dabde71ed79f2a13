"""GitHub's summary jobs: those that only pass on the results of other jobs, so that one check can be required."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from checks.ci.files.setting import MISSING, Setting

AFTER_FAILURE = re.compile(r"always\(|cancelled\(|failure\(")
_EVERY_RESULT = re.compile(r"(?i)needs\.\*\.result|toJSON\(\s*needs\s*\)|\b(failure|success)\(\)")
_SWALLOWED = re.compile(r"\|\|\s*(true|:|exit 0)\s*$")
_FAILS = re.compile(r"\bexit\b(?! 0)|\bfalse\b|\btest\b|\[|\bjq\b|setFailed|\bgrep\b")


class SummaryJob(NamedTuple):
    watched: frozenset[str]  # the jobs whose failure makes it fail
    line: int


def summary_jobs(workflow: Setting) -> dict[str, SummaryJob]:
    """By name, every job that needs others, with the jobs that it watches. Most watch none.

    A job that is skipped counts as passed, so one that does not run after a failure watches nothing.
    """
    jobs = workflow["jobs"].keyed
    return {name: SummaryJob(_watched(job, jobs), job.line) for name, job in jobs.items() if job["needs"]}


def _watched(job: Setting, jobs: Mapping[str, Setting]) -> frozenset[str]:
    if not AFTER_FAILURE.search(job["if"].text) or job["continue-on-error"].is_true:
        return frozenset()
    steps = [step for step in job["steps"].items if _can_fail(step)]
    said = " ".join(value.text for part in (job["if"], job["env"], *steps) for _, value in part.walk()) if steps else ""
    allowed = {name for step in steps for name in re.findall(r"[\w-]+", step["with"]["allowed-failures"].text)}
    needs = {item.text for item in job["needs"].items} - allowed
    pending = [name for name in needs if _EVERY_RESULT.search(said) or _asks_for_result(said, name)]
    watched = set()
    for name in pending:  # it grows: a job is skipped when one that it needs fails, and that shows in its result
        if name not in watched:
            watched.add(name)
            pending += (item.text for item in jobs.get(name, MISSING)["needs"].items if item.text not in allowed)
    return frozenset(watched)


def _can_fail(step: Setting) -> bool:
    script = step["run"].text
    fails = bool(_FAILS.search(script)) and not _SWALLOWED.search(script) if script else bool(step["with"])
    return fails and not step["continue-on-error"].is_true and not step["if"].is_false


def _asks_for_result(text: str, job: str) -> bool:
    return re.search(rf"""needs(\.|\[['"]){re.escape(job)}(['"]\])?\.result""", text) is not None
