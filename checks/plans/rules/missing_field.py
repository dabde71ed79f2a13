from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.rule import rule
from checks.plans.changes import ChangedPlans, unmatched
from checks.plans.fields import TEMPLATE, FieldName
from checks.plans.phases import Phase


@rule("plan.missing-field", Severity.ERROR)
def missing_field(plans: ChangedPlans) -> Iterator[Finding]:
    """A test phase lacks automation_type, validation_method, skip_allowed or artifact_outputs.

    Whoever runs the plan learns from these fields that the phase needs nobody, and what it leaves behind. They may
    be bullets, bold labels or YAML, anywhere in the phase. A validation or verification phase without them only warns.

    An old phase answers for them once it gains an open step or loses a field, and not for ticks or rewording.
    A change that makes a plan unreadable answers for them too.
    """
    for path, reason, blob in plans.unreadable:
        message = f"Nothing is known of this plan's test phases, or of their fields. {reason}"
        fix = "Make the plan readable, or have a maintainer read it and waive this."
        yield Finding(message, fix, path, 1, tokens=(blob,))
    for phase, before in plans.phases:
        if (
            before is None
            or (before.tests, before.validates) != (phase.tests, phase.validates)
            or set(_missing(phase)) - set(_missing(before))
            or _gains_work(phase, before)
        ):
            yield from faults(phase)


@missing_field.also_judges(Phase)
def faults(phase: Phase) -> Iterator[Finding]:
    if (phase.tests or phase.validates) and (missing := _missing(phase)):
        message = f"{phase.name} lacks {', '.join(missing)}, so nothing says that it can run with nobody there."
        at_most = Severity.ERROR if phase.tests else Severity.WARNING
        found = phase.finding(message, "Add the missing fields to this phase.", phase.line, tuple(missing), at_most)
        yield found._replace(template="".join(f"- {name}: {TEMPLATE[name]}\n" for name in missing))


def _gains_work(phase: Phase, before: Phase) -> bool:
    """Whether a phase gains an open step. A step that comes ticked only records what was done."""
    new = unmatched([(text,) for text in phase.wording], [(text,) for text in before.wording])
    return any(not phase.steps[at].done for at in new)


def _missing(phase: Phase) -> list[FieldName]:
    return [name for name in FieldName if not phase.fields_named(name)]
