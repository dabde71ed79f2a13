from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.plans.changes import phase_rule
from checks.plans.fields import ALLOWED, PROHIBITED
from checks.plans.phases import Phase


@phase_rule("plan.not-automated", Severity.ERROR)
def not_automated(phase: Phase) -> Iterator[Finding]:
    """A phase declares automation_type manual, or validation_method visual.

    A plan is run unattended, so a phase that waits for a person is passed over or ticked unseen. This holds in any
    phase. Turn the check into a command that fails, or take it out of the plan.
    """
    for field in phase.fields:
        if (value := PROHIBITED.get(field.name)) in field.words:
            message = f'{phase.name} declares {field.name} "{value}", so it cannot run with nobody there.'
            fix = f"Check it with a command that fails, then say {' or '.join(ALLOWED[field.name])}."
            yield phase.finding(message, fix, field.line, (field.name, ""))
