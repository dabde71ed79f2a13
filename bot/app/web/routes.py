"""The routes that people open."""

import asyncio
from datetime import UTC, datetime

from aiohttp import web

from bot import sample
from bot.app.run import Run
from bot.app.service import Service
from bot.app.store import runs
from bot.app.store.database import DatabaseDown
from bot.app.web import next_steps, page
from bot.app.web.details import Heading, Link, unchecked_page, verdict_page
from bot.app.web.setup import Setup
from bot.app.web.setup_tokens import Purpose, SetupTokens
from checks.core.errors import CannotRun
from checks.core.text import shortened
from checks.render.wording import waiver_note

_NO_INSTALLATION = 0
_LOOKUP_SECONDS = 10


class Pages:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._tokens = SetupTokens(service.settings.data_dir)
        self._sample = ""
        self._sampling = asyncio.Lock()
        self.setup = Setup(service, self._tokens)

    def routes(self) -> list[web.RouteDef]:
        """Pages link to each other by relative addresses, so that a proxy may serve them under a path."""
        return [
            web.get("/", self._home),
            web.get("/runs/{token}", self._run),
            web.get("/setup", self.setup.show),
            web.post("/setup", self.setup.submit),
            web.get("/setup/callback", self.setup.finish, allow_head=False),
            web.get("/setup/sample", self._show_sample),
            web.get("/setup/next/{token}", self._next_steps),
            web.get("/setup/next/{token}/{file:ruleset.json}", self._next_steps),
        ]

    async def _home(self, request: web.Request) -> web.Response:
        if self.setup.is_over():
            return page.notice(200, "truegreen is running", "To see a verdict, follow a pull request's check.")
        advice = "It has no GitHub App yet. To create one, open the link that `truegreen serve` printed as it started."
        return page.notice(200, "truegreen is running", advice, link=("See a sample verdict", "setup/sample"))

    async def _run(self, request: web.Request) -> web.Response:
        try:
            async with asyncio.timeout(_LOOKUP_SECONDS):
                run = await self._service.db.run(runs.by_token, request.match_info["token"])
        except (DatabaseDown, TimeoutError):
            advice = "The database is down. Try again shortly, or read the check's summary on GitHub."
            return page.notice(503, "This page can't be shown just now", advice)
        if run is None:
            advice = "The link has expired, or is incomplete. For a new one, comment `/recheck` on the pull request."
            return page.notice(404, "There is no such run", advice)
        # A large verdict takes long enough to hold up webhooks.
        return page.respond(await asyncio.to_thread(_run_page, run))

    async def _show_sample(self, request: web.Request) -> web.Response:
        if self.setup.is_over():
            return page.not_found()
        async with self._sampling:
            if not self._sample:
                try:
                    verdict = await self._service.workers.call(_NO_INSTALLATION, sample.sample_verdict)
                except CannotRun as error:
                    return page.notice(500, "The sample could not be made", str(error))
                heading = Heading("example/shop", (Link(f"#1 {sample.TITLE}"),))
                self._sample = await asyncio.to_thread(verdict_page, verdict, heading, sample=True)
        return page.respond(self._sample)

    async def _next_steps(self, request: web.Request) -> web.Response:
        token = request.match_info["token"]
        if self._tokens.read(Purpose.NEXT_STEPS, token) is None or not self.setup.is_over():
            return page.not_found()
        if "file" in request.match_info:
            return next_steps.download(self._service)
        return await next_steps.show(self._service, token)


def _run_page(run: Run) -> str:
    name = f"#{run.number} {shortened(run.title)}" if run.number else f"Merge queue of {run.base_ref}"
    heading = Heading(run.repo.full_name, (Link(name, run.url),), run.head, datetime.fromtimestamp(run.published, UTC))
    if run.error:
        return unchecked_page(run.error, heading, waiver_note(run.error_waiver) if run.error_waiver else "")
    return verdict_page(run.verdict, heading)
