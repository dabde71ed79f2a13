"""Taking in the commands of a comment."""

from typing import NamedTuple

import structlog
from sqlalchemy import Connection

from bot.app.commands import authority
from bot.app.commands.authority import UNCHECKED, Person, Refused
from bot.app.commands.decisions import Act, Decision, waivers_in_force
from bot.app.commands.parsing import Command, Verb
from bot.app.commands.recording import diff_at, person_of, record
from bot.app.events import Answer, Commented, CommentEdited, Evaluate, Event
from bot.app.job import Job
from bot.app.publish.markers import is_marked
from bot.app.publish.review import read_back
from bot.app.run import Policy, Run
from bot.app.store import ledger, merges, owners, pulls, remarks, runs
from bot.app.store.ledger import Entry
from bot.app.worker.texts import read_commands
from bot.github.model import Comment, PullRequest
from checks.core.config.model import SelfWaiver
from checks.core.errors import CannotRun

log = structlog.get_logger()

_STRANGER_REPLIES = 10  # for each pull request; after that, a stranger cannot spend our rate limit


class _Scene(NamedTuple):
    """What a comment's writer had before them."""

    pull: PullRequest
    person: Person
    at: float
    run: Run | None  # surely shown when they wrote
    newer: Run | None  # possibly shown; an id taken from it proves that it was
    thread: str | None  # the finding whose comment they answered


async def take_comment(job: Job, event: Commented) -> None:
    comment = event.comment
    entries = await job.db.run(ledger.entries, job.repo, job.number)
    if comment.key in entries or (comment.user.is_bot and is_marked(comment)):
        return
    try:
        commands = await job.in_worker(read_commands, comment.body)
    except CannotRun as error:
        await job.db.run(record, job, comment.key, Entry(), [Answer(comment, (str(error),))])
        return
    if not commands:
        await job.db.run(record, job, comment.key, Entry(), [])
        return
    scene = await _scene(job, comment)
    made: list[Decision] = []
    refusals = []
    for command in commands:
        try:
            made += await _decide(job, command, scene)
        except Refused as refusal:
            refusals.append(f"/{command.verb} was refused. {refusal}")
    accepted = len(refusals) < len(commands)
    log.info("commands", by=scene.person.login, decisions=len(made), refusals=refusals)
    stranger = scene.person.login if refusals and not scene.person.access else ""
    tiresome = stranger and sum(entry.refused == stranger for entry in entries.values()) >= _STRANGER_REPLIES
    told = () if event.quiet or tiresome else tuple(dict.fromkeys(refusals))
    then: list[Event] = []
    if told or accepted:
        then.append(Answer(comment._replace(body=""), told, accepted))
    if accepted:
        then.append(Evaluate(force=True, quiet=event.quiet))
    await job.db.run(record, job, comment.key, Entry(tuple(made), comment.id, stranger), then)


async def take_edit(job: Job, event: CommentEdited) -> None:
    await job.db.run(record, job, edit_source(event.key), Entry(), [])


def edit_source(key: str) -> str:
    return f"edited-{key}"


async def _scene(job: Job, comment: Comment) -> _Scene:
    pull = await job.read_pull(job.number)
    at = comment.written_at or job.received
    by = min(at + 1, job.received)  # GitHub drops the fraction of the second
    surely = await job.db.run(runs.shown, job.repo, job.number, by, surely=True)
    possibly = await job.db.run(runs.shown, job.repo, job.number, by, surely=False)
    person = await person_of(job, comment.user, pull)
    return _Scene(pull, person, at, surely, possibly, await _thread(job, comment, possibly))


async def _thread(job: Job, comment: Comment, run: Run | None) -> str | None:
    if comment.parent is None:
        return None
    made = await job.db.run(remarks.of_pull, job.repo, job.number)
    if all(remark.id != comment.parent for remark in made.values()):
        made = await read_back(job, run)
    return next((remark.fingerprint for remark in made.values() if remark.id == comment.parent), None)


async def _decide(job: Job, command: Command, scene: _Scene) -> list[Decision]:
    if command.verb is Verb.RECHECK:
        authority.check_recheck(scene.person)
        if not scene.pull.open:
            raise Refused("The pull request is closed. Reopen it to have it checked.")
        await job.db.run(owners.forget, job.repo.installation)
        return []
    if command.verb is Verb.UNWAIVE:
        return await _unwaive(job, command, scene)
    authority.check_maintainer(scene.person)
    if scene.pull.merged:
        raise Refused("The pull request has already merged.")
    return await _gate(job, command, scene) if command.verb is Verb.GATE else _waive(command, scene)


def _waive(command: Command, scene: _Scene) -> list[Decision]:
    run, person = scene.run or scene.newer, scene.person
    policy = (run.policy if run else Policy()).self_waiver
    if command.target == UNCHECKED and scene.thread is None:
        waiver = authority.waive_unchecked(command, person, policy)
        if not (scene.run and scene.run.error):
            raise Refused("No check said that it could not run when this was written. Waive findings by their ids.")
        head, base_ref = scene.run.head, scene.run.base_ref
        return [Decision(Act.WAIVE_UNCHECKED, person, scene.at, text=waiver.reason, head=head, base_ref=base_ref)]
    published = list(scene.run.verdict.findings if scene.run else ())
    if scene.newer:
        named = scene.thread or command.target
        published += [f for f in scene.newer.verdict.findings if authority.is_id_of(named, f.fingerprint)]
    rules = {finding.fingerprint: finding.rule for finding in published}
    waivers = authority.waive(command, person, policy, published, scene.thread)
    return [
        Decision(Act.WAIVE, person, scene.at, target=mark, rule=rules[mark], text=waiver.reason)
        for mark, waiver in waivers.items()
    ]


async def _unwaive(job: Job, command: Command, scene: _Scene) -> list[Decision]:
    """It stands even if it matches nothing yet: the waiver that it answers may still be on its way."""
    target = authority.unwaive(command, scene.person, scene.thread)
    if scene.pull.merged:
        held = waivers_in_force(await job.db.run(ledger.decisions, job.repo, job.number), SelfWaiver.WRITE)
        named = [mark for mark, waiver in held.items() if authority.names(target, mark, waiver.rule)]
        await job.db.run(merges.drop_standing, job.repo, named)
        await job.tell(await job.db.run(_relying_on, job, named), Evaluate(force=True))
    return [Decision(Act.UNWAIVE, scene.person, scene.at, target)]


def _relying_on(db: Connection, job: Job, fingerprints: list[str]) -> list[int]:
    latest = (runs.latest(db, job.repo, known.number) for known in pulls.open_in(db, job.repo))
    return [run.number for run in latest if run and any(f.fingerprint in fingerprints for f in run.verdict.findings)]


async def _gate(job: Job, command: Command, scene: _Scene) -> list[Decision]:
    run = scene.run
    verdict = authority.gate(command, scene.person, (run.policy if run else Policy()).gate)
    if run is None:
        raise Refused("No check was published when this was written, so it is not known which commit it is about.")
    diff = await diff_at(job, scene.pull, run.head, run.base_ref)
    return [Decision(Act.GATE, scene.person, scene.at, text=verdict, head=run.head, base_ref=run.base_ref, diff=diff)]
