"""What `/metrics` gives. The queue's figures are the shared database's; the rest are this process's own."""

import hmac

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from bot.github.transport import Response
from checks.core.verdict import Conclusion

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

QUEUE_DEPTH = Gauge("truegreen_queue_depth", "Events stored and not yet dealt with.", registry=REGISTRY)
QUEUE_AGE = Gauge("truegreen_queue_age_seconds", "How long the oldest of them has waited.", registry=REGISTRY)
LATENCY = Histogram(
    "truegreen_verdict_latency_seconds",
    "From an event's arrival to its finished check run.",
    buckets=(0.25, 0.5, 1, 2, 5, 10, 30, 60, 300, 1800),
    registry=REGISTRY,
)
CONCLUSIONS = Counter(
    "truegreen_conclusions", "Finished check runs. `error` could not check.", ["conclusion"], registry=REGISTRY
)
WEBHOOKS = Counter("truegreen_webhooks", "Deliveries, by our answer.", ["status"], registry=REGISTRY)
REQUESTS = Counter("truegreen_github_requests", "API requests, by GitHub's answer.", ["status"], registry=REGISTRY)
CACHE_SIZE = Gauge("truegreen_git_cache_bytes", "The size of the git cache.", registry=REGISTRY)
REQUESTS_LEFT: dict[int, float] = {}  # by installation

for _name in (*Conclusion, "error"):
    CONCLUSIONS.labels(_name)


def observe_answer(installation: int, answer: Response) -> None:
    REQUESTS.labels(answer.status).inc()
    if installation and answer.remaining is not None:
        REQUESTS_LEFT[installation] = answer.remaining


def exposition(authorization: str, token: str) -> bytes:
    """The metrics as Prometheus text. Installations are named only for a request whose header bears the token."""
    is_trusted = bool(token) and hmac.compare_digest(ascii(authorization), ascii(f"Bearer {token}"))
    name, meaning = "truegreen_github_rate_limit_remaining", "API requests left this hour."
    limits = CollectorRegistry()
    if is_trusted:
        each = Gauge(name, meaning, ["installation"], registry=limits)
        for installation, left in REQUESTS_LEFT.items():
            each.labels(installation).set(left)
    elif REQUESTS_LEFT:
        Gauge(name, f"{meaning} The least of any installation.", registry=limits).set(min(REQUESTS_LEFT.values()))
    return generate_latest(REGISTRY) + generate_latest(limits)
