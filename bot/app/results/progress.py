"""Whether a workflow is waited for, has ended, or will give no results; and which run stands for its base. Pure."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.app.results.expected import FOLDER, ExpectedWorkflow
from bot.app.settings import WORKFLOW_SECONDS, WORKFLOW_START_SECONDS
from bot.github.model import AWAITS_APPROVAL, PullRequest, WorkflowRun
from checks.core.limits import Limit
from checks.core.results import MissingResults
from checks.core.text import counted

# The events whose run tests the commit that it names, from the least to the most like what will merge.
_EVENTS = ("workflow_dispatch", "push", "pull_request_target", "pull_request", "merge_group")
_ENDINGS = {
    "cancelled": ("was cancelled", "Re-run it."),
    "skipped": ("skipped all its jobs", "Have its tests run. To leave some changes out, use `paths` and not `if`."),
    "timed_out": ("ran out of time", "Re-run it."),
    "startup_failure": ("could not start", "Mend what its page on GitHub names, and push."),
}


class Progress(NamedTuple):
    """How one workflow stands. With nothing set, it does not run for this change."""

    run: WorkflowRun | None = None  # it has run to its end
    due: float = 0  # it is waited for, until then
    missing: MissingResults | None = None


def runs_of_pull(pull: PullRequest, others: Sequence[PullRequest], runs: Sequence[WorkflowRun]) -> list[WorkflowRun]:
    """Which of a workflow's runs on a commit a pull request answers for. `others` have that commit as their head too.

    That is mostly one: where two events start a workflow, one run is often cut short. But each pull request has a run
    of its own trial merge, and GitHub says only which branch a run is of. So those of one branch answer for them all.
    """
    has_own = any(run.is_of_pull_request and run.branch == pull.branch for run in runs)

    def is_anothers(run: WorkflowRun) -> bool:
        is_of_other_branch = run.is_of_pull_request and run.branch != pull.branch
        return is_of_other_branch and (has_own or any(other.branch == run.branch for other in others))

    fitting = [run for run in runs if run.event in _EVENTS and not is_anothers(run)]
    fitting.sort(key=lambda run: (run.conclusion in _ENDINGS, -_EVENTS.index(run.event), -run.id))
    if not (fitting and fitting[0].is_of_pull_request):
        return fitting[:1]
    best, *rest = fitting
    twins = sum(other.branch == pull.branch and (other.open or other.closed_at >= best.created) for other in others)
    return [best, *[run for run in rest if run.event == best.event and run.conclusion != "skipped"][:twins]]


def progress_of(workflow: ExpectedWorkflow, run: WorkflowRun | None, since: float, now: float) -> Progress:
    """`since` is when the App first saw the commit."""

    def missing(what: str, fix: str, needs_person: bool = False) -> Progress:
        return Progress(missing=MissingResults(workflow.file, f"{workflow.file} {what}.", fix, needs_person))

    if run is None:
        if workflow.is_silenced:
            return missing("does not run, since this change edits or removes it", "Let it run for this change.")
        if not workflow.starts:
            return Progress()
        if now < (due := since + WORKFLOW_START_SECONDS.value):
            return Progress(due=due)
        if not workflow.exists:
            return missing(f"is not in {FOLDER}", "Correct its name under `results.workflows` on the base branch.")
        fix = "Resolve any merge conflict, see that the workflow is enabled, and push a commit with no `[skip ci]`."
        return missing(f"has not started within {_duration(WORKFLOW_START_SECONDS)}", fix)
    if run.ran_to_its_end:
        return Progress(run)
    if run.conclusion == AWAITS_APPROVAL:
        return missing("waits for approval", "Someone with write access must approve its run.", needs_person=True)
    if run.conclusion:
        return missing(*_ENDINGS.get(run.conclusion, (f"ended as {run.conclusion}", "Re-run it.")))
    if now < due_of(run):
        return Progress(due=due_of(run))
    fix = f"Let it end, or re-run it. For a longer wait, whoever runs truegreen can raise {WORKFLOW_SECONDS.variable}."
    return missing(f"has not ended after {_duration(WORKFLOW_SECONDS)}", fix)


def due_of(run: WorkflowRun) -> float:
    return run.started + WORKFLOW_SECONDS.value


def base_runs(workflow: ExpectedWorkflow, head: WorkflowRun, runs: Iterable[WorkflowRun]) -> list[WorkflowRun]:
    """The runs that can stand for the base, best first.

    A pull request's run tests its merge with the base branch as that was then. So the best is the last commit that the
    head's run held, and after those the nearest to the merge base.
    """
    age = {commit: index for index, commit in enumerate(workflow.base_commits)}

    def rank(run: WorkflowRun) -> tuple[bool, bool, int, int]:
        is_held = holds(head, run)
        is_by_hand = run.event == "workflow_dispatch"  # its inputs may have chosen a few tests
        return is_by_hand, not is_held, age[run.head] if is_held else -age[run.head], -run.id

    on_base = (run for run in runs if run.file == workflow.file and run.head in age)
    return sorted((run for run in on_base if run.event in _EVENTS and not run.is_of_pull_request), key=rank)


def holds(head: WorkflowRun, base: WorkflowRun) -> bool:
    """Whether the head's run tested a merge that surely held the commit of a run on the base branch."""
    return head.event == "merge_group" or (head.is_of_pull_request and base.created <= head.created)


def _duration(limit: Limit) -> str:
    seconds = limit.value
    return counted(seconds, "second") if seconds % 60 else counted(seconds // 60, "minute")
