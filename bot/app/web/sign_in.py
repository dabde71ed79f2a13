"""Signing in with GitHub. The person's token is kept only in their own browser, encrypted."""

import base64
import hmac
import json
import re
import secrets
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from aiohttp import web
from cryptography.fernet import Fernet, InvalidToken

from bot.app.service import Service
from bot.app.setup.addresses import GitHubHost
from bot.app.setup.registration import CALLBACK
from bot.app.web import page
from bot.github.errors import GitHubError, Rejected
from bot.github.transport import Transport
from bot.github.user_client import Authorization, UserClient

_SESSION_SECONDS = 8 * 3600  # as long as GitHub's token lasts
_ATTEMPT_SECONDS = 15 * 60
_OWN_PAGE = re.compile(r"runs/[\w-]{1,64}|next-steps", re.ASCII)


class _SealedCookie:
    """A cookie that only this App can read or write. Every replica has its key, so nothing is stored."""

    def __init__(self, name: str, seconds: int, secret: str, public_url: str) -> None:
        """Its key comes from `secret` and `name`, so that one cookie's value is worth nothing in another."""
        self._fernet = Fernet(base64.urlsafe_b64encode(hmac.digest(secret.encode(), name.encode(), "sha256")))
        self._seconds = seconds
        self._path = urlsplit(public_url).path or "/"
        self._secure = public_url.startswith("https:")
        # With this prefix, a browser lets no other host of the domain set it.
        self._name = f"__Host-{name}" if self._secure and self._path == "/" else name

    def read(self, request: web.Request) -> Any:
        """None where it is missing, forged or too old."""
        try:
            return json.loads(self._fernet.decrypt(request.cookies.get(self._name, ""), self._seconds))
        except (InvalidToken, ValueError):
            return None

    def write(self, response: web.Response, value: object) -> None:
        self._set(response, self._fernet.encrypt(json.dumps(value).encode()).decode(), self._seconds)

    def delete(self, response: web.Response) -> None:
        self._set(response, "", 0)

    def _set(self, response: web.Response, text: str, seconds: int) -> None:
        response.set_cookie(
            self._name, text, max_age=seconds, path=self._path, secure=self._secure, httponly=True, samesite="Lax"
        )


class _Attempt(NamedTuple):
    state: str
    verifier: str
    back_to: str  # the page that asked, from the public URL on


class SignIn:
    def __init__(self, service: Service, client_id: str, client_secret: str) -> None:
        self._home = home = service.settings.public_url
        self._api = service.github.transport
        site = Transport(service.session, GitHubHost.at(self._api.api_url).web)
        self._github = Authorization(site, self._api, client_id, client_secret, home + CALLBACK)
        self._attempt = _SealedCookie("truegreen-sign-in", _ATTEMPT_SECONDS, client_secret, home)
        self._session = _SealedCookie("truegreen-session", _SESSION_SECONDS, client_secret, home)

    @classmethod
    def of(cls, service: Service) -> "SignIn | None":
        """None where the server lacks what it takes: see `how_to_enable`."""
        if (credentials := service.credentials) and credentials.client_secret and service.settings.public_url:
            return cls(service, credentials.client_id, credentials.client_secret)
        return None

    def link(self, back_to: str = "") -> tuple[str, str]:
        """It leads to the public URL, whatever the address in use, because that is where GitHub sends people back."""
        return "Sign in with GitHub", f"{self._home}/sign-in{back_to and '?to='}{back_to}"

    def ask(self, reason: str, back_to: str) -> web.Response:
        return page.notice(403, "Sign in to see this page", reason, link=self.link(back_to))

    async def viewer(self, request: web.Request) -> UserClient | None:
        token = self._session.read(request)
        return await UserClient.of(self._api, token) if token else None

    async def start(self, request: web.Request) -> web.Response:
        wanted = request.query.get("to", "")
        attempt = _Attempt(
            secrets.token_urlsafe(), secrets.token_urlsafe(), wanted if _OWN_PAGE.fullmatch(wanted) else ""
        )
        response = page.redirect(self._github.address(attempt.state, attempt.verifier))
        self._attempt.write(response, attempt)
        return response

    async def finish(self, request: web.Request) -> web.Response:
        """Where GitHub sends the browser back."""
        attempt = _Attempt(*started) if (started := self._attempt.read(request)) else None
        if not (attempt and secrets.compare_digest(ascii(request.query.get("state")), ascii(attempt.state))):
            return self._refusal("This browser did not start that sign-in, or started it over 15 minutes ago.")
        if request.query.get("error") == "redirect_uri_mismatch":
            return self._refusal(f"The App's owner must add the callback URL `{self._home}{CALLBACK}` on GitHub.")
        if not (code := request.query.get("code")):
            return self._refusal("The sign-in was cancelled on GitHub.", attempt.back_to)
        try:
            token = await self._github.token(code, attempt.verifier)
        except Rejected as error:
            return self._refusal(f"GitHub refused the sign-in. {error}", attempt.back_to)
        response = page.redirect(f"{self._home}/{attempt.back_to}")
        self._session.write(response, token)
        self._attempt.delete(response)
        return response

    async def end(self, request: web.Request) -> web.Response:
        """Sign out. Another site's form can't do that, since it is sent without the cookie."""
        response = page.redirect(f"{self._home}/")
        if token := self._session.read(request):
            self._session.delete(response)
            with suppress(GitHubError):
                await self._github.revoke(token)  # so that a copy of the cookie ends too
        return response

    def _refusal(self, reason: str, back_to: str = "") -> web.Response:
        return page.notice(403, "You are not signed in", reason, link=self.link(back_to))
