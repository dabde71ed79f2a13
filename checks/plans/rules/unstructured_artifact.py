import re
from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.plans.changes import phase_rule
from checks.plans.fields import FieldName
from checks.plans.phases import Phase

_STRUCTURED = re.compile(r"\.(?:xml|jsonl?|ndjson|sarif|trx|tap|info)\b|lcov|junit", re.I)


@phase_rule("plan.unstructured-artifact", Severity.NOTICE)
def unstructured_artifact(phase: Phase) -> Iterator[Finding]:
    """None of the artifacts that a test phase lists is JUnit XML, JSON, LCOV or TAP.

    A later step can read results in those formats, while a log needs a person. An empty list is clean.
    """
    for field in phase.fields_named(FieldName.ARTIFACTS) if phase.tests else ():
        if field.entries and not any(map(_STRUCTURED.search, field.entries)):
            message = (
                f"No artifact of {phase.name} is JUnit XML, JSON, LCOV or TAP, so no program can read its results."
            )
            fix = "Have the runner write one of those, and list it."
            yield phase.finding(message, fix, field.line, (field.name, ""))
