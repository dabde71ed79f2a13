"""What the App does by the clock."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from bot.app import metrics
from bot.app.events import Subject, SweepApp
from bot.app.logs import log
from bot.app.service import Service
from bot.app.settings import CATCH_UP_SECONDS, RETENTION_SECONDS
from bot.app.store import retention
from bot.app.store.database import DatabaseDown
from bot.app.upkeep.uninstall import delete_kept_decisions, drop_stray_clones

_TRIM_SECONDS = 2
_OUTAGE_SECONDS = 30  # at least, between two rounds of catching up for a database that comes and goes
_EXPIRY_SECONDS = 600


async def run_chores(service: Service) -> None:
    """Catch up, trim the git cache and delete what has expired, each on its timer, until this is cancelled."""
    thorough = True

    async def catch_up() -> None:
        nonlocal thorough
        await service.enqueue([(Subject.of_installation(0), SweepApp(thorough))], "catch-up", always=thorough)
        thorough = False

    async def catch_up_after_outage() -> None:
        await service.refused_delivery.wait()
        await service.enqueue([(Subject.of_installation(0), SweepApp(thorough=True))], "catch-up")
        service.refused_delivery.clear()

    async def trim() -> None:
        service.workers.retire_spares()
        await asyncio.to_thread(service.cache.trim)
        metrics.CACHE_SIZE.set(service.cache.size)

    async def expire() -> None:
        await service.db.run(retention.expire, time.time() - RETENTION_SECONDS.value)
        await drop_stray_clones(service)
        await delete_kept_decisions(service)

    await asyncio.gather(
        every(CATCH_UP_SECONDS.value, catch_up),
        every(_OUTAGE_SECONDS, catch_up_after_outage),
        every(_TRIM_SECONDS, trim),
        every(min(_EXPIRY_SECONDS, RETENTION_SECONDS.value), expire),
    )


async def every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    """Do a chore now and ever after. No failure ends that."""
    while True:
        pause = seconds
        try:
            await chore()
        except DatabaseDown:
            pause = 1
        except Exception:
            log.exception("chore failed", chore=chore.__name__)
            pause = max(seconds, 1)
        await asyncio.sleep(pause)
