"""Taking in the press of a check run's button.

GitHub's API has no call that presses one, so a press shows that a person was there, and not just their token.
"""

from dataclasses import replace

from bot.app.events import ButtonPressed, Evaluate, Rerun, Subject
from bot.app.job import Job
from bot.app.logs import log
from bot.app.publish.answers import say
from bot.app.run import ACCEPT, CONFIRM
from bot.app.store import runs
from bot.app.store.ledger import LedgerEntry
from bot.waivers import decisions, signoff
from bot.waivers.authority import Refused
from bot.waivers.people import person_of

# By identifier: from the decisions that a button offers and who pressed it, those to record. Each raises Refused.
_EFFECTS = {CONFIRM: decisions.confirm, ACCEPT: signoff.accept}


async def take_press(job: Job, event: ButtonPressed) -> None:
    button = await job.db.run(runs.button, job.repo, event.check_run, event.identifier)
    if button is None:  # it has expired, and a new run brings a new one
        await job.enqueue(Rerun(event.head))
        return
    job = replace(job, subject=Subject(job.repo, button.number))
    person = await person_of(job.api, job.repo.path, event.by, await job.read_pull(button.number))
    key = f"{event.identifier}-{event.check_run}-{person.login.removesuffix('[bot]')}"
    try:
        made = _EFFECTS[event.identifier](button.decisions, person)
    except Refused as refusal:
        await say(job, key, f"{person.login} pressed a button of the truegreen check, to no effect. {refusal}")
        return
    log.info("button", identifier=event.identifier, by=person.login, decisions=len(made))
    await job.record(key, LedgerEntry(made), Evaluate(force=True))
