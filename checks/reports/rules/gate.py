"""The rules about the independent verdict."""

from collections.abc import Iterator

from checks.core.config.model import Gate
from checks.core.document import LintedFile
from checks.core.finding import Finding, Severity
from checks.core.pull import Venue
from checks.core.results import JobEnding
from checks.core.rule import rule
from checks.core.text import counted, first_of, shortened
from checks.core.tickets import tickets
from checks.reports.in_change import RunReports, in_each_report
from checks.reports.independent_verdict import verdicts_in, why_self_filled
from checks.reports.model import ReportField, RunReport
from checks.reports.parse import reports_in
from checks.reports.values import Colour, is_blank, run_verdict_of
from checks.results.head_results import HeadResults, changed_blobs

_MOST_LISTED = 20


@rule("report.gate-red", Severity.ERROR)
def gate_red(run_reports: RunReports) -> Iterator[Finding]:
    """The independent verdict is not GREEN N/N, with N at least `report.gate_runs`.

    That verdict is the merge signal: someone other than the author ran the tests, each time in a clean process. It
    only warns when it is itself RED N/N, the same failure in every run, and names the defect's ticket.
    "GREEN 1/1 x3" is one test in three runs, and counts as GREEN 3/3.

    Under `report.gate: ci` the verdict is CI's results. They are red when a job fails, when a test fails that did not
    at the base, or when a test that the change adds or edits fails or does not run.
    """
    given, runs = run_reports.change.pull.attestation, run_reports.change.config.gate_runs
    if run_reports.gate is Gate.CI:
        yield from _in_results(run_reports.ci) if run_reports.ci else ()
    elif given is None:
        yield from in_each_report(run_reports, lambda report: _in_row(report, runs))
    elif not given.stale or run_reports.gate is Gate.OFF:
        own = {ticket for report in run_reports.reports for ticket in tickets(report.tag)}
        for value in verdicts_in(given, run_reports.reports):
            yield from _judged(value, runs, own)


@gate_red.also_judges(LintedFile)
def _in_file(source: LintedFile) -> Iterator[Finding]:
    for report in reports_in(source.text, source.path):
        yield from _in_row(report, source.config.gate_runs)


def _in_results(ci: HeadResults) -> Iterator[Finding]:
    faults = {fault.title: str(fault) for fault in (*ci.changed_tests_not_green(), *ci.located(ci.new_failures()))}
    faults |= {job.name: f"{job.name} failed" for job in ci.jobs if job.ending is JobEnding.RED and not faults}
    if said := list(faults.values()):
        message = f"CI's results are the independent verdict, and they are not green: {said[0].rstrip('.')}."
        fix, others = "Make every test run and pass in CI.", first_of(said[1:], _MOST_LISTED)
        yield Finding(message, fix, subject=ReportField.GATE, tokens=tuple(sorted(faults)), evidence=others)


def _in_row(report: RunReport, runs: int) -> Iterator[Finding]:
    row = report.row(ReportField.GATE)
    if row and not is_blank(row.value):
        for found in _judged(row.value, runs, set(tickets(report.tag))):
            yield found._replace(path=report.path, line=row.line)


def _judged(value: str, least: int, case_ids: set[str]) -> Iterator[Finding]:
    outcome = run_verdict_of(value)
    steady = outcome is not None and outcome.runs_alike >= least
    if outcome and steady and outcome.colour is Colour.GREEN:
        return
    defect = next((ticket for ticket in tickets(value) if ticket not in case_ids), None) if steady else None
    if defect:
        message, fix = f"The independent verdict is {outcome}, for the known defect {defect}.", "Keep that ticket open."
    else:
        runs = f" That is {counted(outcome.repeats, 'run')}." if outcome and outcome.repeats else ""
        needed = f"a merge needs GREEN {least}/{least} or more"
        message = f'The independent verdict is "{shortened(value)}", and {needed}.{runs}'
        fix = (
            "Fix any failure, then have the tests run again independently. If one known defect fails every run, "
            f"the verdict is RED {least}/{least} with its ticket."
        )
    severity = Severity.WARNING if defect else Severity.ERROR
    yield Finding(message, fix, subject=ReportField.GATE, tokens=(" ".join(value.split()),), at_most=severity)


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
    can_be_known = run_reports.gate is not Gate.OFF and run_reports.change.pull.description is not None
    if can_be_known and (cause := _why_pending(run_reports)):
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
    at_most = Severity.NOTICE if venue is Venue.LOCAL else Severity.ERROR
    blobs = changed_blobs(run_reports.change)
    return Finding(message, fix, subject=ReportField.GATE, tokens=blobs, at_most=at_most, waiting=venue is Venue.APP)


@rule("report.gate-self-filled", Severity.OFF, Severity.ERROR, with_gate=True)
def gate_self_filled(run_reports: RunReports) -> Iterator[Finding]:
    """The independent verdict came filled when the pull request opened, or the author gave it under `second-person`.

    A verdict is independent only if it follows a separate run. Only the App sees who wrote it and when. A later
    "/gate" from someone who may give it clears this. Under `report.gate: filled` the author may, and the check
    shows the verdict as self-attested.
    """
    given, gate = run_reports.change.pull.attestation, run_reports.gate
    if run_reports.change.pull.venue is not Venue.APP or given is None or gate in (Gate.OFF, Gate.CI):
        return
    if why := why_self_filled(given, gate):
        runs = run_reports.change.config.gate_runs
        who = "someone other than the author" if gate is Gate.SECOND_PERSON else "whoever gates it"
        message = f'The independent verdict "{shortened(given.value)}" {why}, so it is not independent.'
        fix = f'Have {who} run the tests and comment "/gate GREEN {runs}/{runs}".'
        yield Finding(message, fix, subject=ReportField.GATE, tokens=(given.value, why))
