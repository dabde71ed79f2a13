"""Asking GitHub how the App stands. Nothing here changes anything there."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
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

_RECENT_DELIVERIES = 100
_ASKED_AT_ONCE = 8  # repositories
_READ_ONLY = {"metadata": "read", "contents": "read"}


class Unanswered(Diagnosis):
    """A check that failed because GitHub could not be asked, so that how the App stands is not known."""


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

    async def installations(self) -> Diagnosis:
        return await _asked("installations", self._installations())

    async def webhook(self) -> Diagnosis:
        return await _asked("webhook", self._webhook())

    async def deliveries(self) -> Diagnosis:
        path = f"/app/hook/deliveries?per_page={_RECENT_DELIVERIES}"
        return await _asked("deliveries", self._api.get(path, lambda r: registration.deliveries(r, self.settings_url)))

    async def of_repository(self, name: str, branch: str | None) -> Diagnosis:
        return await _asked("required", self._of_repository(name, branch))

    async def fetch(self, name: str | None) -> Diagnosis:
        """Whether git can fetch from the named repository, or else from the first on which the App is installed."""
        return await _asked("fetch", self._fetch(name))

    async def repositories(self) -> list[InstalledRepo]:
        """Every repository whose pull requests the App checks, by name. Raises GitHubError."""
        found: list[InstalledRepo] = []
        async for installation in self._api.pages("/app/installations", dict):
            if not installation.get("suspended_at"):
                lister, read = self._github.as_lister(installation["id"]), partial(InstalledRepo.of, installation["id"])
                found += [each async for each in lister.pages("/installation/repositories", read, "repositories")]
        return sorted((each for each in found if not each.is_archived), key=lambda each: each.repo.full_name.lower())

    async def protection_of(self, installed: Iterable[InstalledRepo]) -> list[RepositoryStatus]:
        room = asyncio.Semaphore(_ASKED_AT_ONCE)

        async def status_of(repo: Repo, branch: str) -> RepositoryStatus:
            api = self._github.as_installation(repo.installation, repository_ids=[repo.id], permissions=_READ_ONLY)
            async with room:
                required = await _asked("required", self._required(api, repo.full_name, branch))
            return RepositoryStatus(repo.full_name, f"{self._host.web}/{repo.full_name}", required)

        return await asyncio.gather(*(status_of(each.repo, each.default_branch) for each in installed))

    async def _webhook(self) -> Diagnosis:
        hook = await self._api.find("/app/hook/config", dict) or {}
        return registration.webhook(hook, self._public_url, self._host, self.settings_url)

    async def _installations(self) -> Diagnosis:
        installed = [each async for each in self._api.pages("/app/installations", dict)]
        return registration.installations(installed, self._manifest, self.install_url)

    async def _fetch(self, name: str | None) -> Diagnosis:
        if not (found := await self._repository_to_fetch(name)):
            return skipped("fetch", f"The App is not installed on {name or 'any repository'}.")
        api, repo = found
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

    async def _repository_to_fetch(self, name: str | None) -> tuple[Api, Repo] | None:
        if name:
            api = await self._api_in(name)
            return (api, await api.get(f"/repos/{name}", partial(Repo.of, 0))) if api else None
        async for installation in self._api.pages("/app/installations", dict):
            if not installation.get("suspended_at"):
                lister = self._github.as_lister(installation["id"])
                async for data in lister.pages("/installation/repositories", dict, "repositories"):
                    return await self._repository_to_fetch(data["full_name"])
        return None

    async def _api_in(self, name: str) -> Api | None:
        """With a token that can only read that repository. None where the App is not installed there."""
        installation = await self._api.find(f"/repos/{name}/installation", lambda data: int(data["id"]))
        if installation is None:
            return None
        return self._github.as_installation(installation, repositories=[name.split("/")[1]], permissions=_READ_ONLY)

    async def _of_repository(self, name: str, branch: str | None) -> Diagnosis:
        if not (api := await self._api_in(name)):
            message = f"The App is not installed on {name}, or there is no such repository."
            return failed("required", message, f"Check the name, and install it at {self.install_url}")
        default = branch or await api.get(f"/repos/{name}", lambda data: str(data["default_branch"]))
        return await self._required(api, name, default)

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


async def _asked(check: str, diagnosis: Awaitable[Diagnosis]) -> Diagnosis:
    """The diagnosis, or a failed one where GitHub could not be asked."""
    try:
        return await diagnosis
    except GitHubError as error:
        return Unanswered(check, State.FAILED, str(error), "Mend any other failure, or wait a minute, then ask again.")
    except MALFORMED as error:
        return _unreadable(check, error)


def _unreadable(check: str, error: Exception) -> Diagnosis:
    fix = "See that TRUEGREEN_GITHUB_API_URL names GitHub's API."
    return Unanswered(check, State.FAILED, f"GitHub's answer cannot be read ({type(error).__name__}).", fix)
