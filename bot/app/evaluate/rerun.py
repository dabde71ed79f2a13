"""GitHub's Re-run buttons."""

from bot.app.events import Evaluate, Rerun, Subject
from bot.app.job import Job
from bot.app.store import owners, pulls, runs


async def rerun(job: Job, event: Rerun) -> None:
    """Judge again whatever stands on the commit. The payload cannot say what: a fork's names no pull request."""
    await job.db.run(owners.forget, job.repo.installation)
    numbers = await job.db.run(pulls.open_at, job.repo, event.head)
    queued = await job.db.run(runs.of_group, job.repo, event.head)
    if queued and queued.group:
        await job.service.enqueue([(Subject(job.repo, commit=event.head), queued.group)], job.delivery)
    elif not numbers:
        numbers = [pull.number for pull in await job.open_pulls() if pull.head == event.head]
    await job.enqueue_for(numbers, Evaluate(event.head, force=True))
