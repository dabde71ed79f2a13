"""The rules that hold the code's steps against the rows of the Coverage Map."""

import re
from collections.abc import Iterator, Sequence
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
from checks.suite.model import Accepts, Check
from checks.syntax.node import Kind, is_literal
from checks.syntax.show import show, words

_QUOTED = re.compile(r"""(?<!\w)["“'‘]([^"“”'‘’]{1,200})["”'’](?!\w)""")
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
# Not part of a name, an id or a version, no step's number, and no time allowed.
_AMOUNT = re.compile(
    rf"(?i)(?<![\w.,#/:~-])(?<!step )(?<!steps )(?<!within ){_NUMBER}(?![\w/:–-]|[.,]\d| ?(?:ms|s|sec|seconds?)\b)"
)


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
            yield from review.new_faults_in_code(partial(_unasserted, specs))


def _unasserted(specs: Specs, spec: Spec, tests: tuple[CodedTest, ...]) -> Iterator[Finding]:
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
        has = f"asserts {counted(steps, 'step')}, and its code has {counted(len(code.checks), 'check')}"
        message = f"The spec of {spec.label} {has} and no step markers, so a step may go unchecked."
        fix = 'Mark each step, as in test.step("Step 2: ...") or allure.step, and check its result there.'
        tokens = (str(steps), str(len(code.checks)))
        yield Finding(message, fix, test.path, test.line, subject=spec.label, tokens=tokens, at_most=Severity.WARNING)


@rule("spec.expected-drift", Severity.WARNING)
def expected_drift(specs: Specs) -> Iterator[Finding]:
    """A row of the Coverage Map gives a literal expected value, and the step's checks expect another or none.

    A test that was fitted to what the product shows passes, and no longer proves its case. A row's literals are the
    numbers and the quoted text of its expected result. One of them must stand in some check of that step: as the
    expected value, or in the words that find the element. Code with no step markers is searched as a whole.

    A step whose expected value is only known when it runs is left alone. So is one that a CLARIFICATION names.
    """
    for review in specs.reviews:
        yield from review.new_faults_in_code(partial(_drifted, specs))


def _drifted(specs: Specs, spec: Spec, tests: tuple[CodedTest, ...]) -> Iterator[Finding]:
    code = specs.implementation(tests)
    clarified = {number for each in specs.clarifications_for(spec) for number in each.steps}
    for row in spec.rows:
        literals = _QUOTED.findall(row.expected) + _AMOUNT.findall(_QUOTED.sub(" ", row.expected))
        if not literals or not spec.is_due(row) or not clarified.isdisjoint(row.numbers):
            continue
        markers = code.at(row, spec) or (() if code.by_number else code.markers)
        checks = [check for marker in markers for check in marker.checks]
        if checks and not any(map(_is_computed, checks)) and not any(_holds(checks, value) for value in literals):
            other = next((check for check in checks if check.expected and check.expected.kind != Kind.CONSTANT), None)
            expects = shortened(show(other.expected), 60) if other else "no value"
            place = (other or checks[0]).place
            message = (
                f'The spec of {spec.label} expects "{shortened(row.expected, 60)}" at "{shortened(row.element, 60)}", '
                f"but the code expects {expects} there."
            )
            fix = "Check the spec's value. If the spec is out of date, correct it, with a CLARIFICATION of the step."
            yield spec.finding_in_code(message, fix, row, place.path, place.line, *literals, expects)


def _is_computed(check: Check) -> bool:
    """Whether a check compares with a value that cannot be read from the code."""
    return check.accepts is Accepts.CUSTOM or not (check.expected is None or is_literal(check.expected))


def _holds(checks: Sequence[Check], literal: str) -> bool:
    """Whether a literal stands in the checks, whatever its letter case, currency sign or trailing zeros."""
    text = " ".join(show(part) for check in checks for part in (check.subject, check.expected, check.qualifier))
    return _parts(literal) <= _parts(text)


def _parts(text: str) -> set[str | float]:
    numbers = {float(number.replace(",", "")) for number in re.findall(_NUMBER, text)}
    return {*numbers, *(word for word in words(text) if not word.isdigit())}
