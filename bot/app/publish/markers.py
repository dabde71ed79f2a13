"""The hidden first line by which the App knows its own comments."""

import re

from bot.app.job import Job
from bot.github.errors import Rejected
from bot.github.model import Comment

_MARKER = re.compile(r"<!-- truegreen: ([\w -]+) -->", re.ASCII)


def marked(keys: list[str], body: str) -> str:
    """A comment's body with its marker. A key is a finding's fingerprint, or names the command that it answers."""
    return f"<!-- truegreen: {' '.join(keys)} -->\n{body}"


def is_marked(comment: Comment) -> bool:
    return _MARKER.match(comment.body) is not None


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
