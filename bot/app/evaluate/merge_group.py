"""Judging a merge queue's commit, one pull request's entry at a time."""

import asyncio
from dataclasses import replace
from functools import reduce

from bot.app.evaluate.faults import run_or_error
from bot.app.evaluate.fetch import cloned, fetch_base, head_ref_of
from bot.app.evaluate.judge import judge_pull
from bot.app.evaluate.waivers import with_unchecked_waiver
from bot.app.job import Job
from bot.app.publish.check_run import check_run_on
from bot.app.run import Run, Watch
from bot.app.store import runs
from bot.github.errors import NoAccess, Rejected, Unavailable
from bot.github.merge_queue import MergeGroup, chain_of, combined, entries_of
from bot.github.model import PullRequest
from checks.core.change import Range
from checks.core.errors import CannotRun

_MOST_ATTEMPTS = 8  # a failed check has taken the group out of the queue, and its commit will soon be gone


async def judge_group(job: Job, group: MergeGroup) -> None:
    blank = Run(job.repo, 0, group.head, group.base_ref, "Merge group", group=group, inputs=group.head)
    async with check_run_on(job, group.head) as check:
        previous = await job.db.run(runs.of_group, job.repo, group.head)
        fault_is_shown = job.keeps_failing and previous is not None and previous.is_temporary_fault
        if not fault_is_shown:
            await check.open()
        run = await run_or_error(job, blank, lambda: _judge(job, group, blank))
        if check.unfinished or not (fault_is_shown and run.is_temporary_fault):
            await check.publish(run)
    if run.is_temporary_fault and job.failures < _MOST_ATTEMPTS:
        raise Unavailable(run.error)


async def _judge(job: Job, group: MergeGroup, blank: Run) -> Run:
    async with cloned(job) as clone:
        base = await fetch_base(job, clone, group.base_ref, group.head, group.head_ref)
        chain = await asyncio.to_thread(chain_of, clone.repository(), base.tip, group)
        listed = {pull.number: pull for pull in await _candidates(job, group)}
        refs = await asyncio.to_thread(clone.branches, f"gh-readonly-queue/{group.base_ref}/")
        endings = _endings(await job.db.run(runs.latest_of, job.repo, listed))
        judged = []
        for entry in entries_of(chain, {**refs, group.head_ref: group.head}, list(listed.values()), endings):
            pull = listed.get(entry.number) or await job.read_pull(entry.number)
            await asyncio.to_thread(clone.fetch_commit, pull.head, head_ref_of(pull))
            run = await judge_pull(job, clone, base, pull, Range(base.tip, entry.base, entry.head, entry.head))
            judged.append(await with_unchecked_waiver(job, run))
    if failed := next((run for run in judged if run.error and not run.error_waiver), None):
        raise CannotRun(f"Pull request {failed.number}: {failed.error}")
    watches = [run.watch for run in judged if run.watch]
    watch = reduce(Watch.joined, watches) if watches else None
    return replace(
        blank, verdict=combined([run.queued for run in judged]), tip=base.tip, url=judged[-1].url, watch=watch
    )


async def _candidates(job: Job, group: MergeGroup) -> list[PullRequest]:
    try:
        return [pull for pull in await job.open_pulls() if pull.base_ref == group.base_ref]
    except Rejected as error:
        if isinstance(error, NoAccess):
            raise
        return []


def _endings(latest: list[Run]) -> dict[str, int | None]:
    """By a commit's `CommitMark.mark`: the pull request whose last commit this is, or None for an earlier one."""
    found: dict[str, list[int]] = {}
    middle: set[str] = set()
    for run in latest:
        if run.commits:
            found.setdefault(run.commits[-1].mark, []).append(run.number)
            middle.update(commit.mark for commit in run.commits[:-1])
    last = {mark: owners[0] for mark, owners in found.items() if len(owners) == 1}
    return {**dict.fromkeys(middle - found.keys()), **last}
