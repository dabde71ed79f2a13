from collections.abc import Iterator
from functools import partial

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import counted, shortened
from checks.specs.coverage_map import MapRow
from checks.specs.in_change import Specs
from checks.specs.model import Spec
from checks.specs.tracing.code import CodedTest
from checks.specs.tracing.implementation import Implementation
from checks.specs.tracing.markers import Marker


@rule("spec.unasserted-step", Severity.ERROR)
def unasserted_step(specs: Specs) -> Iterator[Finding]:
    """A step that the spec calls asserted is a bare action in the code, or is not there at all.

    A test that checks only its end state passes when a middle step goes wrong. Rows of the Coverage Map are paired
    with test.step, allure.step and test titles by number, then by text. A check counts when it is inside the step,
    in a helper that the step calls, or between the step and the next. A row may say that a later step checks it.
    Adding to a list of failures counts too, when the test later fails on that list.

    Code with no step markers only warns, when it has fewer checks than the spec has asserted steps. So do steps that
    are marked by a comment or a log line, a step that waits for a condition in place of a check, and one that calls
    something like ensureTotal whose code is not in the repository.
    """
    for review in specs.reviews:
        if review.implemented:
            yield from review.new_faults_in_code(partial(_faults, specs))


def _faults(specs: Specs, spec: Spec, tests: tuple[CodedTest, ...]) -> Iterator[Finding]:
    code = specs.implementation(tests)
    rows = [row for row in spec.rows if spec.is_due(row)]
    places = [code.at(row, spec) for row in rows]
    if not code.by_number and sum(map(bool, places)) * 2 <= len(rows):
        yield from _unmarked(spec, rows, code, tests[0])
        return
    formal = sum(bool(marker.numbers) and not marker.informal for marker in code.markers)
    # Checks that no row accounts for may be those of a step that seems to be absent.
    spare = code.unmarked or (len(code.checks) >= len(rows) and formal < len(code.markers))
    for row, markers in zip(rows, places, strict=True):
        if markers and not any(marker.checks for marker in markers):
            yield _bare(spec, row, markers)
        elif not markers and not _is_set_up(row):
            yield _absent(spec, row, tests[0], sure=bool(formal) and _has_a_number(row, spec) and not spare)


def _has_a_number(row: MapRow, spec: Spec) -> bool:
    """Whether the code should have a step of this row's number.

    The code follows the spec's own steps. Where those merge some of the case's, the case's number may not occur.
    """
    return bool(row.checked_at) or any(number in spec.steps or not spec.steps for number in row.numbers)


def _is_set_up(row: MapRow) -> bool:
    """Whether a row is met by a fixture or a hook: it says so, and names no step of the spec."""
    told = f"{row.covered_by} {row.where or ''} {row.remark}".lower()
    return not row.checked_at and any(word in told for word in ("fixture", "setup", "set-up", "hook"))


def _bare(spec: Spec, row: MapRow, markers: list[Marker]) -> Finding:
    marker = markers[-1]
    waits = any(each.waits for each in markers)
    delegates = any(each.delegates for each in markers)
    does = "only waits" if waits else "has no check that can be read" if delegates else "checks nothing"
    message = (
        f'"{shortened(marker.title, 60)}" {does}, but the spec of {spec.label} '
        "says that it is asserted. The test can pass with this step gone wrong."
    )
    fix, place = f'Check at this step that "{shortened(row.expected or row.where or row.words, 60)}".', marker.place
    found = spec.finding_in_code(message, fix, row, place.path, place.line, "bare", "waits" if waits else "")
    return found._replace(at_most=Severity.WARNING) if waits or delegates or marker.informal else found


def _absent(spec: Spec, row: MapRow, test: CodedTest, sure: bool) -> Finding:
    element = shortened(row.element, 60)
    message = f'The spec of {spec.label} says that "{element}" is asserted, but the code has no such step.'
    fix = "Add the step with its check, or correct the row's disposition."
    found = spec.finding_in_code(message, fix, row, test.path, test.line, "absent")
    return found if sure else found._replace(at_most=Severity.WARNING)


def _unmarked(spec: Spec, rows: list[MapRow], code: Implementation, test: CodedTest) -> Iterator[Finding]:
    steps = len({row.checked_at or row.line for row in rows})
    if len(code.checks) < steps:
        yield Finding(
            f"The spec of {spec.label} asserts {counted(steps, 'step')}, and its code has "
            f"{counted(len(code.checks), 'check')} and no step markers, so a step may go unchecked.",
            'Mark each step, as in test.step("Step 2: ...") or allure.step, and check its result there.',
            test.path,
            test.line,
            subject=spec.label,
            tokens=(str(steps), str(len(code.checks))),
            at_most=Severity.WARNING,
        )
