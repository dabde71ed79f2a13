"""GitHub's REST API with tokens, retries and rate limits taken care of.

Only short waits are sat out here. A long one is raised, so that the job can give up its place and come back.
"""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator, Callable
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode, urlsplit

from cachetools import TLRUCache, TTLCache
from gidgethub.apps import get_jwt

from bot.github.errors import NoAccess, RateLimited, Rejected, Unavailable
from bot.github.model import MALFORMED, Json, Repo, time_of
from bot.github.transport import Answer, Transport

T = TypeVar("T")

PAUSES = (0.2, 0.5, 1.0)  # seconds between the attempts at one request
_SHORT_WAIT = 3  # seconds
_TOKEN_MARGIN = 15 * 60  # a token must outlast the evaluation that it is handed to
_NEW_TOKEN_SECONDS = 5  # for so long GitHub may still refuse a token that it has just issued
_MOST_PAGES = 1_000


class _Token(NamedTuple):
    value: str
    issued: float
    expires: float


class GitHub:
    """The App's standing with one GitHub. `observe` is told of each answer, with its installation."""

    def __init__(
        self,
        transport: Transport,
        app_id: str,
        private_key: str,
        observe: Callable[[int, Answer], None] = lambda installation, answer: None,
    ) -> None:
        self.transport = transport
        self.app_id = app_id
        self.observe = observe
        self.limited_until: TTLCache[int, float] = TTLCache(10_000, 2 * 3600)
        self._private_key = private_key
        self._jwt: TTLCache[str, str] = TTLCache(1, 5 * 60)
        self._minting: TTLCache[tuple[int, str], asyncio.Lock] = TTLCache(10_000, 600)
        self._tokens: TLRUCache[tuple[int, str], _Token] = TLRUCache(
            10_000, lambda _, token, now: token.expires - min(_TOKEN_MARGIN, (token.expires - now) / 2), time.time
        )

    def as_app(self) -> "Api":
        return Api(self, 0, None)

    def as_installation(self, installation: int, **scope: object) -> "Api":
        """`scope` narrows the token: `repositories`, `repository_ids`, `permissions`."""
        return Api(self, installation, json.dumps(scope, sort_keys=True))

    def in_repo(self, repo: Repo) -> "Api":
        return self.as_installation(repo.installation, repository_ids=[repo.id])

    def as_lister(self, installation: int) -> "Api":
        """The one token that spans an installation's repositories. It can do no more than list them."""
        return self.as_installation(installation, permissions={"metadata": "read"})

    def forget(self, installation: int) -> None:
        for key in [key for key in self._tokens if key[0] == installation]:
            self._tokens.pop(key, None)

    def jwt(self) -> str:
        if (signed := self._jwt.get("")) is None:
            signed = self._jwt[""] = get_jwt(app_id=self.app_id, private_key=self._private_key)
        return signed

    async def token(self, installation: int, scope: str) -> _Token:
        key = installation, scope
        async with self._minting.setdefault(key, asyncio.Lock()):
            if (token := self._tokens.get(key)) is None:
                token = self._tokens[key] = await self._mint(installation, scope)
        return token

    def drop_token(self, installation: int, scope: str, token: str) -> None:
        if (held := self._tokens.get((installation, scope))) and held.value == token:
            self._tokens.pop((installation, scope), None)

    async def _mint(self, installation: int, scope: str) -> _Token:
        path = f"/app/installations/{installation}/access_tokens"
        try:
            answer = await Api(self, installation, None).send("POST", path, json.loads(scope), repeatable=True)
        except Rejected as error:
            raise (NoAccess(error.status, str(error)) if error.status in (403, 404, 422) else error) from None
        now = time.time()
        return _read(
            answer.data, lambda data: _Token(data["token"], now, time_of(data.get("expires_at")) or now + 3600)
        )


class Api:
    """Requests made as the App itself (no scope), or with one of an installation's tokens."""

    def __init__(self, github: GitHub, installation: int, scope: str | None) -> None:
        self._github = github
        self._installation = installation
        self._scope = scope

    async def token(self) -> str:
        assert self._scope is not None
        return (await self._github.token(self._installation, self._scope)).value

    def drop_token(self, token: str) -> None:
        self._github.drop_token(self._installation, self._scope or "", token)

    async def get(self, path: str, read: Callable[[Any], T]) -> T:
        return _read((await self.send("GET", path)).data, read)

    async def find(self, path: str, read: Callable[[Any], T]) -> T | None:
        """None where GitHub has no such thing."""
        try:
            return await self.get(path, read)
        except Rejected as error:
            if error.status != 404 or isinstance(error, NoAccess):
                raise
            return None

    async def pages(self, path: str, read: Callable[[Json], T], key: str = "", **query: str) -> AsyncIterator[T]:
        """Each item of a listing. `key` names the list, where the answer wraps it in an object."""
        url: str | None = f"{path}?{urlencode({'per_page': '100', **query})}"
        for _ in range(_MOST_PAGES):
            if url is None:
                return
            answer = await self.send("GET", url)
            for item in _read(answer.data, lambda data: list(map(read, data[key] if key else data))):
                yield item
            url = answer.next_page

    async def send(self, method: str, path: str, body: object = None, repeatable: bool = False) -> Answer:
        """A write that may have taken effect is sent again only if it is `repeatable`. A refused one always is."""
        what = f"{method} {urlsplit(path).path}"
        pauses = list(PAUSES)
        while True:
            await self._respect_limit()
            token = None if self._scope is None else await self._github.token(self._installation, self._scope)
            try:
                answer = await self._exchange(method, path, body, token)
                if answer.status < 300:
                    return answer
                told = f"GitHub answered {answer.status} to {what}{answer.message and ': '}{answer.message}."
                if answer.status >= 500 and answer.status != 501:  # what is not implemented will not be soon
                    raise Unavailable(told)
            except Unavailable:
                if not (pauses and (repeatable or method == "GET")):
                    raise
            else:
                if answer.wait is not None and not pauses:
                    raise RateLimited(time.time() + max(answer.wait, _SHORT_WAIT))
                if not (pauses and (answer.wait is not None or self._may_be_token(answer, token))):
                    raise Rejected(answer.status, told)
            await asyncio.sleep(pauses.pop(0) * random.uniform(0.8, 1.2))

    async def _exchange(self, method: str, path: str, body: object, token: _Token | None) -> Answer:
        github = self._github
        if token:
            answer = await github.transport.send(method, path, body, token=token.value)
        else:
            answer = await github.transport.send(method, path, body, jwt=github.jwt())
        github.observe(self._installation if token else 0, answer)
        if answer.wait is not None:
            until = max(time.time() + min(answer.wait, 3600), github.limited_until.get(self._installation, 0))
            github.limited_until[self._installation] = until
        return answer

    def _may_be_token(self, answer: Answer, token: _Token | None) -> bool:
        """Whether a refusal may be the token's fault: it has expired, or is not yet known everywhere."""
        if token and answer.status == 401:
            self.drop_token(token.value)
            return True
        return token is not None and answer.status == 403 and time.time() < token.issued + _NEW_TOKEN_SECONDS

    async def _respect_limit(self) -> None:
        while (wait := self._github.limited_until.get(self._installation, 0) - time.time()) > 0:
            if wait > _SHORT_WAIT:
                raise RateLimited(time.time() + wait)
            await asyncio.sleep(wait)


def _read(data: Any, read: Callable[[Any], T]) -> T:
    try:
        return read(data)
    except MALFORMED as error:
        raise Unavailable(f"GitHub's answer cannot be read ({type(error).__name__}).") from None
