"""What a merge leaves behind: standing waivers, commits that are not judged again, and its cases' results."""

import asyncio
import os
from itertools import takewhile

from sqlalchemy import Connection

from bot.app.evaluate.fetch import cloned, fetch_base, head_ref_of, own_commits
from bot.app.events import Evaluate, Merged, RecordCases, Subject
from bot.app.job import Job
from bot.app.logs import log
from bot.app.run import Run
from bot.app.store import inbox, ledger, pulls, runs
from bot.app.store.ledger import LedgerEntry
from bot.app.worker.cases import record_request
from bot.app.worker.verdict import JudgeRequest
from bot.cases.grants import read_grants
from bot.github.errors import Rejected, Unavailable
from bot.github.merge_queue import mark_of
from bot.github.model import Json, PullRequest, sha_of
from bot.waivers.decisions import waivers_in_force
from checks.core.errors import CannotRun

_MERGED = "merged"  # the ledger's source for the merge itself


async def take_merge(job: Job, event: Merged) -> None:
    pull = event.pull
    if _MERGED in await job.db.run(ledger.entries, job.repo, job.number):
        return
    if run := await job.db.run(runs.latest, job.repo, job.number):
        is_held = run.error or run.awaited or run.verdict.blocking or run.verdict.awaits_signoff
        green = (run.head, run.base_ref) == (pull.head, pull.base_ref) and not is_held
        commits: dict[str, str] = {}  # each with the last commit of those judged with it
        if green:
            pull = pull._replace(merge_commit=pull.merge_commit or await _merge_commit(job))
            commits = {commit.sha: pull.head for commit in run.commits}
            commits |= dict.fromkeys(await _as_merged(job, pull, run), pull.merge_commit)
        await job.db.run(_settle, job, pull, run, commits)


async def _merge_commit(job: Job) -> str:
    """The merge commit's id, which GitHub gives only in the pull request's events. Empty where it does not."""

    def commit_of(event: Json) -> str:
        return sha_of(event["commit_id"]) if event.get("event") == "merged" and event.get("commit_id") else ""

    try:
        async for commit in job.api.pages(f"{job.repo.path}/issues/{job.number}/events", commit_of):
            if commit:
                return commit
    except Rejected as error:
        log.warning("merge commit not found", cause=str(error))
        return ""
    if not job.keeps_failing:
        raise Unavailable("GitHub does not list the merge yet.")
    return ""


async def _as_merged(job: Job, pull: PullRequest, run: Run) -> list[str]:
    """The commits that the merge made: a merge commit, a squash, or the rebased copies."""
    if not pull.merge_commit or len(run.commits) < 2:
        return [pull.merge_commit] if pull.merge_commit else []
    marks = {commit.mark for commit in run.commits}
    try:
        async with cloned(job, pull.clone_url) as clone:
            await asyncio.to_thread(clone.fetch, pull.base_ref, pull.merge_commit)
            walk = ("--first-parent", f"--max-count={len(run.commits)}", pull.merge_commit)
            recent = await asyncio.to_thread(clone.repository().commits, *walk)
    except (CannotRun, Unavailable) as error:
        if isinstance(error, Unavailable) and not job.failures:
            raise
        return [pull.merge_commit]
    copies = takewhile(lambda commit: mark_of(commit).mark in marks, reversed(recent))
    return [pull.merge_commit, *(commit.sha for commit in copies)]


def _settle(db: Connection, job: Job, pull: PullRequest, run: Run, commits: dict[str, str]) -> None:
    repo = job.repo
    held = waivers_in_force(ledger.decisions(db, repo, pull.number), run.policy.self_waiver)
    # A finding without a file is about this description or these commits. Another's may have the same fingerprint.
    in_code = [finding for finding in run.verdict.findings if finding.path is not None and finding.family != "report"]
    standing = {finding.fingerprint for finding in in_code} & held.keys()
    ledger.set_standing(db, repo, pull.number, [held[mark] for mark in standing])
    # Anyone with write access can give a branch of their own a lax configuration, and merge into that.
    ledger.settle(db, repo, commits, "" if pull.into_default else run.config_mark)
    ledger.append(db, repo, pull.number, _MERGED, LedgerEntry())
    helped = [
        known.number for known in pulls.open_in(db, repo) if _may_be_unblocked(db, job, known, standing, set(commits))
    ]
    inbox.add(db, [(Subject(repo, number), Evaluate(force=True)) for number in helped], job.delivery)
    if run.head == pull.head and run.tip and read_grants(os.environ):
        inbox.add(db, [(job.subject, RecordCases(pull, run.tip))], job.delivery)


def _may_be_unblocked(db: Connection, job: Job, known: pulls.KnownPull, waived: set[str], commits: set[str]) -> bool:
    """Whether a merge's waivers or settled commits may clear what blocks another pull request.

    A release pull request gets its push event at the same moment, and may have been judged before they were stored.
    """
    run = runs.latest(db, job.repo, known.number)
    if run is None or run.head != known.head:
        return True
    blocking = {finding.fingerprint for finding in run.verdict.blocking}
    return bool(blocking & waived or (blocking and commits & {commit.sha for commit in run.commits}))


async def record_cases(job: Job, event: RecordCases) -> None:
    """Tell the source of the cases how they ran. That is safe to repeat: an adapter looks for the link first."""
    pull = event.pull
    try:
        async with cloned(job, pull.clone_url) as clone:
            base = await fetch_base(job, clone, pull.base_ref, pull.head, head_ref_of(pull))
            span, _ = await own_commits(clone, event.tip, pull.head)
            made = tuple(await job.db.run(ledger.decisions, job.repo, pull.number))
            request = JudgeRequest(clone, job.repo, pull, span, base.owner_config, made, frozenset())
            outcomes = await job.in_worker(record_request, request)
    except CannotRun as error:
        log.warning("cases not recorded", cause=str(error))
        return
    for outcome in outcomes:
        log.info("case", **outcome)
    if any(outcome["retry"] for outcome in outcomes):
        raise Unavailable("The source of cases is out of service.")
