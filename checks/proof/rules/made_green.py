from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.results import ProofFindings
from checks.core.rule import rule
from checks.proof.family import of_rule


@rule("proof.made-green", Severity.WARNING)
def made_green(proof: ProofFindings) -> Iterator[Finding]:
    """A test failed before, and the change makes it green by editing the tests, not by fixing the code.

    The test as it was still fails on the change's code, and its successor passes on both sides. That is right where
    the test was wrong, and hides a bug where it was not. Only `truegreen prove` raises this.
    """
    return of_rule(proof, made_green.id)
