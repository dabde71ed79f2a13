"""The routes that people open."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler

from bot import sample
from bot.app.service import Service
from bot.app.setup.registration import CALLBACK
from bot.app.store.database import DatabaseDown
from bot.app.web import next_steps, page, run_page
from bot.app.web.details import Link, PageHeading, verdict_page
from bot.app.web.home import Home
from bot.app.web.setup import Setup
from bot.app.web.setup_tokens import Purpose, SetupTokens
from bot.app.web.sign_in import SignIn
from bot.github.errors import GitHubError
from checks.core.errors import CannotRun

_NO_INSTALLATION = 0
_ANSWER_SECONDS = 45  # within a proxy's usual minute


class Pages:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._tokens = SetupTokens(service.settings.data_dir)
        self._sample = ""
        self._sampling = asyncio.Lock()
        self._home = Home(service)
        self.setup = Setup(service, self._tokens)

    def routes(self) -> list[web.RouteDef]:
        """Pages link to each other by relative addresses, so that a proxy may serve them under a path."""
        return [
            web.get("/", _or_try_again(self._show_home)),
            web.get("/runs/{token}", _or_try_again(partial(run_page.show, self._service, run_page.Visibility()))),
            web.get("/sign-in", self._with_sign_in(SignIn.start)),
            web.get(CALLBACK, self._with_sign_in(SignIn.finish), allow_head=False),
            web.post("/sign-out", self._with_sign_in(SignIn.end)),
            web.get("/next-steps", self._with_sign_in(self._admins_next_steps)),
            web.get("/next-steps/{file:ruleset.json}", self._with_sign_in(self._admins_next_steps)),
            web.get("/setup", self.setup.show),
            web.post("/setup", self.setup.submit),
            web.get("/setup/callback", self.setup.finish, allow_head=False),
            web.get("/setup/sample", self._show_sample),
            web.get("/setup/next/{token}", _or_try_again(self._first_next_steps)),
            web.get("/setup/next/{token}/{file:ruleset.json}", self._first_next_steps),
        ]

    def _with_sign_in(self, handler: Callable[[SignIn, web.Request], Awaitable[web.Response]]) -> Handler:
        """A route that exists only where people can sign in."""

        async def handle(request: web.Request) -> web.Response:
            if (sign_in := SignIn.of(self._service)) is None:
                raise web.HTTPNotFound
            return await handler(sign_in, request)

        return _or_try_again(handle)

    async def _show_home(self, request: web.Request) -> web.Response:
        if self.setup.is_over():
            return await self._home.show(request)
        advice = "It has no GitHub App yet. To create one, open the link that `truegreen serve` printed as it started."
        return page.notice(200, "truegreen is not set up", advice, link=("See a sample verdict", "setup/sample"))

    async def _show_sample(self, request: web.Request) -> web.Response:
        if self.setup.is_over():
            raise web.HTTPNotFound
        async with self._sampling:
            if not self._sample:
                try:
                    verdict = await self._service.workers.call(_NO_INSTALLATION, sample.sample_verdict)
                except CannotRun as error:
                    return page.notice(500, "The sample could not be made", str(error))
                heading = PageHeading("example/shop", Link(f"#1 {sample.TITLE}"))
                self._sample = await asyncio.to_thread(verdict_page, verdict, heading, sample=True)
        return page.respond(self._sample)

    async def _first_next_steps(self, request: web.Request) -> web.Response:
        """For whoever has just made the App: all its repositories."""
        if self._tokens.read(Purpose.NEXT_STEPS, request.match_info["token"]) is None or not self.setup.is_over():
            raise web.HTTPNotFound
        return await next_steps.show(request, self._service)

    async def _admins_next_steps(self, sign_in: SignIn, request: web.Request) -> web.Response:
        if (viewer := await sign_in.viewer(request)) is None:
            return sign_in.ask("It shows an admin which of their repositories require the check.", "next-steps")
        if not (own := {each.repo.id for each in await viewer.repositories() if each.is_admin}):
            reason = f"{viewer.login} is not an admin of any repository that has this App."
            return page.notice(403, "This page is for admins", reason, link=page.home_link(request))
        return await next_steps.show(request, self._service, own)


@web.middleware
async def unknown_paths(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPNotFound:
        is_set_up = request.path.startswith("/setup")
        reason = "The set-up's pages go once it is done." if is_set_up else "See whether the address is complete."
        return page.notice(404, "There is no such page", reason, link=page.home_link(request))


def _or_try_again(handler: Handler) -> Handler:
    """A page that needs the database or GitHub shows nothing while either fails."""

    async def handle(request: web.Request) -> web.StreamResponse:
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return await handler(request)
        except DatabaseDown:
            cause = "The database is down."
        except GitHubError:  # its words may name a private repository
            cause = "GitHub, which says who may see it, does not answer."
        except TimeoutError:
            cause = "GitHub or the database takes too long to answer."
        return page.notice(503, "This page can't be shown just now", cause, "Try again shortly.")

    return handle
