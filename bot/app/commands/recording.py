"""What goes on record with a decision, from a comment or a description: who made it, and on which diff."""

import asyncio
from urllib.parse import quote

from sqlalchemy import Connection

from bot.app.commands.authority import Access, Person
from bot.app.evaluate.fetch import cloned, head_ref_of
from bot.app.events import Event
from bot.app.job import Job
from bot.app.store import inbox, ledger
from bot.app.store.ledger import Entry
from bot.app.worker.diff_mark import diff_mark
from bot.github.errors import Unavailable
from bot.github.model import PullRequest, User
from checks.core.errors import CannotRun


def record(db: Connection, job: Job, source: str, entry: Entry, then: list[Event]) -> None:
    """In one transaction, so that a decision is never on record without its consequences."""
    if ledger.append(db, job.repo, job.number, source, entry):
        inbox.add(db, [(job.subject, event) for event in then], job.delivery)


async def person_of(job: Job, user: User, pull: PullRequest) -> Person:
    """Asked afresh each time: someone who has just lost write access must not waive."""
    path = f"{job.repo.path}/collaborators/{quote(user.login, safe='')}/permission"
    access = await job.api.find(path, Access.of) if user.login and not user.is_bot else None
    return Person(user.login, access or Access.NONE, user.is_(pull.author), user.is_bot)


async def diff_at(job: Job, pull: PullRequest, head: str, base_ref: str) -> str:
    """Empty where the commit can no longer be had. The verdict then holds for that very commit alone."""
    try:
        async with cloned(job, pull.clone_url) as clone:
            tip = await asyncio.to_thread(clone.fetch, base_ref, head, head_ref_of(pull))
            base = await asyncio.to_thread(clone.repository().merge_base, tip, head)
            return await job.in_worker(diff_mark, clone, base, head)
    except CannotRun:
        return ""
    except Unavailable:
        if not job.out_of_patience:
            raise
        return ""
