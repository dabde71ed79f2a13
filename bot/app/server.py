"""The server's life: start, serve until a signal, drain."""

import asyncio
import signal

import aiohttp
from aiohttp import web

from bot.app import health
from bot.app.credentials import Credentials
from bot.app.dispatch.queue import Queue
from bot.app.logs import log
from bot.app.ownership import claim_store, locked_data_folder
from bot.app.receive import webhook
from bot.app.service import SERVICE, Service
from bot.app.settings import DRAIN_SECONDS, WEBHOOK_BYTES, Settings
from bot.app.setup import machine
from bot.app.setup.diagnosis import State
from bot.app.upkeep.clock import run_chores
from bot.app.web.routes import Pages, unknown_paths
from checks.core.errors import CannotRun


async def serve(settings: Settings, credentials: Credentials | None, host: str, port: int) -> None:
    if (git := machine.git()).state is State.FAILED:
        raise CannotRun(f"{git.message} {git.fix}")
    stop = asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    with locked_data_folder(settings):
        connector = aiohttp.TCPConnector(limit=0)  # or one installation's slow answers could use up the connections
        async with aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar()) as session:
            service = Service(settings, session)
            await service.db.open()
            await _serve(service, credentials, host, port, stop)


async def _serve(service: Service, credentials: Credentials | None, host: str, port: int, stop: asyncio.Event) -> None:
    app = web.Application(client_max_size=WEBHOOK_BYTES.value + 1, middlewares=[unknown_paths])
    app[SERVICE] = service
    pages = Pages(service)
    app.add_routes([*webhook.routes, *health.routes, *pages.routes()])
    queue = Queue(service)

    async def work() -> None:
        await pages.setup.wait()
        if credentials is None:
            await claim_store(service)
            await queue.start()
        await run_chores(service)

    await service.workers.warm()
    if credentials:
        service.adopt(credentials)
        await claim_store(service)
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
