from collections.abc import Iterator

from checks.core.finding import Finding, Severity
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
            message = (
                f'"{mention.words}" leaves a step of {phase.name} to a person, so an unattended run will not do it.'
            )
            fix = "Write the step as a command that always runs and fails on a wrong result, or take it out."
            tokens = (mention.words.lower(), phase.title if mention.line == phase.line else mention.text)
            yield phase.finding(message, fix, mention.line, tokens, Severity.ERROR if phase.tests else Severity.WARNING)
