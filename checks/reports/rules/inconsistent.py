import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.text import counted, shortened
from checks.reports.in_change import report_rule
from checks.reports.model import ReportField, RunReport
from checks.reports.values import Colour, is_empty, is_none, is_placeholder, reruns_of, run_verdict_of

_NO_STEPS = re.compile(r"\W*+(?:0(?: ?(?:/|of) ?\d+)?(?: steps)?|no steps?)(?: passed)?(?:\W*+$|\s*[(,;—–])", re.I)
_NOT_NONE = re.compile(r"\W*+(?:n/?a|not applicable|none failed|nothing failed)\b", re.I)
_RULED_OUT = re.compile(
    r"\b(?:no|not|never|without|nothing to|\w+n['’]t) (?:\w+ ){0,2}?(?:merge|fix|ship|ready)\b", re.I
)
_NEXT_STEP = re.compile(r"\b(?:merg|ship|land|approv|ready|review|gate|proceed|bug|file)|\b(fix|rework)\b", re.I)
_FIX_IS_PAST = re.compile(
    r":? (?:is |was |has been )?(?:not|done|applied|verified|confirmed|complete|works|holds)\b", re.I
)


@report_rule("report.inconsistent", Severity.ERROR)
def inconsistent(report: RunReport) -> Iterator[Finding]:
    """The Run Report contradicts itself.

    That is GREEN with a failed run, a failed step, no step passed or a recommendation to fix; RED with no failed step
    or no failure type; a count above the number of runs; no runs; reruns with no cause; or one row twice with two
    values. Such a report tells of no real run.
    """
    for field, fault in _contradictions(report):
        row = report.row(field)
        message = f"{report.name} {fault}."
        fix = "Run the tests again if need be, and report what happened."
        yield report.finding(message, fix, row.line if row else report.line, (field, fault))


def _contradictions(report: RunReport) -> Iterator[tuple[ReportField, str]]:
    for field in ReportField:
        if len({row.value for row in report.rows if row.field is field}) > 1:
            yield field, f"gives {field} more than once, with different values"
    reruns = reruns_of(report.value(ReportField.RERUNS))
    if reruns and reruns.total and not reruns.causes:
        yield ReportField.RERUNS, f"counts {counted(reruns.total, 'rerun')} and gives no root cause"
    local = run_verdict_of(report.value(ReportField.LOCAL))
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
