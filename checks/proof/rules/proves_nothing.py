from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.results import ProofFindings
from checks.core.rule import rule
from checks.proof.family import of_rule


@rule("proof.proves-nothing", Severity.NOTICE)
def proves_nothing(proof: ProofFindings) -> Iterator[Finding]:
    """The product changes and tests are added, and none of them fails without the change.

    Such tests would not notice if the change were undone. That is to be expected of a refactoring, and not of a fix
    or a feature. Only `truegreen prove` raises this.
    """
    return of_rule(proof, proves_nothing.id)
