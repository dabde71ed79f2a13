from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.results.family import Runs


@rule("results.missing", Severity.ERROR)
def missing(runs: Runs) -> Iterator[Finding]:
    """A workflow under `results.workflows` should have run for this change, and its results cannot be had.

    It was cancelled, never started, has not ended in time, or uploaded nothing that can be read. If that passed, any
    change could get round the other rules by breaking the upload. Only the App waits for workflows, so only it raises
    this. A waiver holds for as long as the change's files stay as they are.

    Do what the finding says, which is mostly to re-run the workflow. The check then follows by itself.
    """
    if not runs.head.missing:
        return
    files = runs.head.change.files
    own_diff = tuple(f"{path} {file.head.blob if file.head else ''}" for path, file in files.items())
    for each in runs.head.missing:
        yield Finding(each.cause, each.fix, subject=each.workflow, tokens=own_diff, waiting=each.needs_person)
