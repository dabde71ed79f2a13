"""JSON over HTTP to one test management system: bounded in time and size, and never redirected."""

import base64
import json
import re
import time
from collections.abc import Callable, Collection
from functools import wraps
from http.client import HTTPException, HTTPResponse
from typing import Any, ParamSpec, TypeVar
from urllib.parse import unquote, urlsplit
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

from checks.core.cases import CaseUnavailable, SourceUnavailable
from checks.core.limits import MIB, Limit

P = ParamSpec("P")
R = TypeVar("R")

REQUEST_SECONDS = Limit("TRUEGREEN_MAX_CASE_SECONDS", 10)
_REQUESTS_IN_ALL = 6  # one connection may take as long as this many slow requests, however many cases it reads
_MOST_BYTES = 16 * MIB
_LONGEST_PAUSE = 5


class Outage(SourceUnavailable):
    """The service did not answer properly, and may do so later."""


class VendorApi:
    def __init__(self, name: str, url: str, authorization: str = "") -> None:
        self.name = name
        self.url = url
        self.authorization = authorization
        self._seconds = REQUEST_SECONDS.value
        self._left = float(self._seconds * _REQUESTS_IN_ALL)
        # No handler for redirects or errors, so each status comes back as it is and a credential goes to one host.
        self._opener = OpenerDirector()
        for handler in (ProxyHandler({} if is_loopback(url) else None), HTTPHandler(), HTTPSHandler()):
            self._opener.add_handler(handler)

    def ask(self, method: str, path: str, body: object = None, absent: Collection[int] = ()) -> Any:
        """The answer's JSON, or None for a status in `absent`. Raises CaseUnavailable."""
        status, pause, content = self._exchange(method, path, body)
        if status == 429 and pause.isdecimal() and float(pause) <= min(_LONGEST_PAUSE, self._left):
            time.sleep(float(pause))  # a throttled request was not carried out, so even a write may be repeated
            self._left -= float(pause)
            status, pause, content = self._exchange(method, path, body)
        if status in absent:
            return None
        # Azure DevOps answers a bad token with 203 and its sign-in page.
        if 300 <= status < 400 or status == 203:
            raise self._login(f"a redirect or a sign-in page (HTTP {status})")
        if status == 401:
            raise SourceUnavailable(f"{self.name} refused the credentials (HTTP 401). Renew them.")
        if status in (408, 409, 429) or status >= 500:
            raise Outage(f"{self.name} is not available (HTTP {status}). Try again later.")
        if status == 403:
            raise CaseUnavailable(f"{self.name} denied access (HTTP 403). Check that its API is on for this account.")
        if status >= 400:
            raise CaseUnavailable(f"{self.name} refused the request (HTTP {status}). Check the tms settings.")
        try:
            return json.loads(content or b"{}")
        except (ValueError, RecursionError):
            raise self._login("a page instead of JSON") from None

    def _login(self, answer: str) -> SourceUnavailable:
        return SourceUnavailable(
            f"{self.name} answered with {answer}, as it does when it wants a login. "
            "Check the address and the credentials."
        )

    def _exchange(self, method: str, path: str, body: object) -> tuple[int, str, bytes]:
        headers = {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "truegreen"}
        if self.authorization:
            headers["Authorization"] = self.authorization
        request = Request(self.url + path, None if body is None else json.dumps(body).encode(), headers, method=method)
        started = time.monotonic()
        seconds = min(self._seconds, self._left)
        try:
            if seconds <= 0:
                raise TimeoutError
            with self._opener.open(request, timeout=seconds) as response:
                return response.status, response.headers.get("Retry-After", ""), self._read(response, started + seconds)
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, TimeoutError):
                advice = f"Try again later, or raise {REQUEST_SECONDS.variable}."
                raise Outage(f"{self.name} did not answer in time. {advice}") from None
            # Only an OSError's own words are quoted: others may hold the request's headers.
            words = getattr(cause, "strerror", None) or type(cause).__name__
            raise Outage(f"{self.name} could not be reached ({words}). Try again later.") from None
        finally:
            self._left -= time.monotonic() - started

    def _read(self, response: HTTPResponse, deadline: float) -> bytes:
        content = bytearray()
        while part := response.read1(1 << 16):
            content += part
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(content) > _MOST_BYTES:
                raise CaseUnavailable(f"{self.name} sent more than {_MOST_BYTES // MIB} MiB in one answer.")
        if response.length:
            raise ConnectionResetError(0, "the answer was cut short")
        return bytes(content)


def reports_unexpected_json(method: Callable[P, R]) -> Callable[P, R]:
    """For an adapter's method: JSON of another shape than the vendor documents is unchecked, and no crash."""

    @wraps(method)
    def guarded(*arguments: P.args, **options: P.kwargs) -> R:
        try:
            return method(*arguments, **options)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise CaseUnavailable(
                f"The test management system answered in a form that is not documented ({type(error).__name__})."
            ) from error

    return guarded


def basic(pair: str) -> str:
    return "Basic " + base64.b64encode(pair.encode()).decode()


def plain_url(text: str) -> str | None:
    """One spelling of a base address, or None where it could mean more than one host and one path."""
    if not re.fullmatch(r"https?://[\w.\[\]:-]+(/[\w.~%/-]*)?", text, re.ASCII | re.IGNORECASE):
        return None
    try:
        parts = urlsplit(text)
        port = parts.port
    except ValueError:
        return None
    path = unquote(parts.path)
    if not parts.hostname or "\\" in path or {".", ".."} & set(path.split("/")):
        return None
    host = parts.netloc.lower()
    if port == {"http": 80, "https": 443}[parts.scheme]:
        host = host.rpartition(":")[0]
    return f"{parts.scheme}://{host}{parts.path.rstrip('/')}"


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
