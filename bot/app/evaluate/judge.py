"""From one pull request to its run: fetch, judge, and apply what people decided."""

import hashlib
import time
from dataclasses import replace

from bot.app.evaluate.faults import run_or_error
from bot.app.evaluate.fetch import BaseBranch, cloned, fetch_base, head_ref_of, own_commits
from bot.app.evaluate.waivers import with_signoff, with_unchecked_waiver, with_waivers
from bot.app.job import Job
from bot.app.results.gather import judge_with_results
from bot.app.run import Run
from bot.app.store import ledger, runs
from bot.app.worker.verdict import JudgeRequest, JudgeResponse, judge_request
from bot.github.clone import Clone
from bot.github.model import PullRequest
from checks.core.change import Range
from checks.core.errors import CannotRun


def inputs_hash(pull: PullRequest) -> str:
    """A hash of all that GitHub tells us of a pull request and that bears on its verdict or comments."""
    facts = (pull.head, pull.base_ref, pull.base_sha, pull.title, pull.body, pull.draft)
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def blank_run(job: Job, pull: PullRequest) -> Run:
    """A run that names its pull request and has no verdict yet."""
    return Run(
        job.repo, pull.number, pull.head, pull.base_ref, pull.title, pull.url, pull.draft, inputs=inputs_hash(pull)
    )


async def fetch_and_judge(job: Job, pull: PullRequest) -> Run:
    async def work() -> Run:
        async with cloned(job, pull.clone_url) as clone:
            base = await fetch_base(job, clone, pull.base_ref, pull.head, head_ref_of(pull))
            return await judge_pull(job, clone, base, pull)

    return await with_unchecked_waiver(job, await run_or_error(job, blank_run(job, pull), work))


async def judge_pull(job: Job, clone: Clone, base: BaseBranch, pull: PullRequest, queued: Range | None = None) -> Run:
    """Judge a pull request whose head has been fetched; with `queued`, its entry in a merge group."""
    run = replace(blank_run(job, pull), tip=base.tip, config_mark=base.config_mark)
    try:
        span, commits = await own_commits(clone, base.tip, pull.head)
        run = replace(run, merge_base=span.base, commits=commits)
        made = await job.db.run(ledger.decisions, job.repo, pull.number)
        settled = await job.db.run(ledger.settled, job.repo, [commit.sha for commit in commits], base.config_mark)
        first_sight = not made and not await job.db.run(runs.any_of, job.repo, pull.number)
        request = JudgeRequest(
            clone, job.repo, pull, span, base.owner_config, tuple(made), settled, queued, first_sight
        )
        judged: JudgeResponse = await job.in_worker(judge_request, request)
        if judged.workflows:
            judged, watch = await judge_with_results(job, request, judged.workflows)
            run = replace(run, watch=watch)
    except CannotRun as error:
        return replace(run, error=str(error))
    if judged.found:
        await job.db.run(
            ledger.append, job.repo, pull.number, f"found-{time.time()}", ledger.LedgerEntry((judged.found,))
        )
    run = replace(run, verdict=judged.verdict, error=judged.error, anchors=judged.anchors, policy=judged.policy)
    standing = await job.db.run(ledger.standing, job.repo, [finding.fingerprint for finding in run.verdict.findings])
    return await with_signoff(job, pull, with_waivers(run, made, standing))
