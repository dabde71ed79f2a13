from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.results import ProofFindings
from checks.core.rule import rule
from checks.proof.family import of_rule


@rule("proof.flaky", Severity.NOTICE)
def flaky(proof: ProofFindings) -> Iterator[Finding]:
    """A test passes in one run and fails in another, on the same code.

    `truegreen prove` runs a second time whatever would decide an error. A test that flips then is reported here, and
    not as a regression.
    """
    return of_rule(proof, flaky.id)
