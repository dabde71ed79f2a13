"""After a merge: writing the independent verdict to each case that the pull request implemented."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from bot.cases.adapters import connect
from bot.cases.vendor_api import Outage
from checks.core.cases import CaseAdapter, CaseUnavailable, ExecutionNote, SourceUnavailable, Status
from checks.core.change import Change
from checks.core.config.model import Gate
from checks.core.git.snapshot import Snapshot
from checks.core.text import shortened
from checks.reports.in_change import run_reports_of
from checks.reports.independent_verdict import verdicts_in, why_self_filled
from checks.reports.model import RunReport
from checks.reports.values import Colour, run_verdict_of
from checks.specs.cases.automation import MARKDOWN, automation_in
from checks.specs.cases.ids import id_key, keys_in
from checks.specs.in_change import Specs
from checks.suite.suites import Suites


class Recording(NamedTuple):
    case_id: str
    recorded: bool  # the case has this pull request's result, from this attempt or an earlier one
    note: str
    retry: bool = False


def wants_record(base: Snapshot) -> bool:
    """Whether the base asks for results to be recorded. Markdown cases get none: the App never pushes."""
    try:
        settings = automation_in(base)
    except SourceUnavailable:
        return False
    return settings.record_on_merge and settings.adapter != MARKDOWN


def record_merge(change: Change, repository: str, link: str) -> tuple[Recording, ...]:
    """Record the result of each case that a change implemented. `change` is as it was before the merge.

    It is safe to repeat: an adapter looks for the link before it writes.
    """
    if not wants_record(change.tip):
        return ()
    specs = (review.spec for review in Specs(change, Suites(change)).reviews if review.implemented)
    ids = {id_key(each): each for spec in specs if spec.is_implementable for each in spec.ids}
    reports = run_reports_of(change).reports
    outcomes = []
    adapter: CaseAdapter | None = None
    for case_id in ids.values():
        try:
            status, words = _result(change, reports, case_id)
            adapter = adapter or connect(automation_in(change.tip), os.environ, repository)
            written = adapter.update_execution(case_id, status, ExecutionNote(words, link))
            outcomes.append(Recording(case_id, True, f"Recorded as {status}." if written else "Already recorded."))
        except CaseUnavailable as error:
            outcomes.append(Recording(case_id, False, str(error), retry=isinstance(error, Outage)))
    return tuple(outcomes)


def _result(change: Change, reports: Sequence[RunReport], case_id: str) -> tuple[Status, str]:
    """A case's status and comment, from the independent verdict. Raises CaseUnavailable where none was in force."""
    given, gate = change.pull.attestation, change.config.gate_at()
    if given is None or given.stale or (gate is not Gate.OFF and why_self_filled(given, gate)):
        raise CaseUnavailable("The pull request merged with no independent verdict in force.")
    values = verdicts_in(given, reports)
    if len(values) > 1:  # one verdict for each Run Report
        own = (report.independent_verdict for report in reports if id_key(case_id) in keys_in(report.tag))
        values = [value for value in own if value in values]
    outcome = run_verdict_of(values[0]) if len(values) == 1 else None
    if outcome is None:
        raise CaseUnavailable(f"The independent verdict does not say how {case_id} ended.")
    green = outcome.colour is Colour.GREEN and bool(outcome.runs) and outcome.matching == outcome.runs
    status = Status.PASSED if green else Status.BLOCKED if outcome.colour is Colour.BLOCKED else Status.FAILED
    kind = "Self-attested" if given.by_author else "Independent"
    return status, f"{kind} verdict: {shortened(values[0], 200)}{f', by {given.by}' if given.by else ''}."
