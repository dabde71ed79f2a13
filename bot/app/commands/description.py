"""Taking in an edit of the independent verdict's row in a description."""

from bot.app.evaluate.fetch import diff_hash_at
from bot.app.events import Described, Evaluate
from bot.app.job import Job
from bot.app.store.ledger import LedgerEntry
from bot.app.worker.texts import keeps_a_verdict, row_of
from bot.waivers.authority import NOBODY, Access, Person
from bot.waivers.decisions import Act, Decision
from bot.waivers.people import person_of


async def take_description(job: Job, event: Described) -> None:
    pull, before = event.pull, event.before
    row = await job.in_worker(row_of, pull.body)
    if row == (None if before is None else await job.in_worker(row_of, before)):
        return
    if before is None:
        act, person, diff = Act.OPEN_ROW, Person(pull.author, Access.NONE, is_author=True), ""
    else:
        act, person = Act.EDIT_ROW, await _editor(job, event, before)
        diff = await diff_hash_at(job, pull, pull.head, pull.base_ref) if row else ""
    at = pull.updated_at or job.received
    decision = Decision(act, person, at, text=row or "", head=pull.head, base_ref=pull.base_ref, diff=diff)
    await job.record(f"description-{job.delivery}", LedgerEntry((decision,)), Evaluate(force=bool(row)))


async def _editor(job: Job, event: Described, before: str) -> Person:
    """Who counts as the giver of the edited verdict. Nobody does, if one Run Report's verdict was there already."""
    person = await person_of(job.api, job.repo.path, event.by, event.pull)
    shared = await job.in_worker(keeps_a_verdict, before, event.pull.body)
    return NOBODY._replace(is_bot=person.is_bot) if shared else person
