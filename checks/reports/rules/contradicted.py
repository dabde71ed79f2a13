from collections.abc import Iterable, Iterator

from checks.core.change import Change
from checks.core.finding import Finding, Severity
from checks.core.grouping import grouped_by
from checks.core.roles import Role
from checks.core.rule import rule
from checks.core.text import counted, first_of
from checks.reports.in_change import RunReports
from checks.reports.values import Colour
from checks.results.head_results import HeadResults, NotGreen

_MOST_LISTED = 20


@rule("report.contradicted", Severity.ERROR)
def contradicted(run_reports: RunReports) -> Iterator[Finding]:
    """A Run Report or a list of re-runs says GREEN, and CI's results show that a test it covers failed or did not run.

    A Run Report covers the tests that the change adds or edits. A re-run covers the file or folder that it names.

    Without CI's results nothing is reported. It only warns of a test that passed when it was tried again, and of one
    that is missing from results which may be another suite's, or those of a job that ended early.

    Make the test run and pass in CI, or correct the description.
    """
    if run_reports.ci is None:
        return
    outcomes = [report.local_verdict for report in run_reports.reports]
    reported = set()
    # With several reports, of which one owns up to a failure, there is no telling which tests that one covers.
    if outcomes and all(outcome and outcome.colour is Colour.GREEN for outcome in outcomes):
        reported = set(faults := list(run_reports.ci.changed_tests_not_green()))
        yield from _findings("The Run Report", faults)
    if names := run_reports.green_reruns:
        others = (fault for fault in _of_reruns(run_reports.change, run_reports.ci, names) if fault not in reported)
        yield from _findings("The re-run", others)


def _of_reruns(change: Change, ci: HeadResults, names: list[str]) -> Iterator[NotGreen]:
    """A name is a file, its last parts, a folder, or empty for the full suite."""
    endings, folders = tuple(f"/{name}" for name in names), tuple(f"{name}/" for name in names)
    files = {path for path in change.head.paths if f"/{path}".endswith(endings) and change.role(path) is Role.TEST}
    for failure in ci.located(ci.failures):
        if "" in names or failure.path in files or (failure.path or "").startswith(folders):
            yield failure
    yield from ci.files_not_green(sorted(files))


def _findings(claim: str, faults: Iterable[NotGreen]) -> Iterator[Finding]:
    for first, *others in grouped_by(faults, lambda fault: (fault.path, fault.certain)).values():
        more = f" It is also wrong of {counted(len(others), 'more test')}." if others else ""
        yield Finding(
            f"{claim} says GREEN, but {str(first).rstrip('.')}.{more}",
            "Make it run and pass in CI, or correct the description.",
            first.path,
            first.line,
            subject=first.title,
            tokens=(claim, *sorted(fault.title for fault in others)),
            evidence=first_of(list(map(str, others)), _MOST_LISTED),
            at_most=Severity.ERROR if first.certain else Severity.WARNING,
            test=first.title,
        )
