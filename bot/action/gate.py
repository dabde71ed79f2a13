"""The verdict on a job's pull request or merge group."""

from functools import partial

from bot.action.commands import CommentCommands
from bot.action.history import fetch, queue_branches
from bot.action.job import WorkflowJob
from bot.action.pulls import PullReader
from bot.cases import open_cases
from bot.github.errors import GitHubError
from bot.github.merge_queue import MergeGroup, QueuedPull, chain_of, combined, entries_of
from bot.github.model import PullRequest
from bot.waivers.authority import strictest_gate
from bot.waivers.signoff import is_required, standing_approvals
from checks.core.change import Change, Range
from checks.core.config.model import Config, Gate
from checks.core.errors import CannotRun
from checks.core.finding import Unchecked
from checks.core.git.repository import Repository
from checks.core.pull import Pull, Venue
from checks.core.results import CiResults
from checks.core.verdict import Verdict
from checks.engine import judge, read_change


def gate(job: WorkflowJob, repository: Repository, results: CiResults | None) -> Verdict:
    if isinstance(job.subject, MergeGroup):
        return _of_group(job, job.subject, repository, results)
    reader, pull = PullReader(job), job.subject
    notes = []
    try:  # a re-run gets the old event, whose description and base may have been edited since
        pull = reader.pull(pull.number)._replace(head=pull.head)
    except GitHubError as error:
        if job.is_rerun:
            raise CannotRun(f"The pull request's present state cannot be read. {error} Run the job again.") from None
        notes.append(Unchecked(None, f"The description was taken from the event, and may have changed since. {error}"))
    span = Range.of(repository, fetch(repository, pull.base_ref, pull.head), pull.head)
    verdict = _judge(read_change(repository, span, _facts(pull, results)), pull, reader)
    return verdict._replace(unchecked=(*verdict.unchecked, *notes))


def _of_group(job: WorkflowJob, group: MergeGroup, repository: Repository, results: CiResults | None) -> Verdict:
    """Judge each entry down to the base branch, since a queue may require only its last commit to pass."""
    reader = PullReader(job)
    tip = fetch(repository, group.base_ref, group.head)
    chain = chain_of(repository, tip, group)
    branches = {**queue_branches(repository, group.base_ref), group.head_ref: group.head}
    try:
        candidates = [pull for pull in reader.open_pulls() if pull.base_ref == group.base_ref]
        entries = [(entry, reader.pull(entry.number)) for entry in entries_of(chain, branches, candidates, {})]
    except GitHubError as error:  # the event holds no description, and without one no report rule could block
        raise CannotRun(f"The pull requests of this merge group cannot be read. {error} Queue them again.") from None
    judged = []
    for entry, pull in entries:
        # The results are of the whole group, so a test that a later entry removes would seem to stop in an earlier one.
        own = results._replace(base=()) if results and entry.head != group.head else results
        change = read_change(repository, Range(tip, entry.base, entry.head, entry.head), _facts(pull, own))
        # The queue's own commits are squashed or rebased, and say nothing of how the work was done.
        commits = tuple(repository.commits(pull.head, f"^{fetch(repository, group.base_ref, pull.head)}"))
        judged.append(QueuedPull(entry.number, pull.title, _judge(change._replace(commits=commits), pull, reader)))
    return combined(judged)


def _judge(change: Change, pull: PullRequest, reader: PullReader) -> Verdict:
    commands = CommentCommands(pull, change.config, reader)
    if strictest_gate(change.config, change.files) is Gate.SECOND_PERSON:
        change = change._replace(pull=change.pull._replace(attestation=commands.independent_verdict()))
    verdict = judge(change, partial(open_cases, public=not pull.private))
    return _with_signoff(commands.with_waivers(verdict), pull, change.config, reader)


def _facts(pull: PullRequest, results: CiResults | None) -> Pull:
    return Pull(pull.body, pull.title, pull.author, pull.branch, Venue.ACTION, results=results)


def _with_signoff(verdict: Verdict, pull: PullRequest, config: Config, reader: PullReader) -> Verdict:
    """With no record of what a reviewer saw, an approval counts only on the present head."""
    verdict = verdict._replace(signoff_required=is_required(config, pull))
    if not verdict.awaits_signoff:
        return verdict
    try:
        for review in standing_approvals(reader.reviews(pull.number), config.agents):
            if review.commit == pull.head and reader.person(review.user, pull).access:
                return verdict.accepted({finding.fingerprint: review.user.login for finding in verdict.findings})
    except GitHubError as error:
        return verdict._replace(unchecked=(*verdict.unchecked, Unchecked(None, f"Reviews were not read. {error}")))
    return verdict
