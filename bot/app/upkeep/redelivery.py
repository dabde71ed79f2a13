"""Asking GitHub to send again the failed deliveries whose news cannot be read back from its API."""

from typing import NamedTuple

from bot.app.job import Job
from bot.github.model import Json

# A merge group, who edited a description, and whether a review's summary was edited.
_ONLY_TOLD = {("merge_group", "checks_requested"), ("pull_request", "edited"), ("pull_request_review", "submitted")}
_MOST_DELIVERIES = 500
_MOST_REDELIVERIES = 3


class _Delivery(NamedTuple):
    id: int
    guid: str
    wanted: bool
    arrived: bool

    @classmethod
    def of(cls, data: Json) -> "_Delivery":
        wanted = (data.get("event"), data.get("action")) in _ONLY_TOLD
        return cls(int(data["id"]), str(data["guid"]), wanted, 200 <= int(data.get("status_code") or 0) < 300)


async def ask_for_redeliveries(job: Job) -> None:
    api = job.service.github.as_app()
    attempts: dict[str, list[_Delivery]] = {}
    async for delivery in api.pages("/app/hook/deliveries", _Delivery.of):
        attempts.setdefault(delivery.guid, []).append(delivery)
        if len(attempts) >= _MOST_DELIVERIES:
            break
    for tries in attempts.values():
        if tries[0].wanted and len(tries) <= _MOST_REDELIVERIES and not any(each.arrived for each in tries):
            await api.send("POST", f"/app/hook/deliveries/{tries[0].id}/attempts")
