"""The little that the Action reads from GitHub's REST API. It never writes, so a fork's token serves."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar
from urllib.parse import quote

import aiohttp

from bot.action.job import Job
from bot.app.commands.authority import Access
from bot.github.errors import Rejected, Unavailable
from bot.github.model import MALFORMED, Comment, CommentKind, PullRequest
from bot.github.transport import Response, Transport

T = TypeVar("T")

_PAUSES = (0.3, 1.5)
_LONGEST_WAIT = 60
_MOST_PAGES = 100


class Api:
    """Each method raises GitHubError."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._root = f"/repos/{job.repository}"
        self._access: dict[str, Access] = {}

    def pull(self, number: int) -> PullRequest:
        return _read(self._get(f"{self._root}/pulls/{number}").data, PullRequest.of)

    def comments(self, number: int) -> list[Comment]:
        """The conversation, oldest first."""
        comments: list[Comment] = []
        url = f"{self._root}/issues/{number}/comments?per_page=100"
        for _ in range(_MOST_PAGES):
            answer = self._get(url)
            comments += _read(answer.data, lambda page: list(map(partial(Comment.of, CommentKind.CONVERSATION), page)))
            if answer.next_page is None:
                return comments
            url = answer.next_page
        raise Unavailable("The pull request has too many comments to read.")

    def access(self, login: str) -> Access:
        if login not in self._access:
            try:
                answer = self._get(f"{self._root}/collaborators/{quote(login, safe='')}/permission")
                self._access[login] = _read(answer.data, Access.of)
            except Rejected as error:
                if error.status != 404:
                    raise
                self._access[login] = Access.NONE
        return self._access[login]

    def _get(self, path: str) -> Response:
        if not (self._job.token and self._job.api_url):
            raise Rejected(401, "The job has no GITHUB_TOKEN or no GITHUB_API_URL.")
        return asyncio.run(self._patiently(path))

    async def _patiently(self, path: str) -> Response:
        async with aiohttp.ClientSession() as session:
            send = partial(
                Transport(session, self._job.api_url).send,
                "GET",
                path,
                None,
                {"authorization": f"token {self._job.token}"},
            )
            for pause in (*_PAUSES, None):
                try:
                    answer = await send()
                except Unavailable as error:
                    told, wait = str(error), 0.0
                else:
                    if answer.status < 300:
                        return answer
                    told, wait = f"GitHub answered {answer.status} ({answer.message}).", answer.wait or 0.0
                    if answer.status < 500 and answer.wait is None:
                        raise Rejected(answer.status, f"{told} The job needs `pull-requests: read`.")
                if pause is None or wait > _LONGEST_WAIT:
                    break
                await asyncio.sleep(max(pause, wait))
        raise Unavailable(told)


def _read(data: Any, read: Callable[[Any], T]) -> T:
    try:
        return read(data)
    except MALFORMED as error:
        raise Unavailable(f"GitHub's answer cannot be read ({type(error).__name__}).") from None
