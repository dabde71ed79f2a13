"""Putting a decision in the ledger, and the hash of the diff that an independent verdict is about."""

import asyncio

from sqlalchemy import Connection

from bot.app.evaluate.fetch import cloned, head_ref_of
from bot.app.events import Event
from bot.app.job import Job
from bot.app.store import inbox, ledger
from bot.app.store.ledger import LedgerEntry
from bot.app.worker.diff_hash import diff_hash
from bot.github.errors import Unavailable
from bot.github.model import PullRequest
from checks.core.errors import CannotRun


def record(db: Connection, job: Job, source: str, entry: LedgerEntry, then: list[Event]) -> None:
    """Append an entry, and add the events that follow from it. It is one transaction, so neither comes alone."""
    if ledger.append(db, job.repo, job.number, source, entry):
        inbox.add(db, [(job.subject, event) for event in then], job.delivery)


async def diff_hash_at(job: Job, pull: PullRequest, head: str, base_ref: str) -> str:
    """The hash of the pull request's own diff at `head`.

    It is empty where that commit can no longer be fetched. A verdict then holds for that very commit alone.
    """
    try:
        async with cloned(job, pull.clone_url) as clone:
            tip = await asyncio.to_thread(clone.fetch, base_ref, head, head_ref_of(pull))
            base = await asyncio.to_thread(clone.repository().merge_base, tip, head)
            return await job.in_worker(diff_hash, clone, base, head)
    except CannotRun:
        return ""
    except Unavailable:
        if not job.keeps_failing:
            raise
        return ""
