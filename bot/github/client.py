"""The client of GitHub's REST API that the App and the Action share: retries, rate limits, pages and ETags."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar
from urllib.parse import urlencode, urlsplit

from cachetools import LRUCache

from bot.github.errors import NoAccess, RateLimited, Rejected, Unavailable
from bot.github.hosts import is_local_git, serves_git
from bot.github.model import Json
from bot.github.retry import attempts
from bot.github.transport import Response, Transport
from checks.core.errors import CannotRun

T = TypeVar("T")

_PAGE_SIZE = 100
_MOST_PAGES = 1_000
_REMEMBERED_ITEMS = 50_000
_LONGEST_LIMIT = 3600  # seconds; GitHub counts by the hour


class _Page(NamedTuple):
    items: list[Any]
    next_url: str | None
    etag: str


@dataclass
class Quota:
    """What is known of one rate limit, which all of an installation's tokens share, and the pages that spare it."""

    blocked_until: float = 0
    remaining: float | None = None  # None where the server sets no limit
    pages: LRUCache[str, _Page] = field(
        default_factory=lambda: LRUCache(_REMEMBERED_ITEMS, lambda page: len(page.items) + 1)
    )

    def note(self, response: Response) -> None:
        if response.remaining is not None:
            self.remaining = response.remaining
        if response.wait is not None:
            self.blocked_until = max(self.blocked_until, time.time() + min(response.wait, _LONGEST_LIMIT))


class Login(Protocol):
    """Whom requests are made as."""

    scheme: str  # of the Authorization header

    async def token(self) -> str: ...

    def may_recover(self, token: str, status: int) -> bool:
        """Hear that a token was refused. Gives whether the next attempt may fare better."""


@dataclass
class GivenToken:
    """A token that cannot be renewed, such as an Actions job's."""

    value: str = field(repr=False)
    scheme: str = "token"

    async def token(self) -> str:
        return self.value

    def may_recover(self, token: str, status: int) -> bool:
        return False


@dataclass(frozen=True)
class Api:
    """Each method raises GitHubError. `read` turns an answer's JSON into a typed value."""

    transport: Transport
    login: Login
    longest_wait: float = 3  # seconds of a rate limit that are sat out; a longer one is raised as RateLimited
    quota: Quota = field(default_factory=Quota)
    observe: Callable[[Response], None] = lambda response: None

    async def git_token(self, clone_url: str) -> str:
        """The token to fetch with: none for a repository on this machine. Raises CannotRun for another host's."""
        if serves_git(self.transport.api_url, clone_url):
            return await self.login.token()
        if is_local_git(self.transport.api_url, clone_url):
            return ""
        raise CannotRun(
            "The repository's clone_url is not on the configured GitHub's host, and truegreen sends its token to no "
            "other. Ask whoever runs truegreen to check TRUEGREEN_GITHUB_API_URL."
        )

    async def get(self, path: str, read: Callable[[Any], T]) -> T:
        return (await self.send("GET", path)).read(read)

    async def find(self, path: str, read: Callable[[Any], T]) -> T | None:
        """As `get`, but None where GitHub has no such thing."""
        try:
            return await self.get(path, read)
        except Rejected as error:
            if error.status != 404 or isinstance(error, NoAccess):
                raise
            return None

    async def pages(
        self, path: str, read: Callable[[Json], T], key: str = "", *, remember: bool = False, **query: str
    ) -> AsyncIterator[T]:
        """Each item of a listing. `key` names the list, where the answer wraps it in an object.

        With `remember`, a page that has not changed since the last call costs nothing of the rate limit. What is kept
        is the result of `read`, so all who remember one listing must read it alike.
        """
        url: str | None = f"{path}?{urlencode({'per_page': _PAGE_SIZE, **query})}"
        for _ in range(_MOST_PAGES):
            if url is None:
                return
            page = await self._page(url, lambda data: list(map(read, data[key] if key else data)), remember)
            for item in page.items:
                yield item
            url = page.next_url
        if url is not None:
            raise Unavailable(f"GitHub lists more than {_MOST_PAGES:,} pages at {path}.")

    async def _page(self, url: str, read: Callable[[Any], list[T]], remember: bool) -> _Page:
        known = self.quota.pages.get(url) if remember else None
        response = await self.send("GET", url, etag=known.etag if known else "")
        if known and response.status == 304:
            return known
        page = _Page(response.read(read), response.next_page, response.headers.get("etag", ""))
        could_gain_a_page = len(page.items) >= _PAGE_SIZE and not page.next_url  # while its ETag stays the same
        if remember and page.etag and not could_gain_a_page:
            self.quota.pages[url] = page
        return page

    async def send(
        self,
        method: str,
        path: str,
        body: object = None,
        repeatable: bool = False,
        etag: str = "",
        is_download: bool = False,
    ) -> Response:
        """A write that may have taken effect is sent again only if it is `repeatable`. A refused one always is.

        A download is answered with a redirect, which is given back and not followed: the token must not go there.
        """

        def is_worth_repeating(error: BaseException) -> bool:
            if isinstance(error, RateLimited):
                return error.until - time.time() <= self.longest_wait
            if isinstance(error, Unavailable):
                return repeatable or method == "GET"
            return isinstance(error, _TokenNotTaken)

        return await attempts(is_worth_repeating)(self._send_once, method, path, body, etag, is_download)

    async def _send_once(self, method: str, path: str, body: object, etag: str, is_download: bool) -> Response:
        while (wait := self.quota.blocked_until - time.time()) > 0:
            if wait > self.longest_wait:
                raise RateLimited(self.quota.blocked_until)
            await asyncio.sleep(wait)
        token = await self.login.token()
        headers = {"authorization": f"{self.login.scheme} {token}", **({"if-none-match": etag} if etag else {})}
        response = await self.transport.send(method, path, body, headers, is_download)
        self.observe(response)
        self.quota.note(response)
        status, message = response.status, response.message
        is_expected = status == 302 if is_download else bool(etag) and status == 304
        if status < 300 or is_expected:
            return response
        told = f"GitHub answered {status} to {method} {urlsplit(path).path}{message and ': '}{message}."
        if status >= 500 and status != 501:  # what is not implemented will not be soon
            raise Unavailable(told)
        if response.wait is not None:
            raise RateLimited(max(self.quota.blocked_until, time.time() + 1))
        refusal = Rejected(status, told)
        if not refusal.is_lasting and self.login.may_recover(token, status):
            raise _TokenNotTaken(status, told)
        raise refusal


class _TokenNotTaken(Rejected):
    """The token has expired, or is so new that not all of GitHub knows it."""
