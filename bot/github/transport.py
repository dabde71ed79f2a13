"""One request to GitHub's REST API, and what its answer means."""

import json
import time
import urllib.request
from collections.abc import Callable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urljoin, urlsplit

import aiohttp
from yarl import URL

from bot.github.errors import Rejected, Unavailable
from bot.github.hosts import is_loopback, serves_api
from bot.github.model import MALFORMED
from checks.core.limits import Limit
from checks.core.text import shortened

T = TypeVar("T")

# GitHub itself gives up on a request after ten seconds, so a write that we stop waiting for is over by then.
REQUEST_SECONDS = Limit("TRUEGREEN_GITHUB_TIMEOUT_SECONDS", 12)
API_VERSION = "2026-03-10"
_OLDER_API_VERSION = "2022-11-28"  # for an Enterprise Server that lacks the present one
_REDIRECTS = 3
_REDIRECTING = (301, 302, 307, 308)
UNSTATED_WAIT = 60  # what GitHub asks for when a rate limit names no time


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    data: Any  # parsed JSON, or bytes where it is none
    next_page: str | None

    def read(self, read: Callable[[Any], T]) -> T:
        try:
            return read(self.data)
        except MALFORMED as error:
            raise Unavailable(f"GitHub's answer cannot be read ({type(error).__name__}).") from None

    @property
    def message(self) -> str:
        data = self.data if isinstance(self.data, dict) else {}
        return shortened(" ".join(str(data[key]) for key in ("message", "errors") if data.get(key)), 300)

    @property
    def remaining(self) -> float | None:
        return self._number("x-ratelimit-remaining")

    @property
    def wait(self) -> float | None:
        """How many seconds GitHub asks us to stay away, if it does."""
        asked, reset = self._number("retry-after"), self._number("x-ratelimit-reset")
        if asked is not None and (self.status in (403, 429) or self.status >= 500):
            return asked
        if self.status not in (403, 429):
            return None
        if self.remaining == 0 and reset is not None:
            return max(reset - time.time(), 0) + 1
        limited = self.status == 429 or self.remaining == 0 or "rate limit" in self.message.lower()
        return UNSTATED_WAIT if limited else None

    def _number(self, header: str) -> float | None:
        text = self.headers.get(header, "").strip()
        return float(text) if text.isascii() and text.replace(".", "", 1).isdigit() else None


def _proxy_for(url: str) -> str | None:
    parts = urlsplit(url)
    direct = is_loopback(url) or urllib.request.proxy_bypass(parts.hostname or "")
    return None if direct else urllib.request.getproxies().get(parts.scheme)


class Transport:
    def __init__(self, session: aiohttp.ClientSession, api_url: str) -> None:
        self.session = session
        self.api_url = api_url.rstrip("/")
        self.clock_lag = 0.0  # the seconds by which this machine's clock is surely behind GitHub's; negative if ahead
        self._version = API_VERSION
        self._proxy = _proxy_for(api_url)

    async def send(
        self,
        method: str,
        path: str,
        body: object = None,
        headers: Mapping[str, str] | None = None,
        is_download: bool = False,
    ) -> Response:
        """`path` may be a whole address on the same server, as a link to a next page is."""

        async def send_as(version: str) -> Response:
            common = {"user-agent": "truegreen", "accept": "application/vnd.github+json"}
            sent = {**common, "x-github-api-version": version, **(headers or {})}
            return await self._follow(method, path, body, sent, (301, 307, 308) if is_download else _REDIRECTING)

        version = self._version
        response = await send_as(version)
        if response.status == 400 and version == API_VERSION:  # which is how a server refuses a version
            response = await send_as(_OLDER_API_VERSION)
            if response.status < 400:
                self._version = _OLDER_API_VERSION
        return response

    async def save(self, url: str, target: Path, most: int) -> int:
        """Download from a signed address, with no token, until past `most` bytes. Gives how many came."""
        if urlsplit(url).scheme not in ("https", urlsplit(self.api_url).scheme):
            raise Unavailable("GitHub gave no https address for a download.")
        size, timeout = 0, aiohttp.ClientTimeout(sock_connect=REQUEST_SECONDS.value, sock_read=REQUEST_SECONDS.value)
        try:  # the address is a secret, so no message holds it
            async with self.session.get(URL(url, encoded=True), proxy=_proxy_for(url), timeout=timeout) as response:
                if response.status != 200:
                    raise Unavailable(f"GitHub's storage answered {response.status} to a download.")
                with target.open("wb") as file:
                    while size <= most and (chunk := await response.content.readany()):
                        size += file.write(chunk)
        except aiohttp.ClientError as error:
            raise Unavailable(f"A download from {urlsplit(url).hostname} failed ({type(error).__name__}).") from None
        return size

    async def _follow(
        self, method: str, path: str, body: object, headers: Mapping[str, str], followed: tuple[int, ...]
    ) -> Response:
        url = self.api_url + path if path.startswith("/") else path
        for _ in range(_REDIRECTS):
            if not serves_api(self.api_url, url):
                raise Rejected(421, "GitHub pointed to another host, and truegreen sends its token to no other.")
            response = await self._once(method, url, headers, body)
            if response.status not in followed:
                return response
            url = urljoin(url, response.headers.get("location", ""))  # a renamed repository; the method stays
        raise Unavailable("GitHub redirects in a circle.")

    async def _once(self, method: str, url: str, headers: Mapping[str, str], body: object) -> Response:
        seconds, sent = REQUEST_SECONDS.value, time.time()
        try:
            async with self.session.request(
                method,
                url,
                headers=headers,
                json=body,
                allow_redirects=False,
                proxy=self._proxy,
                timeout=aiohttp.ClientTimeout(total=seconds),
            ) as response:
                data: Any = await response.read()
        except TimeoutError:
            raise Unavailable(f"GitHub did not answer within {seconds} s.") from None
        except aiohttp.ClientError as error:
            raise Unavailable(f"GitHub cannot be reached ({type(error).__name__}).") from None
        with suppress(ValueError):
            dated = parsedate_to_datetime(response.headers.get("date", "")).timestamp()  # in whole seconds
            self.clock_lag = max(dated - time.time(), 0) or min(dated + 1 - sent, 0)
        with suppress(ValueError):
            data = json.loads(data)
        following = response.links.get("next")
        return Response(response.status, response.headers, data, str(following["url"]) if following else None)
