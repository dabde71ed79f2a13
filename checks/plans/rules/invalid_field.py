from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.text import shortened
from checks.plans.changes import phase_rule
from checks.plans.fields import ALLOWED, PROHIBITED, FieldName, PhaseField
from checks.plans.phases import Phase


@phase_rule("plan.invalid-field", Severity.ERROR)
def invalid_field(phase: Phase) -> Iterator[Finding]:
    """A field of a test phase has an unknown value or the wrong type.

    automation_type is automated. validation_method is programmatic or artifact. skip_allowed is false or true.
    artifact_outputs is a list, which may be empty. A remark may follow any value. "semi-automated" counts in any phase.
    """
    for field in phase.fields:
        partly = field.name is FieldName.AUTOMATION and any(word.startswith(("semi", "part")) for word in field.words)
        if (phase.tests or partly) and not _is_valid(field):
            wanted = " or ".join(ALLOWED.get(field.name, ["a list, such as [results.xml] or []"]))
            given = f'is "{shortened(field.written)}"' if field.written else "has no value"
            message = f"In {phase.name}, {field.name} {given}. It must be {wanted}."
            fix = "Automate the steps that need a person, then say automated." if partly else "Correct the value."
            yield phase.finding(message, fix, field.line, (field.name, *field.words, ""))


def _is_valid(field: PhaseField) -> bool:
    if field.name is FieldName.ARTIFACTS:
        return field.entries is not None
    if PROHIBITED.get(field.name) in field.words:
        return True  # plan.not-automated says more
    both = field.name is FieldName.VALIDATION and "|" not in field.written
    return set(field.words) <= set(ALLOWED[field.name]) and (len(field.words) == 1 or (both and bool(field.words)))
