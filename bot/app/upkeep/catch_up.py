"""Making up for deliveries that never came. GitHub does not send one twice, and nothing here posts a comment."""

import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from bot.app.commands.comments import edit_source
from bot.app.commands.parsing import may_hold_command
from bot.app.evaluate.fetch import OWNER_REPO, cloned, fetch_base
from bot.app.evaluate.judge import inputs_of
from bot.app.events import (
    Addressed,
    Commented,
    Evaluate,
    Pushed,
    ReadComments,
    Subject,
    SweepApp,
    SweepInstallation,
    SweepRepository,
    Uninstalled,
)
from bot.app.job import Job
from bot.app.store import inbox, ledger, owners, pulls, runs
from bot.github.errors import GitHubError, Rejected
from bot.github.model import Comment, Json, Place, Repo
from checks.errors import CannotRun
from checks.verdict import Conclusion

_SPACING = 0.1  # seconds between the pull requests of a backlog, which leaves room for live events
# A group, who edited a description, and whether a review's summary was edited cannot be read back.
_ONLY_TOLD = {("merge_group", "checks_requested"), ("pull_request", "edited"), ("pull_request_review", "submitted")}
_MOST_DELIVERIES = 500
_MOST_REDELIVERIES = 3


class _Delivery(NamedTuple):
    id: int
    guid: str
    wanted: bool
    arrived: bool

    @classmethod
    def of(cls, data: Json) -> "_Delivery":
        wanted = (data.get("event"), data.get("action")) in _ONLY_TOLD
        return cls(int(data["id"]), str(data["guid"]), wanted, 200 <= int(data.get("status_code") or 0) < 300)


async def sweep_app(job: Job, event: SweepApp) -> None:
    known = {repo.installation for repo in await job.db.run(pulls.repos)}
    active = dict.fromkeys(known, True)
    with suppress(Rejected):
        listing = job.service.github.as_app().pages("/app/installations", _standing)
        active = {number: is_active async for number, is_active in listing}
    subjects = [Subject.of_installation(number) for number in sorted(active) if active[number]]
    await _add(job, [(subject, SweepInstallation(event.thorough)) for subject in subjects], event.thorough)
    await _add(job, [(Subject.of_installation(number), Uninstalled(unsure=True)) for number in known - active.keys()])
    with suppress(GitHubError):  # the next round asks again
        await _ask_for_redeliveries(job)


def _standing(installation: Json) -> tuple[int, bool]:
    return int(installation["id"]), not installation.get("suspended_at")


async def sweep_installation(job: Job, event: SweepInstallation) -> None:
    installation = job.repo.installation
    api = job.service.github.as_lister(installation)
    try:
        listing = api.pages("/installation/repositories", lambda data: data, "repositories")
        repos = [Repo.of(installation, data) async for data in listing if not data.get("archived")]
    except Rejected:
        repos = [repo for repo in await job.db.run(pulls.repos) if repo.installation == installation]
    await _add(job, [(Subject(repo), SweepRepository(event.thorough)) for repo in repos], event.thorough)


async def sweep_repository(job: Job, event: SweepRepository) -> None:
    listed = {pull.number: pull for pull in await job.open_pulls()}
    known = {pull.number: pull for pull in await job.db.run(pulls.open_in, job.repo)}
    briefs = await job.db.run(runs.briefs, job.repo, list(listed))
    events: list[Addressed] = []
    by_base: dict[str, list[int]] = {}
    for number in sorted(listed.keys() | known.keys(), reverse=True):
        subject, pull, seen, brief = (
            Subject(job.repo, number),
            listed.get(number),
            known.get(number),
            briefs.get(number),
        )
        if pull and seen and brief and brief.inputs == inputs_of(pull):
            by_base.setdefault(pull.base_ref, []).append(number)
        else:
            events.append((subject, Evaluate(quiet=True)))
        if pull and seen and brief:
            blocked = event.thorough and brief.outcome != Conclusion.SUCCESS
            if blocked or seen.comments_read != pull.updated_at:
                events.append((subject, ReadComments(pull.updated_at)))
    await _add(job, events, spacing=_SPACING)
    if event.thorough or job.service.cache.path_of(job.repo).exists():  # an evicted clone is not fetched for this alone
        for base_ref, numbers in by_base.items():
            await _follow_config(job, base_ref, numbers, listed[numbers[0]].clone_url, quiet=True)


async def take_push(job: Job, event: Pushed) -> None:
    """The payload's list of changed files is cut short and misses what a force-push undoes, so git is asked."""
    if job.repo.full_name.endswith(f"/{OWNER_REPO}"):
        await job.db.run(owners.forget, job.repo.installation)
        await _add(job, [(Subject.of_installation(job.repo.installation), SweepInstallation(thorough=True))], True)
    known = await job.db.run(pulls.open_in, job.repo)
    if numbers := [pull.number for pull in known if pull.base_ref == event.branch]:
        await _follow_config(job, event.branch, numbers, job.repo.clone_url, quiet=False)


async def read_comments(job: Job, event: ReadComments) -> None:
    started = time.time()
    entries = await job.db.run(ledger.entries, job.repo, job.number)
    for where, kind in ((Place.CONVERSATION, "issues"), (Place.THREAD, "pulls")):
        async for comment in job.api.pages(f"{job.repo.path}/{kind}/{job.number}/comments", partial(Comment.of, where)):
            handled = comment.key in entries or edit_source(comment.key) in entries
            if handled or comment.edited or comment.user.is_bot or not may_hold_command(comment.body):
                continue
            # What was written before our first check was not meant for us.
            if await job.db.run(runs.shown, job.repo, job.number, (comment.written_at or 0) + 1, False):
                await job.follow(Commented(comment, quiet=True))
    if event.updated_at + 2 < started:  # or another comment may yet come with the same time
        await job.db.run(pulls.mark_comments_read, job.repo, job.number, event.updated_at)


async def _follow_config(job: Job, base_ref: str, numbers: list[int], url: str, quiet: bool) -> None:
    """Gate again the pull requests that another configuration judged."""
    try:
        async with cloned(job, url) as clone:
            mark = (await fetch_base(job, clone, base_ref)).config_mark
    except CannotRun:
        return
    briefs = await job.db.run(runs.briefs, job.repo, numbers)
    stale = [number for number in numbers if number not in briefs or briefs[number].config_mark != mark]
    request = Evaluate(quiet=quiet, config_mark=mark)
    await _add(job, [(Subject(job.repo, number), request) for number in stale], True, _SPACING)


async def _ask_for_redeliveries(job: Job) -> None:
    api = job.service.github.as_app()
    attempts: dict[str, list[_Delivery]] = {}
    async for delivery in api.pages("/app/hook/deliveries", _Delivery.of):
        attempts.setdefault(delivery.guid, []).append(delivery)
        if len(attempts) >= _MOST_DELIVERIES:
            break
    for tries in attempts.values():
        if tries[0].wanted and len(tries) <= _MOST_REDELIVERIES and not any(each.arrived for each in tries):
            await api.send("POST", f"/app/hook/deliveries/{tries[0].id}/attempts")


async def _add(job: Job, events: Sequence[Addressed], always: bool = False, spacing: float = 0) -> None:
    """Unless `always`, an event is left out where its like is already waiting."""
    if events:
        await job.db.run(inbox.add if always else inbox.add_missing, events, job.delivery, spacing=spacing)
        job.service.work_waits.set()
