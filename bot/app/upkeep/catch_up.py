"""Making up for deliveries that never came. GitHub does not send one twice, and nothing here posts a comment."""

import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from bot.app.commands.comments import edit_source
from bot.app.evaluate.judge import inputs_hash
from bot.app.events import (
    Addressed,
    Commented,
    Evaluate,
    LookAtWorkflows,
    ReadComments,
    Reviewed,
    Subject,
    SweepApp,
    SweepInstallation,
    SweepRepository,
    Uninstalled,
)
from bot.app.job import Job
from bot.app.publish.output import CHECK_NAME
from bot.app.publish.posting import seems_ours
from bot.app.settings import CATCH_UP_SECONDS, DAY
from bot.app.store import ledger, pulls, runs
from bot.app.upkeep.base_branch import SPACING, follow_base
from bot.github.errors import GitHubError, Rejected
from bot.github.model import Comment, CommentKind, Json, PullRequest, Repo, time_of
from bot.waivers.parsing import may_hold_command
from checks.core.verdict import Conclusion

_ROUNDS_BETWEEN_LOOKS = 6  # for a check run that may have been deleted: an hour, by default
_RESERVED_REQUESTS = 2_000  # of the hour's rate limit, which those looks leave to live events
# A merge group, who edited a description, and whether a review's summary was edited cannot be read back from the API.
_ONLY_IN_WEBHOOKS: set[tuple[str, str | None]] = {
    ("check_run", "requested_action"),  # the press of a button
    ("merge_group", "checks_requested"),
    ("pull_request", "edited"),
    ("pull_request_review", "submitted"),
}
_PUSH = ("push", None)  # only a thorough round would notice one to a repository whose clone has been evicted
_FINAL_ANSWERS = (400, 413)  # ours, to a body that will be no better next time
_KEPT_SECONDS = 7 * DAY  # Enterprise Server can send a delivery again for so long, and github.com for three days
_LISTING_LAG_SECONDS = 15 * 60
_MOST_DELIVERIES = 90_000


async def sweep_app(job: Job, event: SweepApp) -> None:
    known = {repo.installation for repo in await job.db.run(pulls.repos)}
    active = dict.fromkeys(known, True)
    with suppress(Rejected):
        active = await job.service.github.installations(remember=True)
    sweep = SweepInstallation(event.thorough)
    sweeps = [(Subject.of_installation(number), sweep) for number in sorted(active) if active[number]]
    await job.service.enqueue(sweeps, job.delivery, always=event.thorough)
    gone = [(Subject.of_installation(number), Uninstalled(unsure=True)) for number in known - active.keys()]
    await job.service.enqueue(gone, job.delivery, always=False)
    with suppress(GitHubError):  # the next round asks again
        await ask_for_redeliveries(job, event.thorough)


async def sweep_installation(job: Job, event: SweepInstallation) -> None:
    installation = job.repo.installation

    def if_open_to_pulls(data: Json) -> Repo | None:
        shut = data.get("archived") or data.get("disabled") or data.get("has_pull_requests") is False
        return None if shut else Repo.of(installation, data)

    try:
        listing = job.service.github.repositories(installation, if_open_to_pulls, remember=True)
        repos = [repo async for repo in listing if repo]
    except Rejected:
        repos = [repo for repo in await job.db.run(pulls.repos) if repo.installation == installation]
    sweeps = [(Subject(repo), SweepRepository(event.thorough)) for repo in repos]
    await job.service.enqueue(sweeps, job.delivery, always=event.thorough)


async def sweep_repository(job: Job, event: SweepRepository) -> None:
    listed = {pull.number: pull for pull in await job.open_pulls()}
    known = {pull.number: pull for pull in await job.db.run(pulls.open_in, job.repo)}
    summaries = await job.db.run(runs.summaries, job.repo, list(listed))
    events: list[Addressed] = []
    by_base: dict[str, list[int]] = {}
    for number in sorted(listed.keys() | known.keys(), reverse=True):
        subject = Subject(job.repo, number)
        pull, seen, summary = listed.get(number), known.get(number), summaries.get(number)
        if not (pull and seen and summary):  # closed, new, or never judged
            events.append((subject, Evaluate(quiet=True)))
            continue
        if summary.inputs != inputs_hash(pull):
            events.append((subject, Evaluate(quiet=True)))
        elif await _lacks_check_run(job, pull, event.thorough):
            events.append((subject, Evaluate(force=True, quiet=True)))
        else:
            by_base.setdefault(pull.base_ref, []).append(number)
        if (event.thorough and summary.outcome != Conclusion.SUCCESS) or seen.comments_read != pull.updated_at:
            events.append((subject, ReadComments(pull.updated_at)))
    await job.service.enqueue(events, job.delivery, spacing=SPACING, always=False)
    watching = [run.number for run in await job.db.run(runs.latest_of, job.repo, listed) if run.watch]
    await job.enqueue_for(watching, LookAtWorkflows(), SPACING)
    if event.thorough or job.service.cache.path_of(job.repo).exists():  # an evicted clone is not fetched for this alone
        for base_ref, numbers in by_base.items():
            await follow_base(job, base_ref, numbers, listed[numbers[0]].clone_url, quiet=True)


