"""The server's life: start, serve until a signal, drain."""

import asyncio
import fcntl
import signal
from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import structlog
from aiohttp import web

from bot.app import health
from bot.app.credentials import Credentials
from bot.app.dispatch.queue import Queue
from bot.app.receive import webhook
from bot.app.service import SERVICE, Service
from bot.app.settings import DRAIN_SECONDS, WEBHOOK_BYTES, Settings
from bot.app.setup import machine
from bot.app.setup.diagnosis import State
from bot.app.upkeep.clock import keep_house
from bot.app.web.routes import Pages
from checks.core.errors import CannotRun

log = structlog.get_logger()


async def serve(settings: Settings, credentials: Credentials | None, host: str, port: int) -> None:
    if (git := machine.git()).state is State.FAILED:
        raise CannotRun(f"{git.message} {git.fix}")
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    with _data_folder(settings):
        connector = aiohttp.TCPConnector(limit=0)  # or one installation's slow answers could use up the connections
        async with aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar()) as session:
            service = Service(settings, session)
            await service.db.open()
            await _serve(service, credentials, host, port, stop)


async def _serve(service: Service, credentials: Credentials | None, host: str, port: int, stop: asyncio.Event) -> None:
    app = web.Application(client_max_size=WEBHOOK_BYTES.value + 1)
    app[SERVICE] = service
    pages = Pages(service)
    app.add_routes([*webhook.routes, *health.routes, *pages.routes()])
    queue = Queue(service)

    async def work() -> None:
        await pages.setup.wait()
        if credentials is None:
            await queue.start()
        await keep_house(service)

    await service.workers.warm()
    if credentials:
        service.adopt(credentials)
        await queue.start()
    runner = web.AppRunner(app, access_log=None, auto_decompress=False, shutdown_timeout=2)  # paths hold secrets
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port, backlog=1024).start()
    except (OSError, OverflowError) as error:
        raise CannotRun(f"It cannot listen on {host}:{port} ({error}). Choose another --host or --port.") from None
    address = f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}"
    log.info("listening", address=address, database="postgresql" if service.db.shared else "sqlite")
    if credentials is None:
        print(pages.setup.invitation(address), flush=True)

    working, stopping = asyncio.create_task(work()), asyncio.create_task(stop.wait())
    await asyncio.wait([working, stopping], return_when=asyncio.FIRST_COMPLETED)
    if working.done():
        working.result()
    log.info("draining")
    service.stopping = True
    working.cancel()
    await queue.drain(DRAIN_SECONDS.value)
    await runner.cleanup()
    await service.workers.close()
    service.db.close()
    log.info("stopped")


@contextmanager
def _data_folder(settings: Settings) -> Iterator[None]:
    """Make the data folder and, on SQLite, lock it: two servers would each run the same jobs."""
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = open(settings.data_dir / "lock", "a")  # noqa: SIM115
    except OSError as error:
        raise CannotRun(f"{settings.data_dir} cannot be written ({error.strerror}). Set TRUEGREEN_DATA_DIR.") from None
    with lock:
        try:
            if not settings.database_url:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CannotRun(
                f"Another truegreen is using {settings.data_dir}. Stop it, or give each its own TRUEGREEN_DATA_DIR. "
                "Replicas need TRUEGREEN_DATABASE_URL."
            ) from None
        yield
