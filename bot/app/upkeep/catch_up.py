"""Making up for deliveries that never came. GitHub does not send one twice, and nothing here posts a comment."""

import time
from contextlib import suppress
from functools import partial

from bot.app.commands.comments import edit_source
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
from bot.app.store import ledger, owners, pulls, runs
from bot.app.upkeep.redelivery import ask_for_redeliveries
from bot.github.errors import GitHubError, Rejected
from bot.github.model import Comment, CommentKind, Json, Repo
from bot.waivers.parsing import may_hold_command
from checks.core.errors import CannotRun
from checks.core.verdict import Conclusion

_SPACING = 0.1  # seconds between the pull requests of a backlog, which leaves room for live events


async def sweep_app(job: Job, event: SweepApp) -> None:
    known = {repo.installation for repo in await job.db.run(pulls.repos)}
    active = dict.fromkeys(known, True)
    with suppress(Rejected):
        listing = job.service.github.as_app().pages("/app/installations", _standing)
        active = {number: is_active async for number, is_active in listing}
    sweep = SweepInstallation(event.thorough)
    sweeps = [(Subject.of_installation(number), sweep) for number in sorted(active) if active[number]]
    await job.service.enqueue(sweeps, job.delivery, always=event.thorough)
    gone = [(Subject.of_installation(number), Uninstalled(unsure=True)) for number in known - active.keys()]
    await job.service.enqueue(gone, job.delivery, always=False)
    with suppress(GitHubError):  # the next round asks again
        await ask_for_redeliveries(job)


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
    sweeps = [(Subject(repo), SweepRepository(event.thorough)) for repo in repos]
    await job.service.enqueue(sweeps, job.delivery, always=event.thorough)


async def sweep_repository(job: Job, event: SweepRepository) -> None:
    listed = {pull.number: pull for pull in await job.open_pulls()}
    known = {pull.number: pull for pull in await job.db.run(pulls.open_in, job.repo)}
    briefs = await job.db.run(runs.briefs, job.repo, list(listed))
    events: list[Addressed] = []
    by_base: dict[str, list[int]] = {}
    for number in sorted(listed.keys() | known.keys(), reverse=True):
        subject = Subject(job.repo, number)
        pull, seen, brief = listed.get(number), known.get(number), briefs.get(number)
        if not (pull and seen and brief):  # closed, new, or never judged
            events.append((subject, Evaluate(quiet=True)))
            continue
        if brief.inputs == inputs_of(pull):
            by_base.setdefault(pull.base_ref, []).append(number)
        else:
            events.append((subject, Evaluate(quiet=True)))
        if (event.thorough and brief.outcome != Conclusion.SUCCESS) or seen.comments_read != pull.updated_at:
            events.append((subject, ReadComments(pull.updated_at)))
    await job.service.enqueue(events, job.delivery, spacing=_SPACING, always=False)
    if event.thorough or job.service.cache.path_of(job.repo).exists():  # an evicted clone is not fetched for this alone
        for base_ref, numbers in by_base.items():
            await _follow_config(job, base_ref, numbers, listed[numbers[0]].clone_url, quiet=True)


async def take_push(job: Job, event: Pushed) -> None:
    """The payload's list of changed files is cut short and misses what a force-push undoes, so git is asked."""
    if job.repo.full_name.endswith(f"/{OWNER_REPO}"):
        await job.db.run(owners.forget, job.repo.installation)
        whole = Subject.of_installation(job.repo.installation)
        await job.service.enqueue([(whole, SweepInstallation(thorough=True))], job.delivery)
    known = await job.db.run(pulls.open_in, job.repo)
    if numbers := [pull.number for pull in known if pull.base_ref == event.branch]:
        await _follow_config(job, event.branch, numbers, job.repo.clone_url, quiet=False)


async def read_comments(job: Job, event: ReadComments) -> None:
    started = time.time()
    entries = await job.db.run(ledger.entries, job.repo, job.number)
    for where, kind in ((CommentKind.CONVERSATION, "issues"), (CommentKind.THREAD, "pulls")):
        async for comment in job.api.pages(f"{job.repo.path}/{kind}/{job.number}/comments", partial(Comment.of, where)):
            handled = comment.key in entries or edit_source(comment.key) in entries
            if handled or comment.edited or comment.user.is_bot or not may_hold_command(comment.body):
                continue
            # What was written before our first check was not meant for us.
            if await job.db.run(runs.shown, job.repo, job.number, (comment.written_at or 0) + 1, surely=False):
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
    await job.tell(stale, Evaluate(quiet=quiet, config_mark=mark), _SPACING)
