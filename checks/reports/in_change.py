"""Which Run Reports a change has, and whether it needs one and an independent verdict."""

from collections.abc import Iterator
from typing import NamedTuple

from checks.core.change import Change
from checks.core.config.model import Config, Gate, Required
from checks.core.errors import Unreadable
from checks.core.finding import Finding
from checks.core.pull import Venue
from checks.core.roles import Role
from checks.core.rule import Faults, rules_about
from checks.reports.exemptions import is_exempt
from checks.reports.model import RunReport
from checks.reports.parse import reports_in
from checks.reports.rerun_list import listed_reruns
from checks.results.head_results import HeadResults


class RunReports(NamedTuple):
    """What the `report` rules take: the Run Reports in a change's description, and what is required of them."""

    change: Change
    reports: tuple[RunReport, ...]
    required: bool
    gate: Gate  # OFF where this change needs no independent verdict
    unreadable: str | None  # why the description could not be read
    ci: HeadResults | None = None

    @property
    def trusts_the_row(self) -> bool:
        """Whether a filled Independent-gate verdict row counts, although it is not known who filled it."""
        venue = self.change.pull.venue
        return venue is Venue.LOCAL or (venue is Venue.ACTION and self.gate is not Gate.SECOND_PERSON)

    @property
    def green_reruns(self) -> list[str]:
        """The files and folders that the description calls green, where there are results to hold that against."""
        return [rerun.name for rerun in listed_reruns(self.change) if rerun.green] if self.ci else []


def in_each_report(run_reports: RunReports, faults: Faults[RunReport]) -> Iterator[Finding]:
    """The faults of every Run Report. They lose their lines, since a description is no file."""
    for report in run_reports.reports:
        yield from (found._replace(line=None) for found in faults(report))


report_rule = rules_about(RunReport, in_each_report)


def run_reports_of(change: Change) -> RunReports:
    config = change.config
    try:
        reports, unreadable = reports_in(change.pull.description or ""), None
    except Unreadable as error:
        reports, unreadable = (), error.reason
    own = [commit for commit in change.commits if len(commit.parents) < 2]
    fresh = [commit for commit in own if commit.sha not in change.pull.settled]
    filled_in = tuple(report for report in reports if report.has_rows)
    if own and not fresh and not change.in_progress:
        return RunReports(change, filled_in, False, Gate.OFF, unreadable)

    tests = change.changed(Role.TEST, Role.SUPPORT)
    if len(fresh) < len(own) and not change.in_progress:
        touched = {file.path for commit in fresh for file in change.history.files_of(commit)}
        tests = [path for path in tests if path in touched]
    by_preset = config.report_required is Required.AUTO and any(map(config.is_pipeline, tests))
    required = by_preset or config.report_required is Required.ALWAYS
    gate_asked_for = config.gate is not Gate.AUTO and bool(tests)
    if (required or gate_asked_for) and is_exempt(change, fresh, tests):
        required = gate_asked_for = False
    reports = reports if required else filled_in
    gate = _gate_for(config, tests) if reports or required or gate_asked_for else Gate.OFF
    return RunReports(change, reports, required, gate, unreadable)


def _gate_for(config: Config, tests: list[str]) -> Gate:
    """Who must give the independent verdict for these changed tests.

    In a monorepo one changed test under a gate is enough. Naming `report.gate-pending` under `rules` asks for the
    mildest gate.
    """
    for gate in map(config.gate_at, tests) if tests else [config.gate_at()]:
        if gate is not Gate.OFF:
            return gate
    return Gate.FILLED if config.gate is Gate.AUTO and "report.gate-pending" in config.rules else Gate.OFF
