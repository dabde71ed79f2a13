"""How the App posts reviews and answers: with a hidden first line by which it knows them again, and at a pace.

That keeps them below GitHub's limit on new content. A check run never waits for it.
"""

import random
import re
import time

from bot.app.job import Job, NotYet
from bot.app.logs import log
from bot.app.store import posts
from bot.github.errors import RateLimited, Rejected
from bot.github.model import Comment, Json
from bot.github.transport import UNSTATED_WAIT

_MARKER = re.compile(r"<!-- truegreen: ([\w -]+) -->", re.ASCII)

_SPREAD_SECONDS = 20  # or all that wait would come back for each place that opens


def marked(keys: list[str], body: str) -> str:
    """A comment's body with its marker. A key is a finding's fingerprint, or names the command that it answers."""
    return f"<!-- truegreen: {' '.join(keys)} -->\n{body}"


def seems_ours(comment: Comment) -> bool:
    return comment.user.is_bot and _MARKER.match(comment.body) is not None


async def keys_of(job: Job, comment: Comment) -> list[str]:
    """The keys in a comment's marker. There are none unless the App wrote the comment: anyone can type a marker."""
    match = _MARKER.match(comment.body)
    if not match:
        return []
    login = comment.user.login and await _own_login(job)
    ours = comment.user.is_(login) if login else comment.user.is_bot or not comment.user.login
    return match[1].split() if ours else []


async def _own_login(job: Job) -> str:
    service = job.service
    if service.own_login is None:
        try:
            slug = await service.github.as_app().get("/app", lambda data: data.get("slug"))
        except Rejected:
            slug = None
        service.own_login = f"{slug}[bot]" if slug else ""
    return service.own_login


async def keep_pace(job: Job) -> None:
    """Raises NotYet where the installation has posted too much of late. Call it before any reading for a post."""
    if seconds := await job.db.run(posts.seconds_until_room, job.repo.installation, time.time()):
        log.info("paced", seconds=round(seconds))
        raise NotYet(seconds + random.uniform(0, _SPREAD_SECONDS))


async def post(job: Job, path: str, body: Json, repeatable: bool = False) -> None:
    """Make new content on GitHub, and count it."""
    await job.db.run(posts.count_post, job.repo, time.time())
    try:
        await job.api.send("POST", path, body, repeatable)
    except Rejected as error:
        if error.status == 422 and "too quickly" in str(error):  # a limit that GitHub words as a refusal
            raise RateLimited(time.time() + UNSTATED_WAIT) from None
        raise
