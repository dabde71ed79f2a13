"""Asking GitHub to send again the failed deliveries whose news catching up would miss."""

import time
from contextlib import suppress
from typing import NamedTuple

from bot.app.job import Job
from bot.app.settings import CATCH_UP_SECONDS, DAY
from bot.github.errors import Rejected
from bot.github.model import Json, time_of

# A merge group, who edited a description, and whether a review's summary was edited cannot be read back from the API.
_ONLY_IN_WEBHOOKS: set[tuple[str, str | None]] = {
    ("check_run", "requested_action"),  # the press of a button
    ("merge_group", "checks_requested"),
    ("pull_request", "edited"),
    ("pull_request_review", "submitted"),
}
_PUSH = ("push", None)  # only a thorough round would notice one to a repository whose clone has been evicted
_FINAL_ANSWERS = (400, 413)  # ours, to a body that will be no better next time
_KEPT_SECONDS = 7 * DAY  # Enterprise Server can send a delivery again for so long, and github.com for three days
_LISTING_LAG_SECONDS = 15 * 60
_MOST_DELIVERIES = 90_000


class _Delivery(NamedTuple):
    id: int
    guid: str  # the same for each attempt
    kind: tuple[str | None, str | None]  # the event and its action
    at: float
    arrived: bool

    @classmethod
    def of(cls, data: Json) -> "_Delivery":
        status, at = int(data.get("status_code") or 0), time_of(data.get("delivered_at")) or time.time()
        arrived = 200 <= status < 300 or status in _FINAL_ANSWERS
        return cls(int(data["id"]), str(data["guid"]), (data.get("event"), data.get("action")), at, arrived)


async def ask_for_redeliveries(job: Job, thorough: bool) -> None:
    """Read the deliveries since the last round, or at the start all that GitHub keeps, and ask for the lost ones."""
    service, now = job.service, time.time()
    wanted = _ONLY_IN_WEBHOOKS if thorough else {*_ONLY_IN_WEBHOOKS, _PUSH}
    attempts = await _attempts_since(job, max(service.deliveries_read_until, now - _KEPT_SECONDS), wanted)
    lost = [tries for tries in attempts if not any(each.arrived for each in tries)]
    unsettled = [now - _LISTING_LAG_SECONDS]
    for tries in reversed(lost):
        rounds_to_wait = 2 ** (len(tries) - 1) - 1
        with suppress(Rejected):  # it is too old by now
            if len(tries) == 1 or now >= tries[0].at + rounds_to_wait * CATCH_UP_SECONDS.value:
                await service.github.as_app().send("POST", f"/app/hook/deliveries/{tries[0].id}/attempts")
            unsettled.append(tries[-1].at)
    service.deliveries_read_until = min(unsettled)


async def _attempts_since(job: Job, since: float, kinds: set[tuple[str, str | None]]) -> list[list[_Delivery]]:
    """The attempts at each delivery of these kinds. Both the deliveries and their attempts are newest first."""
    attempts: dict[str, list[_Delivery]] = {}
    count = 0
    async for delivery in job.service.github.as_app().pages("/app/hook/deliveries", _Delivery.of):
        count += 1
        if delivery.at < since or count > _MOST_DELIVERIES:
            break
        if delivery.kind in kinds:
            attempts.setdefault(delivery.guid, []).append(delivery)
    return list(attempts.values())
