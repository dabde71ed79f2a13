from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.text import shortened
from checks.plans.changes import phase_rule
from checks.plans.phases import Phase


@phase_rule("plan.no-exit-check", Severity.WARNING)
def no_exit_check(phase: Phase) -> Iterator[Finding]:
    """A test command's failure would not stop its phase, or a test phase has no command at all.

    An unattended run goes on after a failure unless it is told to stop. "|| exit 1", "set -e" and a test of the
    exit status all tell it. A pipe hides the status unless pipefail is set.
    """
    if phase.tests and not phase.commands:
        message = f"{phase.name} has no command, so nothing in it can fail."
        fix = "Add the command that runs its tests, as in: pytest || exit 1"
        yield phase.finding(message, fix, phase.line, ("no command", ""))
    for command in phase.commands:
        if command.tests and not command.stops:
            message = f'{phase.name} goes on if "{shortened(command.text)}" fails.'
            fix = 'End the command with "|| exit 1", or start its block with "set -eo pipefail".'
            yield phase.finding(message, fix, command.line, (command.text,))
