"""Judging again when a workflow run has changed, or a wait is over.

A webhook, the timer of a waiting check and catching up all ask for the same look, so none depends on another.
"""

import time

from sqlalchemy import Connection

from bot.app.events import Evaluate, LookAtWorkflows, Subject, WorkflowChanged
from bot.app.job import Job
from bot.app.run import Run, Watch
from bot.app.settings import CATCH_UP_SECONDS
from bot.app.store import pulls, runs
from bot.github.errors import NoAccess, Rejected
from bot.github.model import WorkflowRun
from bot.github.workflow_runs import WorkflowRuns

_POLL_SECONDS = 60


async def take_workflow_change(job: Job, event: WorkflowChanged) -> None:
    await job.enqueue_for(await job.db.run(pulls.open_at, job.repo, event.head), LookAtWorkflows())
    if event.in_queue:
        await job.service.enqueue([(Subject(job.repo, commit=event.head), LookAtWorkflows())], job.delivery)


async def look_at_workflows(job: Job, event: LookAtWorkflows) -> None:
    run = await job.db.run(watched_run, job)
    if not (run and (watch := run.watch)):
        return
    if (watch.awaited and time.time() >= watch.due) or await _has_changed(job, watch):
        await job.enqueue(run.group or Evaluate(force=True))
    else:
        await look_again(job, watch)


async def look_again(job: Job, watch: Watch) -> None:
    """Schedule the next look, if a workflow is still awaited."""
    if watch.awaited:
        seconds = min(_POLL_SECONDS, CATCH_UP_SECONDS.value, watch.due - time.time())
        await job.enqueue(LookAtWorkflows(), max(seconds, 1))


def watched_run(db: Connection, job: Job) -> Run | None:
    """The latest run of the job's merge group, or of its pull request while that is open."""
    if job.subject.commit:
        return runs.of_group(db, job.repo, job.subject.commit)
    known = pulls.known(db, job.repo, job.number)
    return runs.latest(db, job.repo, job.number) if known and known.state == "open" else None


def workflow_runs_of(job: Job) -> WorkflowRuns:
    """A reader with a token for `actions: read` alone. The job's own token may predate that permission."""
    scope = {"repository_ids": [job.repo.id], "permissions": {"actions": "read"}}
    return WorkflowRuns(job.service.github.as_installation(job.repo.installation, **scope), job.repo)


async def is_permitted(workflow_runs: WorkflowRuns, commit: str) -> bool:
    try:
        await workflow_runs.at(commit)
    except Rejected as error:
        if error.is_lasting or error.status not in (403, 422):
            raise
        if not isinstance(error, NoAccess):
            workflow_runs.api.login.may_recover(await workflow_runs.api.login.token(), 401)
        return False
    return True


async def _has_changed(job: Job, watch: Watch) -> bool:
    workflow_runs = workflow_runs_of(job)
    if not await is_permitted(workflow_runs, watch.commits[0]):
        return False
    present: set[WorkflowRun] = set()
    for commit in watch.commits:
        present.update(run for run in await workflow_runs.at(commit) if run.file in watch.files)
    # That a run has started is no news to a check that waits already.
    news = [run for run in present - set(watch.seen) if run.conclusion or not watch.awaited]
    return watch.is_refused or bool(news) or not present.issuperset(watch.seen)
