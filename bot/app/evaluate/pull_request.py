"""Bringing a pull request's check run up to date with the pull request as it is now."""

import asyncio
import time
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import Connection

from bot.app.evaluate.faults import should_show, temporary_fault
from bot.app.evaluate.judge import fetch_and_judge, inputs_hash
from bot.app.events import Evaluate, Merged, Rerun, Review, Subject
from bot.app.job import Job, NotYet
from bot.app.publish.check_run import CheckRun, check_run_on
from bot.app.run import Run
from bot.app.store import inbox, publish_locks, pulls, runs
from bot.github.errors import GitHubError, Rejected, Unavailable
from bot.github.model import PullRequest

_LAG_SECONDS = 5  # GitHub's API can trail its webhooks
_WATCH_SECONDS = 0.5
_QUIET_SECONDS = 0.5
_MOST_QUIET_WAITS = 10


async def evaluate(job: Job, request: Evaluate) -> None:
    try:
        run = await _evaluate(job, request)
    except Exception as error:
        if isinstance(error, Rejected) and error.is_lasting:  # the event is dropped, so catching up must do its work
            await job.db.run(runs.outdate, job.repo, job.number)
        if should_show(job, error):
            await _show_fault(job, request, error)
        raise
    if run and run.is_temporary_fault:
        raise Unavailable(run.error)  # so that the event is tried again


async def _evaluate(job: Job, request: Evaluate) -> Run | None:
    pull = await _read(job)
    for head in await job.db.run(publish_locks.unfinished, job.subject):
        if head != pull.head or not pull.open:
            await _abandon(job, head)
    if pull.merged:
        await job.enqueue(Merged(pull))
    if not pull.open:
        return None
    if request.head not in ("", pull.head) and not job.failures:  # the event is late, or else the API is
        await job.enqueue(Evaluate(quiet=request.quiet), _LAG_SECONDS)
    run = None
    if request.force or not await job.db.run(_is_current, job, pull, request):
        async with check_run_on(job, pull.head) as check:
            run = await _judge_and_publish(job, check, pull)
        if run is None:
            await _wait_until_quiet(job)
            await job.enqueue(request._replace(head=""))
            return None
    await job.enqueue(Review(request.quiet))
    return run


async def _judge_and_publish(job: Job, check: CheckRun, pull: PullRequest) -> Run | None:
    """Give the published run, or one on the same commit that met a temporary fault. None where it was superseded."""
    previous = await job.db.run(runs.latest, job.repo, pull.number)
    was_fault = previous is not None and previous.head == pull.head and previous.is_temporary_fault
    fault_is_shown = job.keeps_failing and was_fault
    if not fault_is_shown:  # a fault that is already on show gets no new run for each retry
        await check.open()
    judging = asyncio.create_task(_judge_commit(job, pull))
    try:
        if newer := await _newer_version(job, pull, judging):
            if newer.head != pull.head or not newer.open:
                await check.abandon()
            return None
    finally:
        judging.cancel()  # which stops its fetch and its worker
    run, *others = judging.result()
    fault = next((each for each in (run, *others) if each.is_temporary_fault), None)
    if fault and fault_is_shown and previous and not check.unfinished and previous.error_waiver == run.error_waiver:
        return fault
    if previous and _could_share_a_command(previous, run):
        await asyncio.sleep(1 - time.time() % 1)
    now = await _read(job)
    if now.head != pull.head:
        await check.abandon()
    if _has_changed(pull, now):
        return None
    await check.publish(replace(run, inputs="") if fault else run, others)  # with no inputs, it is judged again
    if not now.open:
        await job.enqueue(Evaluate(quiet=True))
    return fault or run


async def _newer_version(job: Job, pull: PullRequest, judging: asyncio.Task[list[Run]]) -> PullRequest | None:
    """Wait for an evaluation to end. Give the pull request instead, as soon as it has changed or been dropped."""
    seen = job.last_row
    while not (await asyncio.wait([judging], timeout=_WATCH_SECONDS))[0]:
        waiting = await job.db.run(inbox.waiting, job.subject.key)
        if news := [row.id for row in waiting if row.id > seen and isinstance(row.event, Evaluate) and row.event.head]:
            with suppress(GitHubError):
                now = await _read(job)  # the delivery may be late, or doubled
                if _has_changed(pull, now) or not (now.open or now.merged):
                    return now
                seen = max(news)
    return None


def _has_changed(judged: PullRequest, now: PullRequest) -> bool:
    """Whether a verdict is out of date. What a push to the base means is for upkeep/base_branch.py to say."""
    return inputs_hash(now._replace(base_sha=judged.base_sha)) != inputs_hash(judged)


