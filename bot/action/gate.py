"""The verdict on a job's pull request or merge group."""

from dataclasses import replace

from bot.action.api import Api
from bot.action.history import fetch, queue_branches
from bot.action.job import Job
from bot.action.queue import steps_in
from bot.action.waivers import with_waivers
from bot.app.run import Run, combined
from bot.cases import open_cases
from bot.github.errors import GitHubError
from bot.github.merge_queue import Group, chain_of
from bot.github.model import PullRequest, Repo
from checks.core.change import Range
from checks.core.errors import CannotRun
from checks.core.finding import Unchecked
from checks.core.git.repository import Repository
from checks.core.pull import Pull, Venue
from checks.core.verdict import Verdict
from checks.engine import judge, read_change


def gate(job: Job, repository: Repository) -> Verdict:
    if isinstance(job.subject, Group):
        return _of_group(job, job.subject, repository)
    api, pull = Api(job), job.subject
    notes = []
    try:  # a re-run gets the old event, whose description and base may have been edited since
        pull = api.pull(pull.number)._replace(head=pull.head)
    except GitHubError as error:
        if job.is_rerun:
            raise CannotRun(f"The pull request's present state cannot be read. {error} Run the job again.") from None
        notes.append(Unchecked(None, f"The description was taken from the event, and may have changed since. {error}"))
    span = Range.of(repository, fetch(repository, pull.base_ref, pull.head), pull.head)
    change = read_change(repository, span, _facts(pull))
    verdict = with_waivers(judge(change, open_cases), pull, change.config.self_waiver, api)
    return verdict._replace(unchecked=(*verdict.unchecked, *notes))


def _of_group(job: Job, group: Group, repository: Repository) -> Verdict:
    """A queue may require only its last commit to pass, so every step down to the base branch is judged."""
    api = Api(job)
    tip = fetch(repository, group.base_ref, group.head)
    chain = chain_of(repository, tip, group)
    branches = {**queue_branches(repository, group.base_ref), group.head_ref: group.head}
    try:
        steps = [(step, api.pull(step.number)) for step in steps_in(chain, branches, group.base_ref, api)]
    except GitHubError as error:  # the event holds no description, and without one no report rule could block
        raise CannotRun(f"The pull requests of this merge group cannot be read. {error} Queue them again.") from None
    runs = []
    for step, pull in steps:
        change = read_change(repository, Range(tip, step.base, step.head, step.head), _facts(pull))
        # The queue's own commits are squashed or rebased, and say nothing of how the work was done.
        change = replace(
            change, commits=tuple(repository.commits(pull.head, f"^{fetch(repository, group.base_ref, pull.head)}"))
        )
        verdict = with_waivers(judge(change, open_cases), pull, change.config.self_waiver, api)
        runs.append(
            Run(Repo(0, 0, job.repository), step.number, step.head, group.base_ref, pull.title, verdict=verdict)
        )
    return combined(runs)


def _facts(pull: PullRequest) -> Pull:
    return Pull(pull.body, pull.title, pull.author, pull.branch, Venue.ACTION)
