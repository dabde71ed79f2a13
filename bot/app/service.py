"""The running App's parts."""

import asyncio
from collections.abc import Sequence

import aiohttp
from aiohttp import web

from bot.app import metrics
from bot.app.credentials import Credentials
from bot.app.events import Addressed
from bot.app.settings import Settings
from bot.app.store import inbox
from bot.app.store.database import Database
from bot.app.worker.pool import Workers
from bot.github.app_client import AppClient
from bot.github.cache import GitCache
from bot.github.transport import Transport


class Service:
    def __init__(self, settings: Settings, session: aiohttp.ClientSession) -> None:
        self.settings = settings
        self.session = session
        self.db = Database(settings)
        self.cache = GitCache(settings.data_dir / "git")
        self.workers = Workers()
        self.credentials: Credentials | None = None
        self.configured = asyncio.Event()
        self.has_work = asyncio.Event()  # set to have the inbox looked at now
        self.refused_delivery = asyncio.Event()  # set to catch up as soon as the database is back
        self.stopping = False
        self.deliveries_read_until = 0.0  # GitHub's list of deliveries needs no look before this time
        self.own_login: str | None = None  # "" where GitHub does not say
        self._github: AppClient | None = None

    def adopt(self, credentials: Credentials) -> None:
        """Start acting as this App. It may be called while the server runs."""
        self.settings = self.settings.with_addresses(credentials.api_url, credentials.public_url)
        transport = Transport(self.session, self.settings.api_url)
        self._github = AppClient(transport, credentials.app_id, credentials.private_key, metrics.observe_answer)
        self.credentials = credentials
        self.configured.set()

    @property
    def github(self) -> AppClient:
        assert self._github, "no job runs before there are credentials"
        return self._github

    async def enqueue(
        self, events: Sequence[Addressed], delivery: str, delay: float = 0, spacing: float = 0, always: bool = True
    ) -> None:
        """Store events, due `spacing` seconds apart. Unless `always`, one whose like is waiting is left out."""
        if events:
            await self.db.run(inbox.add if always else inbox.add_missing, events, delivery, delay, spacing)
            self.has_work.set()


SERVICE = web.AppKey("service", Service)  # where a route finds it
