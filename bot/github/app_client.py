"""Signing in as a GitHub App: its own JWT, and the short-lived tokens of its installations."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import NamedTuple, TypeVar

from cachetools import LRUCache, TTLCache
from gidgethub.apps import get_jwt

from bot.github.client import Api, Login, Quota
from bot.github.errors import NoAccess, Rejected
from bot.github.model import Json, Repo, time_of
from bot.github.transport import Response, Transport

T = TypeVar("T")

_JWT_SECONDS = 5 * 60
_TOKEN_MARGIN = 15 * 60  # a token must outlast the evaluation that it is handed to
_NEW_TOKEN_SECONDS = 5  # for so long GitHub may still refuse a token that it has just issued
_MOST_LOGINS = 20_000
_LISTING = {"permissions": {"metadata": "read"}}


class AppClient:
    """Hands out an `Api` for the App or for an installation. `observe` is told of each answer and its installation."""

    def __init__(
        self,
        transport: Transport,
        app_id: str,
        private_key: str,
        observe: Callable[[int, Response], None] = lambda installation, response: None,
    ) -> None:
        self.transport = transport
        self.app_id = app_id
        self._observe = observe
        self._jwt = _Jwt(app_id, private_key)
        self._quotas: dict[int, Quota] = {}
        self._logins: LRUCache[tuple[int, str], Login] = LRUCache(_MOST_LOGINS)

    def as_app(self) -> Api:
        return self._api(self._jwt, 0, 0)

    def as_installation(self, installation: int, **scope: object) -> Api:
        """`scope` narrows the token: `repositories`, `repository_ids`, `permissions`."""
        key = installation, json.dumps(scope, sort_keys=True)
        if key not in self._logins:
            self._logins[key] = self._new_token(installation, scope)
        return self._api(self._logins[key], installation, installation)

    def in_repo(self, repo: Repo) -> Api:
        return self.as_installation(repo.installation, repository_ids=[repo.id])

    def as_lister(self, installation: int) -> Api:
        """With the one token that spans an installation's repositories. It can do no more than list them.

        It is always new, since an older one may not cover a repository that was added since.
        """
        return self._api(self._new_token(installation, _LISTING), installation, installation)

    async def installations(self, remember: bool = False) -> dict[int, bool]:
        """By id: whether each is active, which a suspended one is not."""

        def read(data: Json) -> tuple[int, bool]:
            return int(data["id"]), not data.get("suspended_at")

        return dict([each async for each in self.as_app().pages("/app/installations", read, remember=remember)])

    def repositories(self, installation: int, read: Callable[[Json], T], remember: bool = False) -> AsyncIterator[T]:
        lister = self.as_lister(installation)
        return lister.pages("/installation/repositories", read, "repositories", remember=remember)

    def forget(self, installation: int) -> None:
        """Drop an installation's tokens, and the pages that were read with them."""
        self._quotas.pop(installation, None)
        for key in [key for key in self._logins if key[0] == installation]:
            del self._logins[key]

    def _new_token(self, installation: int, scope: Json) -> Login:
        return _InstallationToken(self._api(self._jwt, installation, 0), installation, scope)

    def _api(self, login: Login, waits_with: int, counts_for: int) -> Api:
        if waits_with not in self._quotas:
            self._quotas[waits_with] = Quota()
        return Api(self.transport, login, quota=self._quotas[waits_with], observe=partial(self._observe, counts_for))


class _Jwt:
    scheme = "bearer"

    def __init__(self, app_id: str, private_key: str) -> None:
        self._sign = partial(get_jwt, app_id=app_id, private_key=private_key)
        self._signed: TTLCache[None, str] = TTLCache(1, _JWT_SECONDS)

    async def token(self) -> str:
        if (signed := self._signed.get(None)) is None:
            signed = self._signed[None] = self._sign()
        return signed

    def may_recover(self, token: str, status: int) -> bool:
        return False


class _Issued(NamedTuple):
    value: str = ""
    at: float = 0
    renew_at: float = 0

    @classmethod
    def of(cls, data: Json) -> "_Issued":
        now = time.time()
        expires = time_of(data.get("expires_at")) or now + 3600
        return cls(data["token"], now, expires - min(_TOKEN_MARGIN, (expires - now) / 2))


class _InstallationToken:
    scheme = "token"

    def __init__(self, issuer: Api, installation: int, scope: Json) -> None:
        path = f"/app/installations/{installation}/access_tokens"
        self._ask = partial(issuer.send, "POST", path, scope, repeatable=True)
        self._asking = asyncio.Lock()
        self._issued = _Issued()

    async def token(self) -> str:
        async with self._asking:
            if time.time() >= self._issued.renew_at:
                try:
                    self._issued = (await self._ask()).read(_Issued.of)
                except Rejected as error:
                    raise (NoAccess(error.status, str(error)) if error.status in (403, 404, 422) else error) from None
            return self._issued.value

    def may_recover(self, token: str, status: int) -> bool:
        if status == 401 and token == self._issued.value:
            self._issued = _Issued()
        return status == 401 or (status == 403 and time.time() < self._issued.at + _NEW_TOKEN_SECONDS)
