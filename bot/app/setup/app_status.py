"""Asking GitHub how the App stands. Nothing here changes anything there."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, ParamSpec
from urllib.parse import quote

from bot.app.setup import protection, registration
from bot.app.setup.addresses import GitHubHost
from bot.app.setup.diagnosis import Diagnosis, State, failed, ok, refused, skipped
from bot.app.setup.manifest import manifest
from bot.github.app_client import AppClient
from bot.github.client import Api
from bot.github.clone import Clone
from bot.github.errors import GitHubError, Rejected, Unavailable
from bot.github.model import MALFORMED, Json, Repo
from checks.core.errors import CannotRun

P = ParamSpec("P")

_RECENT_DELIVERIES = 100
_ASKED_AT_ONCE = 8  # repositories
_READ_ONLY = {"metadata": "read", "contents": "read"}


class Unanswered(Diagnosis):
    """A check that failed because GitHub could not be asked, so that how the App stands is not known."""


def _diagnosing(check: str) -> Callable[[Callable[P, Awaitable[Diagnosis]]], Callable[P, Awaitable[Diagnosis]]]:
    """A decorator that turns a failure to ask GitHub into a failed diagnosis of this check."""

    def decorate(diagnose: Callable[P, Awaitable[Diagnosis]]) -> Callable[P, Awaitable[Diagnosis]]:
        async def guarded(*arguments: P.args, **options: P.kwargs) -> Diagnosis:
            try:
                return await diagnose(*arguments, **options)
            except GitHubError as error:
                fix = "Mend any other failure, or wait a minute, then ask again."
                return Unanswered(check, State.FAILED, str(error), fix)
            except MALFORMED as error:
                return _unreadable(check, error)

        return guarded

    return decorate


class InstalledRepo(NamedTuple):
    repo: Repo
    default_branch: str
    is_archived: bool

    @classmethod
    def of(cls, installation: int, data: Json) -> "InstalledRepo":
        return cls(Repo.of(installation, data), str(data["default_branch"]), bool(data.get("archived")))


class RepositoryStatus(NamedTuple):
    """Whether one repository on which the App is installed requires the check."""

    name: str
    url: str
    required: Diagnosis


class AppStatus:
    def __init__(self, github: AppClient, app: Json, public_url: str) -> None:
        """`app` is GitHub's answer to `GET /app`."""
        self.app = app
        self._github = github
        self._api = github.as_app()
        self._host = GitHubHost.at(github.transport.api_url)
        self._public_url = public_url
        self._manifest = manifest()
        self.settings_url = registration.settings_url(app, self._host)
        self.install_url = registration.install_url(app, self._host)

    async def of_app(self) -> AsyncIterator[Diagnosis]:
        for check, judge in (("permissions", registration.permissions), ("events", registration.events)):
            try:
                yield judge(self.app, self._manifest, self.settings_url)
            except MALFORMED as error:
                yield _unreadable(check, error)
        yield await self.webhook()
        yield await self.deliveries()
        yield await self.installations()

    @_diagnosing("installations")
    async def installations(self) -> Diagnosis:
        installed = [each async for each in self._api.pages("/app/installations", dict)]
        return registration.installations(installed, self._manifest, self.install_url)

    @_diagnosing("webhook")
    async def webhook(self) -> Diagnosis:
        hook = await self._api.find("/app/hook/config", dict) or {}
        return registration.webhook(hook, self._public_url, self._host, self.settings_url)

    @_diagnosing("deliveries")
    async def deliveries(self) -> Diagnosis:
        recent = await self._api.get(f"/app/hook/deliveries?per_page={_RECENT_DELIVERIES}", list)
        return registration.deliveries(recent, self.settings_url)

    async def repositories(self) -> list[InstalledRepo]:
        """Every repository whose pull requests the App checks, by name. Raises GitHubError."""
        found = [each async for each in self._installed() if not each.is_archived]
        return sorted(found, key=lambda each: each.repo.full_name.lower())

    async def _installed(self) -> AsyncIterator[InstalledRepo]:
        for number, is_active in (await self._github.installations()).items():
            if is_active:
                async for each in self._github.repositories(number, partial(InstalledRepo.of, number)):
                    yield each

    async def protection_of(self, installed: Iterable[InstalledRepo]) -> list[RepositoryStatus]:
        room = asyncio.Semaphore(_ASKED_AT_ONCE)

        async def status_of(repo: Repo, branch: str) -> RepositoryStatus:
            api = self._github.as_installation(repo.installation, repository_ids=[repo.id], permissions=_READ_ONLY)
            async with room:
                required = await self._required(api, repo.full_name, branch)
            return RepositoryStatus(repo.full_name, f"{self._host.web}/{repo.full_name}", required)

        return await asyncio.gather(*(status_of(each.repo, each.default_branch) for each in installed))

    @_diagnosing("fetch")
    async def fetch(self, name: str | None) -> Diagnosis:
        """Whether git can fetch from the named repository, or else from the first on which the App is installed."""
        if not name and (first := await anext(self._installed(), None)):
            name = first.repo.full_name
        if not (name and (api := await self._api_in(name))):
            return skipped("fetch", f"The App is not installed on {name or 'any repository'}.")
        repo = await api.get(f"/repos/{name}", partial(Repo.of, 0))
        try:
            token = await api.git_token(repo.clone_url)
        except CannotRun as error:
            return refused("fetch", error)
        try:
            with TemporaryDirectory() as folder:
                await asyncio.to_thread(Clone(Path(folder, "doctor.git"), repo.clone_url, token).try_fetch)
        except Unavailable as error:
            fix = f"See that git can reach {repo.clone_url}. It follows https_proxy, no_proxy and SSL_CERT_FILE."
            return failed("fetch", str(error), fix)
        return ok("fetch", f"git can fetch {repo.full_name}.")

    async def _api_in(self, name: str) -> Api | None:
        """With a token that can only read that repository. None where the App is not installed there."""
        installation = await self._api.find(f"/repos/{name}/installation", lambda data: int(data["id"]))
        if installation is None:
            return None
        return self._github.as_installation(installation, repositories=[name.split("/")[1]], permissions=_READ_ONLY)

    @_diagnosing("required")
    async def of_repository(self, name: str, branch: str | None) -> Diagnosis:
        if not (api := await self._api_in(name)):
            message = f"The App is not installed on {name}, or there is no such repository."
            return failed("required", message, f"Check the name, and install it at {self.install_url}")
        default = branch or await api.get(f"/repos/{name}", lambda data: str(data["default_branch"]))
        return await self._required(api, name, default)

    @_diagnosing("required")
    async def _required(self, api: Api, name: str, branch: str) -> Diagnosis:
        classic = await api.find(f"/repos/{name}/branches/{quote(branch, safe='')}", dict)
        if classic is None:
            return failed("required", f"{name} has no branch {branch}.", "Push it, or name another with --branch.")
        rules: list[Json] = []
        offered = True
        try:
            rules = [rule async for rule in api.pages(f"/repos/{name}/rules/branches/{quote(branch, safe='')}", dict)]
        except Rejected as error:
            if error.status not in (403, 404):  # a private repository on a free plan; an old Enterprise Server
                raise
            offered = False
        repository = {"full_name": name, "html_url": f"{self._host.web}/{name}"}
        found = protection.required(repository, classic, rules, self.app["id"])
        if found.state is State.FAILED and not offered:
            fix = f"Require it at {repository['html_url']}/settings/branches. A private repository needs a paid plan."
            return found._replace(message=f"{found.message} GitHub offers no rulesets there.", fix=fix)
        return found


async def identify(github: AppClient, public_url: str) -> tuple[Diagnosis, AppStatus | None]:
    """Whether GitHub takes the App's key, and if so the `AppStatus` through which the rest can be asked."""
    url = github.transport.api_url
    try:
        status = await github.as_app().get("/app", lambda app: AppStatus(github, app, public_url))
    except GitHubError as error:
        if isinstance(error, Rejected) and (error.status == 401 or "Integration" in str(error)):
            fix = (
                f"See that {github.app_id} is the App's id, that the key is one of those on its settings page, "
                "and that this machine's clock is right."
            )
            return failed("key", str(error), fix), None
        fix = f"See that this machine can reach {url}, and that TRUEGREEN_GITHUB_API_URL is right."
        return Unanswered("key", State.FAILED, str(error), fix), None
    return ok("key", f"{url} knows it as {status.app['slug']} (id {github.app_id})."), status


def _unreadable(check: str, error: Exception) -> Diagnosis:
    fix = "See that TRUEGREEN_GITHUB_API_URL names GitHub's API."
    return Unanswered(check, State.FAILED, f"GitHub's answer cannot be read ({type(error).__name__}).", fix)
