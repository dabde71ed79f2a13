"""Whether a repository is public. GitHub is asked for each visit, since a stored answer would outlast a change."""

import asyncio
from typing import NamedTuple

from cachetools import LRUCache

from bot.github.app_client import AppClient
from bot.github.errors import Rejected
from bot.github.model import Repo

_MOST_REMEMBERED = 1_000


class _Answer(NamedTuple):
    etag: str = ""
    is_public: bool = False
    on_enterprise_server: bool = False


class Visibility:
    """Anyone can cause these requests, so they must not use up the rate limit on which the checks depend.

    Visitors who come together share one request, and an answer that has not changed is free.
    """

    def __init__(self) -> None:
        self._asking: LRUCache[Repo, asyncio.Task[bool]] = LRUCache(_MOST_REMEMBERED)
        self._answers: LRUCache[Repo, _Answer] = LRUCache(_MOST_REMEMBERED)

    async def is_public(self, github: AppClient, repo: Repo) -> bool:
        """Raises GitHubError where GitHub can't be asked just now."""
        if repo not in self._asking or self._asking[repo].done():
            self._asking[repo] = asyncio.create_task(self._ask(github, repo))
        return await asyncio.shield(self._asking[repo])

    async def _ask(self, github: AppClient, repo: Repo) -> bool:
        known = self._answers.get(repo, _Answer())
        try:
            response = await github.in_repo(repo).send("GET", repo.path, etag=known.etag)
        except Rejected:
            return False
        if response.status != 304:
            known = self._answers[repo] = _Answer(
                response.headers.get("etag", ""),
                response.read(lambda data: data.get("id") == repo.id and data.get("private") is False),
                "x-github-enterprise-version" in response.headers,
            )
        if known.is_public and known.on_enterprise_server:  # in private mode, that is public only to its members
            return (await github.transport.send("GET", repo.path)).status == 200
        return known.is_public
