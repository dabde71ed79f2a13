from collections.abc import Iterator

from checks.core.config.model import Gate
from checks.core.document import LintedFile
from checks.core.finding import Finding, Severity
from checks.core.results import JobEnding
from checks.core.rule import rule
from checks.core.text import counted, first_of, shortened
from checks.core.tickets import tickets
from checks.reports.in_change import RunReports, in_each_report
from checks.reports.independent_verdict import verdicts_in
from checks.reports.model import ReportField, RunReport
from checks.reports.parse import reports_in
from checks.reports.values import Colour, is_blank, run_verdict_of
from checks.results.head_results import HeadResults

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
def faults(source: LintedFile) -> Iterator[Finding]:
    for report in reports_in(source.text, source.path):
        yield from _in_row(report, source.config.gate_runs)


def _in_results(ci: HeadResults) -> Iterator[Finding]:
    faults = {fault.title: str(fault) for fault in (*ci.changed_tests_not_green(), *ci.located(ci.new_failures()))}
    faults |= {job.name: f"{job.name} failed" for job in ci.jobs if job.ending is JobEnding.RED and not faults}
    if said := list(faults.values()):
        yield Finding(
            f"CI's results are the independent verdict, and they are not green: {said[0].rstrip('.')}.",
            "Make every test run and pass in CI.",
            subject=ReportField.GATE,
            tokens=tuple(sorted(faults)),
            evidence=first_of(said[1:], _MOST_LISTED),
        )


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
