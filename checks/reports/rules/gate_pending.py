from collections.abc import Iterator

from checks.core.config.model import Gate
from checks.core.finding import Finding, Severity
from checks.core.pull import Venue
from checks.core.rule import rule
from checks.core.text import counted, shortened
from checks.reports.in_change import RunReports
from checks.reports.model import ReportField
from checks.reports.values import is_blank


@rule("report.gate-pending", Severity.OFF, Severity.ERROR, with_gate=True)
def gate_pending(run_reports: RunReports) -> Iterator[Finding]:
    """The independent verdict is blank, or the pull request's own diff has changed since it was given.

    The author's green run and an approval are not enough: someone else runs the tests, then fills in the row or
    comments "/gate GREEN 3/3". Until then the App asks for action and the Action fails. A local run gives a notice.
    Under `report.gate: ci` the verdict is blank until all of CI's results are in.
    """
    pull = run_reports.change.pull
    if run_reports.gate is Gate.CI:
        yield from _without_results(run_reports)
        return
    if run_reports.gate is Gate.OFF or pull.description is None:
        return
    given, in_app = pull.attestation, pull.venue is Venue.APP
    if given is None:
        rows = [report.value(ReportField.GATE) for report in run_reports.reports]
        if not in_app and rows and not any(map(is_blank, rows)):
            return
        state = "Nobody has given the independent verdict yet."
    elif given.stale:
        state = f'The change has been edited since the independent verdict "{shortened(given.value)}" was given.'
    elif not given.by and not given.at_opening and run_reports.gate is Gate.SECOND_PERSON:
        state = "Nobody was seen to write the independent verdict, so it may be the author's own."
    else:
        return
    runs = run_reports.change.config.gate_runs
    who = "Someone other than the author runs" if run_reports.gate is Gate.SECOND_PERSON else "Run"
    verb = "s" if run_reports.gate is Gate.SECOND_PERSON else ""
    how = f'comment{verb} "/gate GREEN {runs}/{runs}"' if in_app else f"fill{verb} in {ReportField.GATE}"
    yield Finding(
        f"{state} It is the signal to merge.",
        f"{who} the tests {counted(runs, 'time')}, each in a clean process, then {how}.",
        subject=ReportField.GATE,
        tokens=_own_diff(run_reports),
        at_most=Severity.NOTICE if pull.venue is Venue.LOCAL else Severity.ERROR,
        waiting=in_app,
    )


def _without_results(run_reports: RunReports) -> Iterator[Finding]:
    venue = run_reports.change.pull.venue
    if gap := run_reports.ci.gap if run_reports.ci else "None were given.":
        in_app = "Have a workflow under `results.workflows` upload its JUnit XML, and let it run to its end."
        yield Finding(
            f"CI's results are the independent verdict, and they are not all here. {gap}",
            in_app if venue is Venue.APP else "Run the tests, and pass their JUnit XML as the results.",
            subject=ReportField.GATE,
            tokens=_own_diff(run_reports),
            at_most=Severity.NOTICE if venue is Venue.LOCAL else Severity.ERROR,
            waiting=venue is Venue.APP,
        )


def _own_diff(run_reports: RunReports) -> tuple[str, ...]:
    """The change's paths and blobs. As the finding's tokens, they make a waiver lapse when a verdict would."""
    return tuple(f"{path} {file.head.blob if file.head else ''}" for path, file in run_reports.change.files.items())
