from collections.abc import Iterator

from checks.core.config.model import Gate
from checks.core.finding import Finding, Severity
from checks.core.pull import Venue
from checks.core.rule import rule
from checks.core.text import counted, shortened
from checks.reports.in_change import RunReports
from checks.reports.model import ReportField
from checks.reports.values import is_blank
from checks.results.head_results import changed_blobs


@rule("report.gate-pending", Severity.OFF, Severity.ERROR, with_gate=True)
def gate_pending(run_reports: RunReports) -> Iterator[Finding]:
    """The independent verdict is blank, or the pull request's own diff has changed since it was given.

    The author's green run and an approval are not enough: someone else runs the tests, then fills in the row or
    comments "/gate GREEN 3/3". Until then the App asks for action and the Action fails. A local run gives a notice.
    The Action cannot tell who filled in the row, so under `second-person` it takes only the comment.
    Under `report.gate: ci` the verdict is blank until all of CI's results are in.
    """
    if run_reports.gate is Gate.CI:
        yield from _without_results(run_reports)
        return
    if run_reports.gate is Gate.OFF or run_reports.change.pull.description is None:
        return
    if cause := _why_pending(run_reports):
        yield _pending(run_reports, f"{cause} It is the signal to merge.", _how_to_give(run_reports))


def _why_pending(run_reports: RunReports) -> str | None:
    given = run_reports.change.pull.attestation
    unseen = "Nobody was seen to write the independent verdict, so it may be the author's own."
    if given is None:
        rows = [report.value(ReportField.GATE) for report in run_reports.reports]
        if not rows or any(map(is_blank, rows)) or run_reports.change.pull.venue is Venue.APP:
            return "Nobody has given the independent verdict yet."
        return None if run_reports.trusts_the_row else unseen
    if given.stale:
        return f'The change has been edited since the independent verdict "{shortened(given.value)}" was given.'
    return unseen if not given.by and not given.at_opening and run_reports.gate is Gate.SECOND_PERSON else None


def _how_to_give(run_reports: RunReports) -> str:
    change = run_reports.change
    runs = change.config.gate_runs
    who, s = ("Someone other than the author runs", "s") if run_reports.gate is Gate.SECOND_PERSON else ("Run", "")
    if run_reports.trusts_the_row:
        how = f"fill{s} in {ReportField.GATE}"
    elif change.pull.venue is Venue.APP:
        how = f'comment{s} "/gate GREEN {runs}/{runs}"'
    else:
        head = change.commits[-1].sha if change.commits else "<commit>"
        how = f"re-runs this job after commenting: /gate GREEN {runs}/{runs} {head}"
    return f"{who} the tests {counted(runs, 'time')}, each in a clean process, then {how}."


def _without_results(run_reports: RunReports) -> Iterator[Finding]:
    if gap := run_reports.ci.why_incomplete if run_reports.ci else "None were given.":
        fix = "Run the tests, and pass their JUnit XML as the results."
        if run_reports.change.pull.venue is Venue.APP:
            fix = "Have a workflow under `results.workflows` upload its JUnit XML, and let it run to its end."
        yield _pending(run_reports, f"CI's results are the independent verdict, and they are not all here. {gap}", fix)


def _pending(run_reports: RunReports, message: str, fix: str) -> Finding:
    venue = run_reports.change.pull.venue
    return Finding(
        message,
        fix,
        subject=ReportField.GATE,
        tokens=changed_blobs(run_reports.change),
        at_most=Severity.NOTICE if venue is Venue.LOCAL else Severity.ERROR,
        waiting=venue is Venue.APP,
    )
