"""The table for each case: its step, the spec's row, and the line that checks it. Also what could not be compared."""

from collections.abc import Iterator

from checks.core.cases import Case
from checks.core.finding import Table, Unchecked
from checks.core.text import shortened
from checks.markdown.parse import unclosed_fences
from checks.specs.coverage_map import Disposition, MapRow
from checks.specs.in_change import Specs
from checks.specs.model import Spec
from checks.specs.tracing.implementation import Implementation
from checks.specs.tracing.pairing import clarified_steps, pair

_HEADER = ("Case step", "Spec row", "Checked at")


def notes(specs: Specs) -> Iterator[Table | Unchecked]:
    compared: list[Spec] = []
    for review in specs.reviews:
        spec = review.spec
        if spec.path in specs.change.files:
            yield from unclosed_fences(spec.path, spec.document.unclosed)
        if spec.is_compared:
            code = specs.implementation(review.tests) if review.tests else None
            compared.append(spec)
            for case_id in spec.ids or (spec.label,):
                case = specs.sources.case(case_id, spec)
                title = f"{case_id}: {shortened(case.shown(case.name))}" if case else case_id
                yield Table(title, _HEADER, tuple(_rows(specs, case, spec, code)))
    yield from specs.sources.unchecked(compared)
    yield from (Unchecked(path, reason) for path, reason in specs.files.head.unreadable.items())
    tests = (test for test in specs.without_spec() if specs.change.config.is_pipeline(test.path))
    if bare := dict.fromkeys(case_id for test in tests for case_id in specs.cases_of(test)):
        reason = f"There is no spec for {', '.join(bare)}, so the new tests of that id were compared with nothing."
        yield Unchecked(None, reason)


def _rows(specs: Specs, case: Case | None, spec: Spec, code: Implementation | None) -> Iterator[tuple[str, str, str]]:
    if case is None or not case.steps:
        yield from (("(case not read)", _row(row), _checked(row, spec, code)) for row in spec.rows)
        return
    named = clarified_steps(case, specs.clarifications_for(spec))
    pairing = pair(case, spec).rows
    for number, (step, rows) in enumerate(zip(case.steps, pairing, strict=True), 1):
        name = f"{number}. {shortened(case.shown(step.action), 70)}"
        yield from ((name, _row(row), _checked(row, spec, code)) for row in rows)
        if not rows:
            yield name, "CLARIFICATION" if number in named else "GAP: no row", "-"
    paired = {row for rows in pairing for row in rows}
    yield from (("-", _row(row), _checked(row, spec, code)) for row in spec.rows if row.is_step and row not in paired)


def _row(row: MapRow) -> str:
    disposition = "GAP: no disposition" if row.disposition is Disposition.NONE else shortened(row.said, 40)
    return f"line {row.line}: {disposition} ({shortened(row.element, 50)})"


def _checked(row: MapRow, spec: Spec, code: Implementation | None) -> str:
    due = spec.is_due(row)
    if code is None:
        return "no test yet" if due else "-"
    markers = code.at(row, spec) if due or row.disposition in (Disposition.NONE, Disposition.FREE_TEXT) else []
    if check := next((check.place for marker in markers for check in marker.checks), None):
        return f"{check.path}:{check.line}"
    if not due:
        return "-"
    if markers:
        return f"GAP: no check at {markers[-1].place.path}:{markers[-1].place.line}"
    return "GAP: no such step" if code.by_number else "not known: no step markers"
