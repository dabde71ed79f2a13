"""Judging pull requests again when a push to their base branch changes what they would bring, or its configuration.

GitHub sends no event about a pull request for that. Say a branch holds a skip, and a clean pull request is stacked on
it. A force-push that takes the skip out of the branch makes it part of that pull request, whose head has not moved.
"""

import asyncio
from collections.abc import Sequence

from sqlalchemy import Connection

from bot.app.evaluate.fetch import OWNER_REPO, cloned, fetch_base
from bot.app.events import Evaluate, Pushed, Subject, SweepInstallation
from bot.app.job import Job
from bot.app.run import Run
from bot.app.store import publish_locks, pulls, runs
from bot.github.clone import Clone
from checks.core.errors import CannotRun

SPACING = 0.1  # seconds between the pull requests of a backlog, which leaves room for live events


async def take_push(job: Job, event: Pushed) -> None:
    """Follow a push by asking git: the payload's list of files is cut short, and misses what a force-push undoes."""
    if not job.number and job.repo.full_name.endswith(f"/{OWNER_REPO}"):
        await job.db.run(pulls.forget_owner_config, job.repo.installation)
        whole = Subject.of_installation(job.repo.installation)
        await job.service.enqueue([(whole, SweepInstallation(thorough=True))], job.delivery)
    into_it = [pull.number for pull in await job.db.run(pulls.open_in, job.repo) if pull.base_ref == event.branch]
    if numbers := [number for number in into_it if job.number in (0, number)]:
        await follow_base(job, event.branch, numbers, job.repo.clone_url, quiet=False)


async def follow_base(job: Job, base_ref: str, numbers: Sequence[int], url: str, quiet: bool) -> None:
    """Judge again those of these pull requests whose latest run no longer fits their base."""
    busy, latest = await job.db.run(_latest_runs, job, numbers)
    if not quiet:  # a running evaluation may have fetched the old base, so its job looks when that has ended
        await job.enqueue_for(busy, Pushed(base_ref))
    try:
        async with cloned(job, url) as clone:
            base = await fetch_base(job, clone, base_ref)
            moved = await asyncio.to_thread(_with_other_commits, clone, base.tip, latest)
    except CannotRun:  # their checks will say why
        await job.enqueue_for(
            [run.number for run in latest if not run.error], Evaluate(force=True, quiet=quiet), SPACING
        )
        return
    await job.enqueue_for(moved, Evaluate(force=True, quiet=quiet), SPACING)
    reconfigured = [run.number for run in latest if run.config_mark != base.config_mark and run.number not in moved]
    await job.enqueue_for(reconfigured, Evaluate(quiet=quiet, config_mark=base.config_mark), SPACING)


def _latest_runs(db: Connection, job: Job, numbers: Sequence[int]) -> tuple[list[int], list[Run]]:
    """The pull requests that another job is judging, and the latest run of each of the rest."""
    busy = [
        number for number in numbers if number != job.number and publish_locks.unfinished(db, Subject(job.repo, number))
    ]
    return busy, runs.latest_of(db, job.repo, (number for number in numbers if number not in busy))


def _with_other_commits(clone: Clone, tip: str, judged: Sequence[Run]) -> list[int]:
    """The pull requests that would now bring other commits than those judged, and so have other merge bases."""

    def brought_now(run: Run) -> set[str]:
        clone.fetch_commit(run.head, f"refs/pull/{run.number}/head")
        return set(clone.repository().git("rev-list", run.head, f"^{tip}", "--").decode().split())

    on_old_tips = [run for run in judged if run.tip != tip]
    return [run.number for run in on_old_tips if brought_now(run) != {commit.sha for commit in run.commits}]
