"""The routes that monitoring calls."""

import asyncio
from contextlib import suppress

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST

from bot.app import metrics
from bot.app.service import SERVICE
from bot.app.store import inbox
from bot.app.store.database import DatabaseDown, ping

routes = web.RouteTableDef()

_PROBE_SECONDS = 2


@routes.get("/healthz")
async def healthz(request: web.Request) -> web.Response:
    return web.json_response({"status": "ok"})


@routes.get("/readyz")
async def readyz(request: web.Request) -> web.Response:
    service = request.app[SERVICE]
    try:
        await asyncio.wait_for(service.db.run(ping), _PROBE_SECONDS)
        database = "ok"
    except (DatabaseDown, TimeoutError):
        database = "down"
    ready = database == "ok" and not service.stopping
    state = "ready" if ready else "stopping" if service.stopping else "not ready"
    facts = {"status": state, "database": database, "credentials": "ok" if service.credentials else "missing"}
    return web.json_response(facts, status=200 if ready else 503)


@routes.get("/metrics")
async def show_metrics(request: web.Request) -> web.Response:
    with suppress(DatabaseDown, TimeoutError):
        depth, age = await asyncio.wait_for(request.app[SERVICE].db.run(inbox.backlog), _PROBE_SECONDS)
        metrics.QUEUE_DEPTH.set(depth)
        metrics.QUEUE_AGE.set(age)
    body = metrics.exposition(request.headers.get("Authorization", ""), request.app[SERVICE].settings.metrics_token)
    return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})
