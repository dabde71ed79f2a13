"""Where the independent verdict stands, and what could not be known of it."""

from collections.abc import Iterable, Iterator

from checks.core.config.model import Gate
from checks.core.finding import Table, Unchecked
from checks.core.pull import Attestation
from checks.core.text import shortened
from checks.reports.in_change import RunReports
from checks.reports.model import RunReport
from checks.reports.parse import GATE_SEPARATOR
from checks.reports.values import run_verdict_of


def verdicts_in(given: Attestation, reports: Iterable[RunReport]) -> list[str]:
    """The single verdicts in an attestation, where the App has joined the rows of several reports.

    Text that is no verdict is a remark on the one before it.
    """
    first, *others = given.value.split(GATE_SEPARATOR)
    rows = {report.independent_verdict for report in reports}
    return [first, *(other for other in others if run_verdict_of(other) or other in rows)]


def why_self_filled(given: Attestation, gate: Gate) -> str | None:
    """Why an independent verdict does not count as independent, or None if it does."""
    if given.at_opening:
        return "came filled when the pull request opened"
    return "was given by the pull request's author" if given.by_author and gate is Gate.SECOND_PERSON else None


def notes(run_reports: RunReports) -> Iterator[Unchecked | Table]:
    pull = run_reports.change.pull
    if run_reports.unreadable:
        yield Unchecked(None, f"The description could not be read. {run_reports.unreadable}")
    if pull.description is None and (run_reports.required or run_reports.gate not in (Gate.OFF, Gate.CI)):
        yield Unchecked(None, "The Run Report was not checked, as the description is not known. Pass it with --body.")
    if run_reports.gate is Gate.CI:
        return
    if run_reports.gate is not Gate.OFF and run_reports.trusts_the_row and run_reports.reports:
        yield Unchecked(None, "Only the App can tell who gave the independent verdict, and for which code.")
    if (given := pull.attestation) and run_reports.gate is not Gate.OFF:
        if given.stale:
            standing = "given before the latest change"
        elif why_self_filled(given, run_reports.gate):
            standing = "self-filled: it does not count"
        else:
            standing = "self-attested" if given.by_author else "independent" if given.by else "its writer is unknown"
        row = (shortened(given.value), given.by or "unknown", standing)
        yield Table("Independent verdict", ("Verdict", "Given by", "Standing"), (row,))
