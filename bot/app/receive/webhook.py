"""The webhook's route. It answers 202 only once the delivery's events are stored."""

import asyncio
import json
import re
import uuid
from urllib.parse import parse_qs

from aiohttp import web
from gidgethub import ValidationFailure, sansio

from bot.app import metrics
from bot.app.logs import log
from bot.app.receive.payloads import events_of
from bot.app.service import SERVICE
from bot.app.settings import WEBHOOK_BYTES
from bot.app.store.database import DatabaseDown
from bot.github.model import MALFORMED

routes = web.RouteTableDef()

_SIGNATURE = re.compile(r"sha256=[0-9a-f]{64}")
_STORE_SECONDS = 5  # GitHub waits ten


@routes.post("/webhook")
async def webhook(request: web.Request) -> web.Response:
    delivery = _header(request, "X-GitHub-Delivery") or str(uuid.uuid4())
    status, text = await _receive(request, delivery)
    metrics.WEBHOOKS.labels(status).inc()
    log.info("webhook", delivery=delivery, kind=_header(request, "X-GitHub-Event"), status=status)
    return web.Response(status=status, text=f"{text}\n")


async def _receive(request: web.Request, delivery: str) -> tuple[int, str]:
    service = request.app[SERVICE]
    if service.credentials is None:
        return 503, "truegreen has no credentials yet. Open the set-up link that it printed."
    if service.stopping:
        return 503, "truegreen is shutting down."
    too_large = 413, f"A webhook may be {WEBHOOK_BYTES.size} at most. Raise {WEBHOOK_BYTES.variable}."
    if (request.content_length or 0) > WEBHOOK_BYTES.value:
        return too_large
    unsigned = 401, "The X-Hub-Signature-256 header is missing or wrong. Check the webhook secret."
    signature = request.headers.get("X-Hub-Signature-256", "")
    if not _SIGNATURE.fullmatch(signature):  # gidgethub would settle for SHA-1, and crash on other letters
        return unsigned
    try:
        body = await request.read()
        sansio.validate_event(body, signature=signature, secret=service.credentials.webhook_secret)
    except web.HTTPRequestEntityTooLarge:
        return too_large
    except ValidationFailure:
        return unsigned
    if not (name := _header(request, "X-GitHub-Event")):
        return 400, "The X-GitHub-Event header is missing."
    try:
        payload = json.loads(parse_qs(body.decode())["payload"][0] if body.startswith(b"payload=") else body)
        events = events_of(name, payload)
    except (*MALFORMED, RecursionError, OverflowError):
        return 400, "The body is not the JSON that GitHub sends for this event."
    try:
        await asyncio.wait_for(service.enqueue(events, delivery), _STORE_SECONDS)
    except (DatabaseDown, TimeoutError):
        service.refused_delivery.set()
        return 503, "The database is down, so the event was not stored."
    return 202, "Accepted." if events else "Accepted, with nothing to do."


def _header(request: web.Request, name: str) -> str:
    """A header's value, cut down to a plain word because headers are not signed."""
    return re.sub(r"[^\w.:-]", "", request.headers.get(name, ""), flags=re.ASCII)[:100]
