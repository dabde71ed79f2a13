"""Telling a live replica from a dead one: each holds a PostgreSQL advisory lock on its name, on a session of its own.

The lock goes when the process dies, or when it has been silent for too long. Needs PostgreSQL 14 or newer.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import psycopg

from bot.app.logs import log
from checks.core.errors import CannotRun
from checks.core.limits import Limit

SILENCE_SECONDS = Limit("TRUEGREEN_REPLICA_TIMEOUT_SECONDS", 30)


class Membership:
    def __init__(self, url: str, name: str, on_loss: Callable[[], None]) -> None:
        """`on_loss` must stop this replica's jobs, as others will now take them over."""
        self._url = url
        self._name = name
        self._on_loss = on_loss
        self._session: psycopg.AsyncConnection[Any] | None = None

    @property
    def held(self) -> bool:
        return self._session is not None

    async def join(self) -> None:
        try:
            await self._connect()
        except psycopg.errors.UndefinedObject:
            raise CannotRun("truegreen needs PostgreSQL 14 or newer. Upgrade the server.") from None
        except psycopg.Error as error:
            raise CannotRun(f"The database cannot be opened ({error}). Check TRUEGREEN_DATABASE_URL.") from None

    async def keep(self) -> None:
        """Keep the lock's session alive, and get the lock back after losing it, until this is cancelled."""
        while True:
            await asyncio.sleep(0.5)
            try:
                await (self._session.execute("SELECT 1") if self._session else self._connect())
            except psycopg.Error:
                if session := self._session:
                    self._session = None
                    self._on_loss()
                    log.error("lost the database; jobs are stopped until it is back")
                    await session.close()

    @asynccontextmanager
    async def if_dead(self, name: str) -> AsyncIterator[bool]:
        """Whether another replica is dead. If so, no third one finds the same meanwhile."""
        session, dead = self._session, False
        if session:
            with suppress(psycopg.Error):
                answer = await session.execute("SELECT pg_try_advisory_lock(hashtextextended(%s, 0))", [name])
                dead = await answer.fetchone() == (True,)
        try:
            yield dead
        finally:
            if dead and session:
                with suppress(psycopg.Error):
                    await session.execute("SELECT pg_advisory_unlock(hashtextextended(%s, 0))", [name])

    async def _connect(self) -> None:
        silence = SILENCE_SECONDS.value * 1000
        # We must learn of a broken network well before the server gives our lock away.
        session = await psycopg.AsyncConnection.connect(
            self._url, autocommit=True, connect_timeout=3, tcp_user_timeout=silence // 2
        )
        try:
            await session.execute(f"SET idle_session_timeout = {silence}")
            await session.execute("SELECT pg_advisory_lock(hashtextextended(%s, 0))", [self._name])
        except BaseException:
            await session.close()
            raise
        self._session = session
