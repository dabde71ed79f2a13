"""What the Action reads of pull requests from GitHub's REST API. It never writes, so a fork's token serves."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import cache, partial
from typing import TypeVar

import aiohttp

from bot.action.job import WorkflowJob
from bot.github.client import Api, GivenToken
from bot.github.errors import Rejected
from bot.github.model import Comment, CommentKind, Json, PullRequest, PullReview, User, time_of
from bot.github.transport import Transport
from bot.waivers.people import person_of

T = TypeVar("T")

_LONGEST_WAIT = 60  # seconds of a rate limit; a job has no way to come back later


class PullReader:
    """Each method raises GitHubError."""

    def __init__(self, job: WorkflowJob) -> None:
        self._job = job
        self._root = f"/repos/{job.repository}"
        self.person = cache(lambda user, pull: self._ask(lambda api: person_of(api, self._root, user, pull)))
        self.comments = cache(self._comments)
        self.last_deletion = cache(self._last_deletion)

    def pull(self, number: int) -> PullRequest:
        return self._ask(lambda api: api.get(f"{self._root}/pulls/{number}", PullRequest.of))

    def open_pulls(self) -> list[PullRequest]:
        return [pull for pull in self._list("pulls", PullRequest.of) if pull.open]

    def _comments(self, number: int) -> list[Comment]:
        """The conversation, oldest first."""
        return self._list(f"issues/{number}/comments", partial(Comment.of, CommentKind.CONVERSATION))

    def _last_deletion(self, number: int) -> float:
        """When someone last deleted a comment, or 0. Bots are left out: many replace their own comment on each push."""

        def deleted_at(event: Json) -> float:
            counts = event.get("event") == "comment_deleted" and not User.of(event.get("actor")).is_bot
            return (time_of(event.get("created_at")) or 0) if counts else 0

        try:
            return max(self._list(f"issues/{number}/events", deleted_at), default=0)
        except Rejected as error:
            if error.status != 404:
                raise
            return 0

    def reviews(self, number: int) -> list[PullReview]:
        return self._list(f"pulls/{number}/reviews", PullReview.of)

    def _list(self, path: str, read: Callable[[Json], T]) -> list[T]:
        async def listed(api: Api) -> list[T]:
            return [item async for item in api.pages(f"{self._root}/{path}", read)]

        return self._ask(listed)

    def _ask(self, request: Callable[[Api], Awaitable[T]]) -> T:
        """No event loop outlives a request, because the engine forks in between."""
        job = self._job
        if not (job.token and job.api_url):
            raise Rejected(401, "The job has no GITHUB_TOKEN or no GITHUB_API_URL.")

        async def in_session() -> T:
            async with aiohttp.ClientSession() as session:
                return await request(Api(Transport(session, job.api_url), GivenToken(job.token), _LONGEST_WAIT))

        try:
            return asyncio.run(in_session())
        except Rejected as error:
            raise Rejected(error.status, f"{error} The job needs `pull-requests: read`.") from None
