from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.results.family import Runs
from checks.results.head_results import changed_blobs


@rule("results.missing", Severity.ERROR)
def missing(runs: Runs) -> Iterator[Finding]:
    """A workflow under `results.workflows` should have run for this change, and its results cannot be had.

    It was cancelled, never started, has not ended in time, or uploaded nothing that can be read. If that passed, any
    change could get round the other rules by breaking the upload. Only the App waits for workflows, so only it raises
    this. A waiver holds for as long as the change's files stay as they are.

    Do what the finding says, which is mostly to re-run the workflow. The check then follows by itself.
    """
    for each in runs.head.missing:
        tokens = changed_blobs(runs.head.change)
        yield Finding(each.cause, each.fix, subject=each.workflow, tokens=tokens, waiting=each.needs_person)
