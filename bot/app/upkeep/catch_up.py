"""Making up for deliveries that never came. GitHub does not send one twice, and nothing here posts a comment."""

import time
from contextlib import suppress
from functools import partial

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
from bot.app.publish.markers import is_marked
from bot.app.publish.output import CHECK_NAME
from bot.app.results.watch import watching
from bot.app.settings import CATCH_UP_SECONDS
from bot.app.store import ledger, pulls, runs
from bot.app.upkeep.base_branch import SPACING, follow_base
from bot.app.upkeep.redelivery import ask_for_redeliveries
from bot.github.errors import GitHubError, Rejected
from bot.github.model import Comment, CommentKind, Json, PullRequest, Repo
from bot.waivers.parsing import may_hold_command
from checks.core.verdict import Conclusion

_ROUNDS_BETWEEN_LOOKS = 6  # for a check run that may have been deleted: an hour, by default
_RESERVED_REQUESTS = 2_000  # of the hour's rate limit, which those looks leave to live events


async def sweep_app(job: Job, event: SweepApp) -> None:
    known = {repo.installation for repo in await job.db.run(pulls.repos)}
    active = dict.fromkeys(known, True)
    with suppress(Rejected):
        listing = job.service.github.as_app().pages("/app/installations", _is_active, remember=True)
        active = {number: is_active async for number, is_active in listing}
    sweep = SweepInstallation(event.thorough)
    sweeps = [(Subject.of_installation(number), sweep) for number in sorted(active) if active[number]]
    await job.service.enqueue(sweeps, job.delivery, always=event.thorough)
    gone = [(Subject.of_installation(number), Uninstalled(unsure=True)) for number in known - active.keys()]
    await job.service.enqueue(gone, job.delivery, always=False)
    with suppress(GitHubError):  # the next round asks again
        await ask_for_redeliveries(job, event.thorough)


def _is_active(installation: Json) -> tuple[int, bool]:
    """An installation's id, and whether it is not suspended."""
    return int(installation["id"]), not installation.get("suspended_at")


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
    await job.enqueue_for(await job.db.run(watching, job, listed), LookAtWorkflows(), SPACING)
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
            is_ours = comment.user.is_bot and is_marked(comment)
            if handled or comment.edited or is_ours or not may_hold_command(comment.body):
                continue
            # What was written before our first check was not meant for us.
            if await job.db.run(runs.shown, job.repo, job.number, (comment.written_at or 0) + 1, surely=False):
                await job.enqueue(Commented(comment, quiet=True))
    await job.enqueue(Reviewed())
    if event.updated_at + 2 < started:  # or another comment may yet come with the same time
        await job.db.run(pulls.mark_comments_read, job.repo, job.number, event.updated_at)
