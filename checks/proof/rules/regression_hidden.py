from collections.abc import Iterator

from checks.core.finding import Finding, Severity
from checks.core.results import ProofFindings
from checks.core.rule import rule
from checks.proof.family import of_rule


@rule("proof.regression-hidden", Severity.ERROR)
def regression_hidden(proof: ProofFindings) -> Iterator[Finding]:
    """A test of the base passed before and fails on the change's code, and the change's tests hide that.

    Its successor passes on the old code and on the new, or does not run, or does not exist. So the product behaves
    differently, and no test asks for that. Only `truegreen prove` raises this, after a second run has confirmed it.

    It is clean where the successor fails on the base's code, or what the test called is gone or deprecated. Those are
    listed as changes of behaviour. A test that fails in the change itself is CI's to report.

    Fix the code. If the new behaviour is meant, have the test assert it.
    """
    return of_rule(proof, regression_hidden.id)
