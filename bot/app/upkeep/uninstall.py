"""Deleting what is held of an installation, or of a repository, that the App has left."""

import asyncio

import structlog

from bot.app import metrics
from bot.app.events import Subject, Uninstalled
from bot.app.job import Job
from bot.app.service import Service
from bot.app.settings import EVALUATION_SECONDS
from bot.app.store import pulls, retention
from bot.github.errors import NoAccess, Rejected
from bot.github.git_remote import FETCH_SECONDS

log = structlog.get_logger()


async def uninstall(job: Job, event: Uninstalled) -> None:
    service, installation = job.service, job.repo.installation
    service.github.forget(installation)
    if event.unsure and await _is_installed(job):
        return
    if not event.unsure and job.repo.id and await _is_listed(job):
        return
    await job.db.run(retention.erase, job.repo)
    await drop_stray_clones(service)
    await job.db.scrub()
    log.info("uninstalled", installation=installation, repository=job.repo.id or None)
    if not job.repo.id:
        metrics.RATE_LIMIT.labels(installation)  # older clients cannot remove a label that was never set
        metrics.RATE_LIMIT.remove(installation)
    if not event.unsure:  # a job that was running may yet write
        subject = Subject(job.repo._replace(full_name="", clone_url=""))
        delay = FETCH_SECONDS.value + EVALUATION_SECONDS.value
        await service.enqueue([(subject, Uninstalled(unsure=True))], job.delivery, delay)


async def drop_stray_clones(service: Service) -> None:
    """Each replica has a cache, and only one hears of an uninstall."""
    await asyncio.to_thread(service.cache.keep_only, await service.db.run(pulls.repos))


async def _is_listed(job: Job) -> bool:
    """The news of a removal may come after the repository has been added back."""
    api = job.service.github.as_lister(job.repo.installation)
    try:
        listing = api.pages("/installation/repositories", lambda data: data["id"], "repositories")
        return job.repo.id in [number async for number in listing]
    except Rejected:
        return False


async def _is_installed(job: Job) -> bool:
    try:
        await (job.api if job.repo.id else job.service.github.as_lister(job.repo.installation)).token()
    except NoAccess as error:
        return error.status == 403  # only suspended
    return True
