"""The rules about the author's own account of the run."""

import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.text import counted, shortened
from checks.core.tickets import tickets
from checks.reports.in_change import report_rule
from checks.reports.model import ReportField, RunReport
from checks.reports.values import Colour, failure_type_of, is_empty, is_none, is_placeholder, reruns_of

# Other rows quote output and paths, which are full of things that look like tickets.
_NAMING = (
    ReportField.LOCAL,
    ReportField.GATE,
    ReportField.FAILED_STEP,
    ReportField.FAILURE_TYPE,
    ReportField.RECOMMENDATION,
)
_NO_STEPS = re.compile(r"\W*+(?:0(?: ?(?:/|of) ?\d+)?(?: steps)?|no steps?)(?: passed)?(?:\W*+$|\s*[(,;—–])", re.I)
_NOT_NONE = re.compile(r"\W*+(?:n/?a|not applicable|none failed|nothing failed)\b", re.I)
_RULED_OUT = re.compile(
    r"\b(?:no|not|never|without|nothing to|\w+n['’]t) (?:\w+ ){0,2}?(?:merge|fix|ship|ready)\b", re.I
)
_NEXT_STEP = re.compile(r"\b(?:merg|ship|land|approv|ready|review|gate|proceed|bug|file)|\b(fix|rework)\b", re.I)
_FIX_IS_PAST = re.compile(
    r":? (?:is |was |has been )?(?:not|done|applied|verified|confirmed|complete|works|holds)\b", re.I
)
MOST_RERUNS = 2


@report_rule("report.not-green", Severity.ERROR)
def not_green(report: RunReport) -> Iterator[Finding]:
    """The author's own verdict is RED or BLOCKED.

    A test that its author could not get to pass is not ready. It only warns when the failure type is
    product-isolated and the report names the defect's ticket: an honest red test may ship.
    """
    row, local = report.row(ReportField.LOCAL), report.local_verdict
    if row is None or local is None or local.colour is Colour.GREEN:
        return
    failure_type = failure_type_of(report.value(ReportField.FAILURE_TYPE))
    isolated = local.colour is Colour.RED and failure_type == "product-isolated"
    named = tickets("\n".join(map(report.value, _NAMING)))
    defect = next((ticket for ticket in named if ticket not in tickets(report.tag)), None) if isolated else None
    if defect:
        message, fix = f"{report.name} says {local}, for the isolated defect {defect}.", "Keep that ticket open."
    elif isolated:
        message = f"{report.name} says {local} for an isolated defect, and names no ticket."
        fix = "File the defect, and name its ticket under Recommendation."
    else:
        message = f"{report.name} says {local}, so the test does not pass for its own author."
        fix = "Fix the cause, run the tests again, and update the report."
    yield report.finding(message, fix, row.line, str(local), at_most=Severity.WARNING if defect else Severity.ERROR)


@report_rule("report.inconsistent", Severity.ERROR)
def inconsistent(report: RunReport) -> Iterator[Finding]:
    """The Run Report contradicts itself.

    That is GREEN with a failed run, a failed step, no step passed or a recommendation to fix; RED with no failed step
    or no failure type; a count above the number of runs; no runs; reruns with no cause; or one row twice with two
    values. Such a report tells of no real run.
    """
    for field, fault in _contradictions(report):
        row = report.row(field)
        fix = "Run the tests again if need be, and report what happened."
        yield report.finding(f"{report.name} {fault}.", fix, row.line if row else report.line, field, fault)


def _contradictions(report: RunReport) -> Iterator[tuple[ReportField, str]]:
    for field in ReportField:
        if len({row.value for row in report.rows if row.field is field}) > 1:
            yield field, f"gives {field} more than once, with different values"
    reruns = reruns_of(report.value(ReportField.RERUNS))
    if reruns and reruns.total and not reruns.causes:
        yield ReportField.RERUNS, f"counts {counted(reruns.total, 'rerun')} and gives no root cause"
    local = report.local_verdict
    if local is None or local.matching is None or local.runs is None:
        return
    if local.runs == 0:
        yield ReportField.LOCAL, f"says {local}, so the tests were never run"
    elif local.matching > local.runs:
        yield ReportField.LOCAL, f"says {local}, which counts more runs than were made"
    elif local.colour is Colour.GREEN and local.matching < local.runs:
        yield ReportField.LOCAL, f"says {local}, but a test that failed a run is not green"
    for field, fault in _against_green(report) if local.colour is Colour.GREEN else _against_red(report):
        yield field, f"says {local}, and yet {fault}"


def _against_green(report: RunReport) -> Iterator[tuple[ReportField, str]]:
    step, advice = report.value(ReportField.FAILED_STEP), report.value(ReportField.RECOMMENDATION)
    if not (is_empty(step) or is_none(step) or is_placeholder(step)):
        yield ReportField.FAILED_STEP, f'names a failed step: "{shortened(step)}"'
    if _passed_no_step(report.value(ReportField.STEPS)):
        yield ReportField.STEPS, "no step passed"
    if _asks_for_fix(advice) and not is_placeholder(advice):
        yield ReportField.RECOMMENDATION, f'recommends a fix: "{shortened(advice)}"'


def _against_red(report: RunReport) -> Iterator[tuple[ReportField, str]]:
    for field in (ReportField.FAILED_STEP, ReportField.FAILURE_TYPE):
        if is_none(report.value(field)):
            yield field, f"names no {field.lower()}"


def _passed_no_step(steps: str) -> bool:
    """Whether Steps passed says "none" or "0/5". "n/a" is for a test that has no steps."""
    return _NO_STEPS.match(steps) is not None or (is_none(steps) and not _NOT_NONE.match(steps))


def _asks_for_fix(recommendation: str) -> bool:
    """Whether the first thing recommended is a fix. "Merge, and fix the banner later" asks for a merge."""
    text = _RULED_OUT.sub("", recommendation)
    first = _NEXT_STEP.search(text)
    return bool(first and first[1] and not _FIX_IS_PAST.match(text, first.end()))


@report_rule("report.rerun-cap", Severity.ERROR)
def rerun_cap(report: RunReport) -> Iterator[Finding]:
    """The Run Report counts more than two reruns for one root cause.

    A test that is run until it passes has proved nothing. After two tries, the cause needs a fix or other eyes.
    """
    row = report.row(ReportField.RERUNS)
    reruns = reruns_of(row.value) if row else None
    if row is None or reruns is None or not reruns.causes:
        return
    cause, count = reruns.causes[0]
    if count > MOST_RERUNS:
        fault = f'{count} reruns for "{shortened(cause)}"'
    elif reruns.total > MOST_RERUNS * len(reruns.causes):
        fault = f"{reruns.total} reruns for only {len(reruns.causes)} root causes"
    else:
        return
    message = f"{report.name} counts {fault}. One cause may have {MOST_RERUNS} at most."
    yield report.finding(message, "Fix the cause or pass it on, then report a fresh run.", row.line, row.value)