async def _lacks_check_run(job: Job, pull: PullRequest, thorough: bool) -> bool:
    """Whether GitHub has deleted our check run, as it does with old ones. Pull requests take turns at being asked."""
    has_turn = (pull.number + time.time() // CATCH_UP_SECONDS.value) % _ROUNDS_BETWEEN_LOOKS == 0
    remaining = job.api.quota.remaining
    if not (thorough or has_turn) or (remaining is not None and remaining < _RESERVED_REQUESTS):
        return False
    app_id = job.service.github.app_id
    query = {"check_name": CHECK_NAME, **({"app_id": app_id} if app_id.isdigit() else {})}
    path = f"{job.repo.path}/commits/{pull.head}/check-runs"
    try:
        listing = job.api.pages(path, lambda run: run["id"], "check_runs", remember=True, **query)
        return not [run async for run in listing]
    except Rejected:
        return False


async def read_comments(job: Job, event: ReadComments) -> None:
    started = time.time()
    entries = await job.db.run(ledger.entries, job.repo, job.number)
    for where, kind in ((CommentKind.CONVERSATION, "issues"), (CommentKind.THREAD, "pulls")):
        async for comment in job.api.pages(f"{job.repo.path}/{kind}/{job.number}/comments", partial(Comment.of, where)):
            handled = comment.key in entries or edit_source(comment.key) in entries
            if handled or comment.edited or seems_ours(comment) or not may_hold_command(comment.body):
                continue
            # What was written before our first check was not meant for us.
            if await job.db.run(runs.shown, job.repo, job.number, (comment.written_at or 0) + 1, surely=False):
                await job.enqueue(Commented(comment, quiet=True))
    await job.enqueue(Reviewed())
    if event.updated_at + 2 < started:  # or another comment may yet come with the same time
        await job.db.run(pulls.mark_comments_read, job.repo, job.number, event.updated_at)


class _Delivery(NamedTuple):
    id: int
    guid: str  # the same for each attempt
    kind: tuple[str | None, str | None]  # the event and its action
    at: float
    arrived: bool

    @classmethod
    def of(cls, data: Json) -> "_Delivery":
        status, at = int(data.get("status_code") or 0), time_of(data.get("delivered_at")) or time.time()
        arrived = 200 <= status < 300 or status in _FINAL_ANSWERS
        return cls(int(data["id"]), str(data["guid"]), (data.get("event"), data.get("action")), at, arrived)


async def ask_for_redeliveries(job: Job, thorough: bool) -> None:
    """Ask GitHub to send again the failed deliveries whose news a sweep would miss.

    It reads those since the last round, or at the start all that GitHub keeps.
    """
    service, now = job.service, time.time()
    wanted = _ONLY_IN_WEBHOOKS if thorough else {*_ONLY_IN_WEBHOOKS, _PUSH}
    attempts = await _attempts_since(job, max(service.deliveries_read_until, now - _KEPT_SECONDS), wanted)
    lost = [tries for tries in attempts if not any(each.arrived for each in tries)]
    unsettled = [now - _LISTING_LAG_SECONDS]
    for tries in reversed(lost):
        rounds_to_wait = 2 ** (len(tries) - 1) - 1
        with suppress(Rejected):  # it is too old by now
            if len(tries) == 1 or now >= tries[0].at + rounds_to_wait * CATCH_UP_SECONDS.value:
                await service.github.as_app().send("POST", f"/app/hook/deliveries/{tries[0].id}/attempts")
            unsettled.append(tries[-1].at)
    service.deliveries_read_until = min(unsettled)


async def _attempts_since(job: Job, since: float, kinds: set[tuple[str, str | None]]) -> list[list[_Delivery]]:
    """The attempts at each delivery of these kinds. Both the deliveries and their attempts are newest first."""
    attempts: dict[str, list[_Delivery]] = {}
    count = 0
    async for delivery in job.service.github.as_app().pages("/app/hook/deliveries", _Delivery.of):
        count += 1
        if delivery.at < since or count > _MOST_DELIVERIES:
            break
        if delivery.kind in kinds:
            attempts.setdefault(delivery.guid, []).append(delivery)
    return list(attempts.values())
