"""What `/metrics` gives. The queue's figures are the shared database's; the rest are this process's own."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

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
RATE_LIMIT = Gauge(
    "truegreen_github_rate_limit_remaining", "API requests left this hour.", ["installation"], registry=REGISTRY
)
CACHE_SIZE = Gauge("truegreen_git_cache_bytes", "The size of the git cache.", registry=REGISTRY)

for _name in (*Conclusion, "error"):
    CONCLUSIONS.labels(_name)


def observe_answer(installation: int, answer: Response) -> None:
    REQUESTS.labels(answer.status).inc()
    if installation and answer.remaining is not None:
        RATE_LIMIT.labels(installation).set(answer.remaining)
