"""Deleting what is held of an installation, or of a repository, that the App has left.

Code and runs go at once. People's decisions are kept for the retention time, in case the App is installed again.
"""

import asyncio
import time
from contextlib import suppress

from bot.app import metrics
from bot.app.events import Subject, Uninstalled
from bot.app.job import Job
from bot.app.logs import log
from bot.app.service import Service
from bot.app.settings import EVALUATION_SECONDS, RETENTION_SECONDS
from bot.app.store import pulls, retention
from bot.github.errors import GitHubError, NoAccess, Rejected
from bot.github.git_remote import FETCH_SECONDS


async def uninstall(job: Job, event: Uninstalled) -> None:
    service, installation = job.service, job.repo.installation
    service.github.forget(installation)
    if event.unsure and await _is_installed(job):
        return
    if not event.unsure and job.repo.id and await _is_listed(job):
        return
    await job.db.run(retention.leave, job.repo)
    await drop_stray_clones(service)
    await job.db.scrub()
    log.info("uninstalled", installation=installation, repository=job.repo.id or None)
    if not job.repo.id:
        metrics.REQUESTS_LEFT.pop(installation, None)
    if not event.unsure:  # a job that was running may yet write
        subject = Subject(job.repo._replace(full_name="", clone_url=""))
        delay = FETCH_SECONDS.value + EVALUATION_SECONDS.value
        await service.enqueue([(subject, Uninstalled(unsure=True))], job.delivery, delay)


async def drop_stray_clones(service: Service) -> None:
    """Delete the clones of repositories that are not in the store. Only one replica hears of an uninstall."""
    await asyncio.to_thread(service.cache.keep_only, await service.db.run(pulls.repos))


async def delete_kept_decisions(service: Service) -> None:
    """Delete the decisions of repositories that the App left long ago, once GitHub confirms that it is not back."""
    departed = await service.db.run(retention.departed, time.time() - RETENTION_SECONDS.value)
    if not departed:
        return
    installed = {repo.id: repo.installation for repo in await service.db.run(pulls.repos)}
    try:
        for installation in await service.github.installations():
            with suppress(NoAccess):  # it is suspended
                installed |= dict.fromkeys(await _repository_ids(service, installation), installation)
    except GitHubError as error:
        log.warning("decisions kept for now", cause=str(error))
        return
    for repo_id in departed:
        await service.db.run(retention.end_departure, repo_id, installed.get(repo_id))
    await service.db.scrub()


async def _repository_ids(service: Service, installation: int) -> list[int]:
    return [number async for number in service.github.repositories(installation, lambda data: data["id"])]


async def _is_listed(job: Job) -> bool:
    """Whether the installation still has the repository: the news of a removal may come after it was added back."""
    try:
        return job.repo.id in await _repository_ids(job.service, job.repo.installation)
    except Rejected:
        return False


async def _is_installed(job: Job) -> bool:
    try:
        await (job.api if job.repo.id else job.service.github.as_lister(job.repo.installation)).login.token()
    except NoAccess as error:
        return error.status == 403  # only suspended
    return True