def _could_share_a_command(previous: Run, run: Run) -> bool:
    """Whether a command meant for the previous run would also fit this one, and cover more.

    GitHub dates a comment to the second. Publishing such a run as a second begins keeps the two apart.
    """
    if previous.error or run.error:
        return bool(previous.error and run.error) and previous.head != run.head
    old = {finding.fingerprint: finding.rule for finding in previous.verdict.blocking}
    if previous.head != run.head and any(rule.startswith("report.gate-") for rule in old.values()):
        return True
    return any(found.fingerprint not in old and found.rule in old.values() for found in run.verdict.blocking)


async def _judge_commit(job: Job, pull: PullRequest) -> list[Run]:
    """This pull request's run, then those of the others on its commit: the worst of them counts."""
    found = [await fetch_and_judge(job, pull)]
    for other in await job.others_at(pull, open_only=True):
        stored = await job.db.run(runs.latest, job.repo, other.number)
        found.append(stored if stored and stored.inputs == inputs_hash(other) else await fetch_and_judge(job, other))
    return found


async def _show_fault(job: Job, request: Evaluate, error: Exception) -> None:
    """Fail the check on the commit that is waiting for one, although the pull request itself may be unreadable."""
    known = await job.db.run(pulls.known, job.repo, job.number)
    previous = await job.db.run(runs.latest, job.repo, job.number)
    heads = await job.db.run(publish_locks.unfinished, job.subject)
    if not heads and (known is None or known.state == "open"):
        head = request.head or (known.head if known else "")
        stands = previous and previous.head == head and (previous.is_temporary_fault or not request.force)
        heads = [head] if head and not stands else []
    for head in heads:
        async with check_run_on(job, head) as check:
            await check.publish(temporary_fault(Run(job.repo, job.number, head), error))


async def _read(job: Job) -> PullRequest:
    pull = await job.read_pull(job.number)
    await job.db.run(_remember, job, pull)
    return pull


def _remember(db: Connection, job: Job, pull: PullRequest) -> None:
    before = pulls.known(db, job.repo, pull.number)
    pulls.remember(db, job.repo._replace(clone_url=pull.clone_url or job.repo.clone_url), pull)
    if before and before.state == "open" and (before.head != pull.head or not pull.open):
        runs.outdate(db, job.repo, pull.number)
        _judge_others_on(db, job, before.head)


def _judge_others_on(db: Connection, job: Job, head: str) -> None:
    """Judge again the other pull requests on a commit that this one has left: it may still show this one's verdict."""
    left = [(Subject(job.repo, number), Evaluate(force=True)) for number in pulls.open_at(db, job.repo, head)]
    inbox.add(db, left, job.delivery)


async def _abandon(job: Job, head: str) -> None:
    try:
        async with check_run_on(job, head) as check:
            await check.abandon()
    except NotYet:
        return  # whoever holds the publish lock carries the run on
    await job.db.run(_judge_others_on, job, head)


def _is_current(db: Connection, job: Job, pull: PullRequest, request: Evaluate) -> bool:
    """Whether GitHub already shows the verdict on exactly this, as after a doubled delivery or a burst of pushes."""
    summary = runs.summaries(db, job.repo, [pull.number]).get(pull.number)
    if summary is None or summary.inputs != inputs_hash(pull) or request.config_mark not in ("", summary.config_mark):
        return False
    if publish_locks.unfinished(db, job.subject):
        return False
    return not (summary.outcome == runs.ERROR and request.head == pull.head)  # a redelivery tries again


async def _wait_until_quiet(job: Job) -> None:
    """Wait, for five seconds at most, until no more events come: a burst of pushes then costs one evaluation."""
    count = 0
    for _ in range(_MOST_QUIET_WAITS):
        count, before = len(await job.db.run(inbox.waiting, job.subject.key)), count
        if count == before:
            return
        await asyncio.sleep(_QUIET_SECONDS)


async def rerun(job: Job, event: Rerun) -> None:
    """For a Re-run button: judge whatever stands on the commit. The payload cannot say what, for a fork."""
    await job.db.run(pulls.forget_owner_config, job.repo.installation)
    numbers = await job.db.run(pulls.open_at, job.repo, event.head)
    queued = await job.db.run(runs.of_group, job.repo, event.head)
    if queued and queued.group:
        await job.service.enqueue([(Subject(job.repo, commit=event.head), queued.group)], job.delivery)
    elif not numbers:
        numbers = [pull.number for pull in await job.open_pulls() if pull.head == event.head]
    await job.enqueue_for(numbers, Evaluate(event.head, force=True))
