import re
from collections.abc import Iterator, Sequence
from functools import partial

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.core.text import shortened
from checks.specs.in_change import Specs
from checks.specs.model import Spec
from checks.specs.tracing.code import CodedTest
from checks.suite.model import Accepts, Check
from checks.syntax.node import Kind, is_literal
from checks.syntax.show import show, words

_QUOTED = re.compile(r"""(?<!\w)["“'‘]([^"“”'‘’]{1,200})["”'’](?!\w)""")
_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
# Not part of a name, an id or a version, no step's number, and no time allowed.
_AMOUNT = re.compile(
    rf"(?i)(?<![\w.,#/:~-])(?<!step )(?<!steps )(?<!within ){_NUMBER}(?![\w/:–-]|[.,]\d| ?(?:ms|s|sec|seconds?)\b)"
)


@rule("spec.expected-drift", Severity.WARNING)
def expected_drift(specs: Specs) -> Iterator[Finding]:
    """A row of the Coverage Map gives a literal expected value, and the step's checks expect another or none.

    A test that was fitted to what the product shows passes, and no longer proves its case. A row's literals are the
    numbers and the quoted text of its expected result. One of them must stand in some check of that step: as the
    expected value, or in the words that find the element. Code with no step markers is searched as a whole.

    A step whose expected value is only known when it runs is left alone. So is one that a CLARIFICATION names.
    """
    for review in specs.reviews:
        yield from review.new_faults_in_code(partial(_faults, specs))


def _faults(specs: Specs, spec: Spec, tests: tuple[CodedTest, ...]) -> Iterator[Finding]:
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
