"""The rules about a phase's steps and commands."""

from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.text import shortened
from checks.plans.changes import phase_rule
from checks.plans.phases import Phase


@phase_rule("plan.interactive", Severity.ERROR)
def interactive(phase: Phase) -> Iterator[Finding]:
    """A step of a test phase is hand-run, conditional or optional, or calls for a person's judgement.

    The words are manual, manually, skip, if needed, optional, verify visually, inspect output and check results, and
    judgements such as "looks correct" or "check if tests passed". With nobody there, such a step is not done.

    Outside test phases, a section or a labelled block about testing gets warnings.

    Uses that only describe are clean: "no manual step", "should skip", "optional field", a path, a flag, or code.
    """
    for mention in phase.mentions:
        if mention.directive:
            step = f"a step of {phase.name}"
            message = f'"{mention.words}" leaves {step} to a person, so an unattended run will not do it.'
            fix = "Write the step as a command that always runs and fails on a wrong result, or take it out."
            tokens = (mention.words.lower(), phase.title if mention.line == phase.line else mention.text)
            yield phase.finding(message, fix, mention.line, tokens, Severity.ERROR if phase.tests else Severity.WARNING)


@phase_rule("plan.ambiguous", Severity.WARNING)
def ambiguous(phase: Phase) -> Iterator[Finding]:
    """A test phase uses a word of plan.interactive, and it is not clear that the word directs anyone.

    "Create the clash manually" may be a script's set-up or a person's job. Whoever runs the plan has the same doubt.
    """
    for mention in phase.mentions:
        if not mention.directive:
            message = f'"{mention.words}" in {phase.name} may leave a step to a person.'
            fix = "If it does, write the step as a command. If not, reword it so that nobody takes it that way."
            yield phase.finding(message, fix, mention.line, (mention.words.lower(), mention.text))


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
