"""Taking in the commands of a comment."""

from typing import NamedTuple

from bot.app.evaluate.fetch import diff_hash_at
from bot.app.events import Answer, Commented, CommentEdited, Evaluate, Event
from bot.app.job import Job
from bot.app.logs import log
from bot.app.publish.posting import seems_ours
from bot.app.publish.review import read_back
from bot.app.run import Policy, Run
from bot.app.store import ledger, posts, pulls, runs
from bot.app.store.ledger import LedgerEntry
from bot.app.worker.texts import read_commands
from bot.github.model import Comment, PullRequest
from bot.waivers import authority
from bot.waivers.authority import UNCHECKED, Person, Refused
from bot.waivers.decisions import Act, Decision, waivers_in_force
from bot.waivers.parsing import Command, Verb
from bot.waivers.people import person_of
from checks.core.config.model import SelfWaiver
from checks.core.errors import CannotRun

_STRANGER_REPLIES = 10  # for each pull request; after that, a stranger cannot spend our rate limit


class _Context(NamedTuple):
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
    if comment.key in entries or seems_ours(comment):
        return
    try:
        commands = await job.in_worker(read_commands, comment.body)
    except CannotRun as error:
        await job.record(comment.key, LedgerEntry(), Answer(comment, (str(error),)))
        return
    if not commands:
        await job.record(comment.key, LedgerEntry())
        return
    context = await _context_of(job, comment)
    made: list[Decision] = []
    refusals, done = [], set()
    for command in commands:
        try:
            made += await _decide(job, command, context)
            done.add(command.verb)
        except Refused as refusal:
            refusals.append(f"/{command.misspelt or command.verb} was refused. {refusal}")
    accepted, wants_help = bool(done - {Verb.HELP}), Verb.HELP in done and not event.quiet
    log.info("commands", by=context.person.login, decisions=len(made), refusals=refusals)
    stranger = context.person.login if refusals and not context.person.access else ""
    has_had_enough = stranger and sum(entry.refused == stranger for entry in entries.values()) >= _STRANGER_REPLIES
    told = () if event.quiet or has_had_enough else tuple(dict.fromkeys(refusals))
    then: list[Event] = []
    if told or accepted or wants_help:
        then.append(Answer(comment._replace(body=""), told, accepted, wants_help))
    if accepted:
        then.append(Evaluate(force=True, quiet=event.quiet))
    await job.record(comment.key, LedgerEntry(tuple(made), comment.id, stranger), *then)


async def take_edit(job: Job, event: CommentEdited) -> None:
    """Record that a comment was edited, so that catching up never takes its new text for a command."""
    await job.record(edit_source(event.key), LedgerEntry())


def edit_source(key: str) -> str:
    return f"edited-{key}"


async def _context_of(job: Job, comment: Comment) -> _Context:
    pull = await job.read_pull(job.number)
    at = comment.written_at or job.received
    lag = job.api.transport.clock_lag if comment.written_at else 0  # runs are dated by our clock
    by = min(at - lag + 1, job.received)  # GitHub drops the fraction of the second
    surely = await job.db.run(runs.shown, job.repo, job.number, by, surely=True)
    possibly = await job.db.run(runs.shown, job.repo, job.number, by, surely=False)
    person = await person_of(job.api, job.repo.path, comment.user, pull)
    return _Context(pull, person, at, surely, possibly, await _thread(job, comment, possibly))


async def _thread(job: Job, comment: Comment, run: Run | None) -> str | None:
    """The fingerprint of the finding whose review comment this one answers, if it answers one."""
    if comment.parent is None:
        return None
    made = await job.db.run(posts.review_comments, job.repo, job.number)
    if all(recorded.id != comment.parent for recorded in made.values()):
        made = await read_back(job, run)
    return next((recorded.fingerprint for recorded in made.values() if recorded.id == comment.parent), None)


async def _decide(job: Job, command: Command, context: _Context) -> list[Decision]:
    if command.misspelt:
        raise Refused(f"Did you mean /{command.verb}? Write it again in a new comment.")
    if command.verb is Verb.HELP:
        authority.check_recheck(context.person)
        return []
    if command.verb is Verb.RECHECK:
        authority.check_recheck(context.person)
        if not context.pull.open:
            raise Refused("The pull request is closed. Reopen it to have it checked.")
        await job.db.run(pulls.forget_owner_config, job.repo.installation)
        return []
    if command.verb is Verb.UNWAIVE:
        return await _unwaive(job, command, context)
    if context.pull.merged:
        raise Refused("The pull request has already merged.")
    return await _gate(job, command, context) if command.verb is Verb.GATE else _waive(command, context)


def _waive(command: Command, context: _Context) -> list[Decision]:
    run = context.run or context.newer
    configured = run.policy if run else Policy()
    person, policy = authority.as_waiver_giver(context.person, configured.agents), configured.self_waiver
    given = Decision(Act.WAIVE, person, context.at, unconfirmed=person.is_author)
    if command.target == UNCHECKED and context.thread is None:
        waiver = authority.waive_unchecked(command, person, policy)
        if not (context.run and context.run.error):
            raise Refused("No check said that it could not run when this was written. Waive findings by their ids.")
        head, base_ref = context.run.head, context.run.base_ref
        return [given._replace(act=Act.WAIVE_UNCHECKED, text=waiver.reason, head=head, base_ref=base_ref)]
    published = list(context.run.verdict.findings if context.run else ())
    if context.newer:
        named = context.thread or command.target
        published += [f for f in context.newer.verdict.findings if authority.is_id_of(named, f.fingerprint)]
    rules = {finding.fingerprint: finding.rule for finding in published}
    waivers = authority.waive(command, person, policy, published, context.thread)
    return [
        given._replace(target=fingerprint, rule=rules[fingerprint], text=waiver.reason)
        for fingerprint, waiver in waivers.items()
    ]


async def _unwaive(job: Job, command: Command, context: _Context) -> list[Decision]:
    """An `/unwaive` is recorded even if it matches nothing yet: the waiver that it answers may be on its way."""
    target = authority.unwaive(command, context.person, context.thread)
    if context.pull.merged:
        held = waivers_in_force(await job.db.run(ledger.decisions, job.repo, job.number), SelfWaiver.WRITE)
        named = [
            fingerprint for fingerprint, waiver in held.items() if authority.names(target, fingerprint, waiver.rule)
        ]
        await job.db.run(ledger.drop_standing, job.repo, named)
        numbers = [known.number for known in await job.db.run(pulls.open_in, job.repo)]
        latest = await job.db.run(runs.latest_of, job.repo, numbers)
        relying = [run.number for run in latest if any(found.fingerprint in named for found in run.verdict.findings)]
        await job.enqueue_for(relying, Evaluate(force=True))
    return [Decision(Act.UNWAIVE, context.person, context.at, target)]


async def _gate(job: Job, command: Command, context: _Context) -> list[Decision]:
    run = context.run
    if run is None:
        raise Refused("No check was published when this was written, so it is not known which commit it is about.")
    verdict = authority.gate(command, context.person, run.policy.gate, run.policy.gate_accounts)
    diff = await diff_hash_at(job, context.pull, run.head, run.base_ref)
    return [
        Decision(Act.GATE, context.person, context.at, text=verdict, head=run.head, base_ref=run.base_ref, diff=diff)
    ]
