from collections.abc import Iterator
from typing import TYPE_CHECKING

from checks.ci.changed import files_to_read, files_with_more_exits
from checks.core.change import Change
from checks.core.finding import Finding, Severity, Side
from checks.core.rule import Report, rule
from checks.core.text import first_of
from checks.masking.comparison import Masking

if TYPE_CHECKING:
    from checks.masking.ci.loss import CiLoss

_MOST_EVIDENCE = 20
_LONGEST_COMMAND = 60  # in lines


@rule("masking.ci-weakened", Severity.ERROR)
def ci_weakened(masking: Masking) -> Iterator[Report]:
    """A workflow, script or runner config runs fewer tests, retries them, or ignores their failure.

    truegreen follows every CI job through its scripts and tasks to the test runners, on both sides of the change. It
    blocks when a run that could fail no longer can (`|| true`, `continue-on-error`, a false condition, an exit with
    status zero), when existing tests are left out (ignore lists, filters, shards, path filters, collection hooks), when
    failures get more attempts, and when a coverage floor falls.

    It warns of a new option or setting of a test run that is not known to be harmless, and of a type or lint gate that
    goes. Where another job or a command that cannot be followed may still run the tests, it warns and says so.

    Upkeep is clean: dropping a version from a matrix, splitting, merging or renaming jobs, letting a new job or a
    step that runs no tests fail, and ignoring paths that hold no tests.

    Restore the run and fix the tests that fail. If the loss is meant, a maintainer can waive it.
    """
    change = masking.change
    paths, exiting = files_to_read(change), files_with_more_exits(change)
    if not paths and not exiting:
        return
    from checks.masking.ci.losses import ci_losses  # most changes touch no such file, and need not load the readers

    losses, unchecked = ci_losses(change, paths, exiting)
    alike: dict[object, list[CiLoss]] = {}
    for loss in losses:
        alike.setdefault((loss.place, loss.deleted, loss.cause), []).append(loss)
    for group in alike.values():
        yield _finding(change, group)
    yield from unchecked


def _finding(change: Change, group: "list[CiLoss]") -> Finding:
    """One cause often weakens many jobs."""
    loss = next((each for each in group if each.doubt is None), group[0])
    path, line = loss.place
    side = change.base if loss.deleted else change.head
    written = side.source(path, line, line)
    evidence = dict.fromkeys(item for each in group for item in each.evidence)
    return Finding(
        loss.message,
        loss.fix,
        path,
        line + _lines_to_value(loss.cause, side.source(path, line, line + _LONGEST_COMMAND)),
        Side.BASE if loss.deleted else Side.HEAD,
        tokens=(loss.cause, *written.split()),
        evidence=first_of([*([loss.doubt.value] if loss.doubt else []), *evidence], _MOST_EVIDENCE),
        at_most=Severity.WARNING if loss.doubt else Severity.ERROR,
    )


def _lines_to_value(cause: str, source: str) -> int:
    """A flag that a long command repeats, such as `--deselect`, is placed at its first use. Its value tells which."""
    flag, _, value = cause.partition(" ")
    lines = source.split("\n") if flag.startswith("-") else []
    return next((at for at, line in enumerate(lines) if flag in line and value in line), 0)
