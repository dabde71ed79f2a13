"""Telling the source of a merged pull request's cases how they ran."""

import structlog

from bot.app.evaluate.fetch import cloned, fetch_base, head_ref_of, own_commits
from bot.app.events import RecordCases
from bot.app.job import Job
from bot.app.store import ledger
from bot.app.worker.cases import record_request
from bot.app.worker.verdict import JudgeRequest
from bot.github.errors import Unavailable
from checks.core.errors import CannotRun

log = structlog.get_logger()


async def record_cases(job: Job, event: RecordCases) -> None:
    """Record the results. That is safe to repeat, as an adapter looks for the pull request's link before it writes."""
    pull = event.pull
    try:
        async with cloned(job, pull.clone_url) as clone:
            base = await fetch_base(job, clone, pull.base_ref, pull.head, head_ref_of(pull))
            span, _ = await own_commits(clone, event.tip, pull.head)
            made = tuple(await job.db.run(ledger.decisions, job.repo, pull.number))
            request = JudgeRequest(clone, job.repo, pull, span, base.owner_config, made, frozenset())
            outcomes = await job.in_worker(record_request, request)
    except CannotRun as error:
        log.warning("cases not recorded", cause=str(error))
        return
    for outcome in outcomes:
        log.info("case", **outcome)
    if any(outcome["retry"] for outcome in outcomes):
        raise Unavailable("The source of cases is out of service.")
