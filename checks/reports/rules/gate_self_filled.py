from collections.abc import Iterator

from checks.core.config.model import Gate
from checks.core.finding import Finding, Severity
from checks.core.pull import Venue
from checks.core.rule import rule
from checks.core.text import shortened
from checks.reports.in_change import RunReports
from checks.reports.independent_verdict import why_self_filled
from checks.reports.model import ReportField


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
        yield Finding(
            f'The independent verdict "{shortened(given.value)}" {why}, so it is not independent.',
            f'Have {who} run the tests and comment "/gate GREEN {runs}/{runs}".',
            subject=ReportField.GATE,
            tokens=(given.value, why),
        )
