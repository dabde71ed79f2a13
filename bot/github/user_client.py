"""Signing a person in through the App's web application flow, and asking GitHub what that person may read."""

import base64
import hashlib
from typing import NamedTuple
from urllib.parse import quote, urlencode

from bot.github.client import Api, GivenToken
from bot.github.errors import Rejected, Unavailable
from bot.github.model import Json, Repo
from bot.github.transport import Transport
from checks.core.text import shortened


class UserRepo(NamedTuple):
    """A repository that has the App, with what one person may do there beyond reading."""

    repo: Repo
    can_write: bool
    is_admin: bool


class UserClient(NamedTuple):
    """A signed-in person. Each answer is GitHub's present one, so access that was taken away is gone at once."""

    login: str
    api: Api

    @classmethod
    async def of(cls, transport: Transport, token: str) -> "UserClient | None":
        """None where the token has expired or was revoked."""
        api = Api(transport, GivenToken(token, "bearer"))
        try:
            return cls(await api.get("/user", lambda user: str(user["login"])), api)
        except Rejected:
            return None

    async def can_read(self, repo: Repo) -> bool:
        try:  # by id, because another repository may have taken the name
            return await self.api.get(repo.path, lambda data: int(data["id"])) == repo.id
        except Rejected:
            return False

    async def repositories(self) -> list[UserRepo]:
        found = []
        async for installation in self.api.pages("/user/installations", dict, "installations"):
            if not installation.get("suspended_at"):
                found += await self._repositories_of(installation["id"])
        return found

    async def _repositories_of(self, installation: int) -> list[UserRepo]:
        def read(data: Json) -> UserRepo:
            may = data.get("permissions") or {}
            return UserRepo(Repo.of(installation, data), bool(may.get("push")), bool(may.get("admin")))

        listing = self.api.pages(f"/user/installations/{installation}/repositories", read, "repositories")
        return [each async for each in listing]


class Authorization:
    """The App as an OAuth client. `site` leads to GitHub's pages, and `api` to its API."""

    def __init__(self, site: Transport, api: Transport, client_id: str, client_secret: str, callback: str) -> None:
        self._site, self._api = site, api
        self._client_id, self._client_secret = client_id, client_secret
        self._names = {"client_id": client_id, "redirect_uri": callback}

    def address(self, state: str, verifier: str) -> str:
        """Where to send the browser. The code that comes back works only with `verifier` (PKCE, RFC 7636)."""
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
        query = {**self._names, "state": state, "code_challenge": challenge, "code_challenge_method": "S256"}
        return f"{self._site.api_url}/login/oauth/authorize?{urlencode(query)}"

    async def token(self, code: str, verifier: str) -> str:
        """Raises Rejected with GitHub's reason, or Unavailable."""
        body = {**self._names, "client_secret": self._client_secret, "code": code, "code_verifier": verifier}
        answer = await self._site.send("POST", "/login/oauth/access_token", body, {"accept": "application/json"})
        if answer.status >= 500 or answer.wait is not None:
            raise Unavailable(f"GitHub answered {answer.status}.")
        data = answer.data if isinstance(answer.data, dict) else {}
        if not data.get("access_token"):  # a refusal comes with status 200
            reason = data.get("error_description") or f"It answered {answer.status}."
            raise Rejected(answer.status, shortened(str(reason), 200))
        return str(data["access_token"])

    async def revoke(self, token: str) -> None:
        basic = base64.b64encode(f"{self._client_id}:{self._client_secret}".encode()).decode()
        path = f"/applications/{quote(self._client_id)}/token"
        await Api(self._api, GivenToken(basic, "basic")).send("DELETE", path, {"access_token": token}, repeatable=True)
