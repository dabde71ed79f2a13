"""Keeping reviews and answers below GitHub's limit on new content. A check run never waits for this."""

import random
import time

import structlog

from bot.app.job import Job, NotYet
from bot.app.store import posts
from bot.github.errors import RateLimited, Rejected
from bot.github.model import Json
from bot.github.transport import UNSTATED_WAIT

log = structlog.get_logger()

_SPREAD_SECONDS = 20  # or all that wait would come back for each place that opens


async def keep_pace(job: Job) -> None:
    """Raises NotYet where the installation has posted too much of late. Call it before any reading for a post."""
    if seconds := await job.db.run(posts.seconds_until_room, job.repo.installation, time.time()):
        log.info("paced", seconds=round(seconds))
        raise NotYet(seconds + random.uniform(0, _SPREAD_SECONDS))


async def post(job: Job, path: str, body: Json, repeatable: bool = False) -> None:
    """Make new content on GitHub, and count it."""
    await job.db.run(posts.add, job.repo, time.time())
    try:
        await job.api.send("POST", path, body, repeatable)
    except Rejected as error:
        if error.status == 422 and "too quickly" in str(error):  # a limit that GitHub words as a refusal
            raise RateLimited(time.time() + UNSTATED_WAIT) from None
        raise
