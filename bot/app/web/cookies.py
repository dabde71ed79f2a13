"""Cookies that only this App can read or write. Every replica has their key, so nothing is stored."""

import base64
import hmac
import json
from typing import Any
from urllib.parse import urlsplit

from aiohttp import web
from cryptography.fernet import Fernet, InvalidToken


class SealedCookie:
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
