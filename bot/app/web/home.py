"""The root page: whether the App works, for anyone, and the overview for those who have signed in."""

import asyncio
import time
from typing import NamedTuple

from aiohttp import web

from bot.app.service import Service
from bot.app.setup.addresses import GitHubHost
from bot.app.setup.app_status import Unanswered, identify
from bot.app.setup.diagnosis import State
from bot.app.setup.registration import how_to_enable
from bot.app.store import inbox
from bot.app.store.database import DatabaseDown, ping
from bot.app.store.overview import activity
from bot.app.web import page
from bot.app.web.overview import MOST_RECENT, Overview, overview_of
from bot.app.web.sign_in import SignIn
from bot.github.errors import GitHubError
from bot.github.user_client import UserClient

_FRESH_SECONDS = 5  # anyone can open the page, so not every visit may cost requests to GitHub
_PROBE_SECONDS = 10
_LATE_SECONDS = 15 * 60  # above the longest evaluation
_MOST_WAIVERS = 200


class Trouble(NamedTuple):
    """Its words are fixed: a diagnosis names accounts and addresses, which are not for everyone."""

    text: str
    stops_checks: bool = True


_TROUBLES = {  # by doctor's check
    "key": Trouble("GitHub refuses the App's key."),
    "permissions": Trouble("The App lacks a permission that it needs.", stops_checks=False),
    "events": Trouble("The App is not subscribed to all the events that it needs.", stops_checks=False),
    "deliveries": Trouble("GitHub's latest webhook did not get through, so checks may be late.", stops_checks=False),
    "installations": Trouble("An installation is missing, suspended or short of a permission.", stops_checks=False),
}


class Home:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._looking = asyncio.Lock()
        self._troubles: list[Trouble] = []
        self._fresh_until = 0.0

    async def show(self, request: web.Request) -> web.Response:
        async with self._looking:
            if time.monotonic() >= self._fresh_until:
                self._troubles = [*await self._database_troubles(), *await self._github_troubles()]
                self._fresh_until = time.monotonic() + _FRESH_SECONDS
        sign_in, viewer, overview, fault = SignIn.of(self._service), None, None, ""
        try:
            viewer = await sign_in.viewer(request) if sign_in else None
            overview = await self._overview(viewer) if viewer else None
        except GitHubError as error:
            fault = str(error)
        except DatabaseDown:
            fault = "The database is down."
        html = page.render(
            "home.html",
            troubles=self._troubles,
            login=viewer.login if viewer else "",
            overview=overview,
            fault=fault,
            sign_in=sign_in.link() if sign_in else None,
            how_to_enable=how_to_enable(self._service.settings.public_url),
            github=GitHubHost.at(self._service.settings.api_url).web,
            most=_MOST_WAIVERS,
        )
        return page.respond(html, forms="'self'")

    async def _overview(self, viewer: UserClient) -> Overview:
        repos = await viewer.repositories()
        stored = await self._service.db.run(activity, [each.repo.id for each in repos], MOST_RECENT)
        return await asyncio.to_thread(overview_of, viewer.login, repos, stored)

    async def _database_troubles(self) -> list[Trouble]:
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                await self._service.db.run(ping)
                _, age = await self._service.db.run(inbox.backlog)
        except (DatabaseDown, TimeoutError):
            return [Trouble("The database is down, or takes no writes.")]
        late = Trouble(f"Some work has been waiting for {age / 60:,.0f} minutes.", stops_checks=False)
        return [late] if age > _LATE_SECONDS else []

    async def _github_troubles(self) -> list[Trouble]:
        unreachable = [Trouble("GitHub does not answer this server.")]
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                key, status = await identify(self._service.github, self._service.settings.public_url)
                if status is None:
                    return unreachable if isinstance(key, Unanswered) else [_TROUBLES["key"]]
                found = [each async for each in status.of_app() if not isinstance(each, Unanswered)]
        except TimeoutError:
            return unreachable
        return [_TROUBLES[each.check] for each in found if each.state is State.FAILED and each.check in _TROUBLES]
