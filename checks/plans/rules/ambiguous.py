from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.plans.changes import phase_rule
from checks.plans.phases import Phase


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
