"""Applying what people decided to a run: its waivers and its sign-off, with the buttons for what is still to decide.

Whether an approval still stands is read from GitHub each time, so a dismissal counts even if its webhook is lost.
What the reviewer could see is kept in the ledger, since old runs are deleted.
"""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.app.events import Evaluate, Reviewed
from bot.app.job import Job
from bot.app.run import ACCEPT, CONFIRM, Button, Policy, Run
from bot.app.store import ledger, runs
from bot.app.store.ledger import LedgerEntry
from bot.github.model import PullRequest, PullReview
from bot.waivers import decisions
from bot.waivers.authority import NOBODY
from bot.waivers.decisions import Act, Decision
from bot.waivers.people import person_of
from bot.waivers.signoff import accepted_in, standing_approvals
from checks.core.verdict import Verdict

_MOST_CONFIRMED = 25  # by one press, so that the check can show them all; the next run offers the rest
_APPROVAL = "approval-"  # the start of a ledger entry's source, before the review's id


def with_waivers(run: Run, made: Sequence[Decision], standing: Mapping[Decision, int]) -> Run:
    """`made` is the pull request's ledger, and `standing` the waivers that merged pull requests left."""
    policy = run.policy.self_waiver
    verdict = run.verdict.waived(decisions.waivers_of(made, standing, policy))
    unwaived = {finding.fingerprint for finding in verdict.findings if finding.waiver is None}
    waiting = {
        fingerprint: each
        for fingerprint, each in decisions.waivers_to_confirm(made, policy).items()
        if fingerprint in unwaived
    }
    findings = tuple(each._replace(waiting=True) if each.fingerprint in waiting else each for each in verdict.findings)
    return _offering(replace(run, verdict=verdict._replace(findings=findings)), list(waiting.values()))


async def with_unchecked_waiver(job: Job, run: Run) -> Run:
    """Add an admin's `/waive unchecked` to a run that could not check, if one covers it."""
    made = await job.db.run(ledger.decisions, job.repo, run.number) if run.error else []
    waiver, waiting = decisions.unchecked_waiver(made, run.head, run.base_ref, run.policy.self_waiver)
    return _offering(replace(run, error_waiver=waiver), [waiting] if waiting else [])


def _offering(run: Run, waivers: list[Decision]) -> Run:
    return replace(run, buttons=(Button(CONFIRM, run.number, tuple(waivers[:_MOST_CONFIRMED])),)) if waivers else run


async def with_signoff(job: Job, pull: PullRequest, run: Run) -> Run:
    if not _has_something_to_accept(run.verdict):
        return run
    verdict = run.verdict.accepted(await _accepted(job, pull, run.policy))
    offered = tuple(Decision(Act.ACCEPT, NOBODY, time.time(), finding.fingerprint) for finding in verdict.unaccepted)
    buttons = (Button(ACCEPT, run.number, offered),) if offered else ()
    return replace(run, verdict=verdict, buttons=(*run.buttons, *buttons))


async def take_review(job: Job, event: Reviewed) -> None:
    """Judge again only if a review changes what is signed off: most reviews concern no agent."""
    run = await job.db.run(runs.latest, job.repo, job.number)
    if run and _has_something_to_accept(run.verdict):
        accepted = await _accepted(job, await job.read_pull(job.number), run.policy)
        if run.verdict.accepted(accepted) != run.verdict:
            await job.enqueue(Evaluate(force=True))


def _has_something_to_accept(verdict: Verdict) -> bool:
    is_held = verdict.signoff_required and not verdict.observing
    return is_held and any(finding.needs_signoff for finding in verdict.findings)


async def _accepted(job: Job, pull: PullRequest, policy: Policy) -> dict[str, str]:
    entries = await job.db.run(ledger.entries, job.repo, pull.number)
    counted = [entry for source, entry in entries.items() if not source.startswith(_APPROVAL)]
    reviews = [review async for review in job.api.pages(f"{job.repo.path}/pulls/{pull.number}/reviews", PullReview.of)]
    for review in standing_approvals(reviews, policy.agents):
        source = f"{_APPROVAL}{review.id}"
        if source not in entries:
            entries[source] = await _covered_by(job, pull, review)
            await job.db.run(ledger.append, job.repo, pull.number, source, entries[source])
        counted.append(entries[source])
    return accepted_in(decision for entry in counted for decision in entry.decisions)


async def _covered_by(job: Job, pull: PullRequest, review: PullReview) -> LedgerEntry:
    """The findings in the check that was showing, on the commit that was reviewed, when the approval was given."""
    person = await person_of(job.api, job.repo.path, review.user, pull)
    by = review.submitted_at - job.api.transport.clock_lag + 1  # GitHub drops the fraction of the second
    seen = await job.db.run(runs.shown, job.repo, pull.number, by, surely=True, head=review.commit)
    findings = [found for found in seen.verdict.findings if found.needs_signoff] if seen and person.access else []
    return LedgerEntry(tuple(Decision(Act.ACCEPT, person, review.submitted_at, each.fingerprint) for each in findings))
