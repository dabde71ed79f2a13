"""The `proof` family: the tests, run both ways.

Its findings come from `truegreen prove`, in this process or in a CI job's artifact. Its rules only take them in.
"""

from collections.abc import Iterator

from checks.core.change import Change
from checks.core.finding import Finding, Location, Side
from checks.core.results import ProofFindings
from checks.core.rule import Family, Reading

FAMILY = Family("proof", "The tests, run both ways, hide no regression.", "checks.proof.rules")


def proof_of(change: Change) -> ProofFindings | None:
    """The findings that came with a change, less every place that the change does not have."""
    proof = change.pull.results.proof if change.pull.results else None
    return proof and proof._replace(findings=tuple(_within(change, finding) for finding in proof.findings))


def read(proof: ProofFindings | None) -> Reading:
    if proof is None:
        return Reading(FAMILY, idle="It needs the tests to be run. See `truegreen prove`.")
    return Reading(FAMILY, proof, proof.unchecked)


def of_rule(proof: ProofFindings, rule_id: str) -> Iterator[Finding]:
    return (finding for finding in proof.findings if finding.rule == rule_id)


def with_changes_seen(listed: list[Finding], proof: ProofFindings | None) -> list[Finding]:
    """The changes of behaviour that the text shows and those that runs show. Where both show one, it is listed once."""
    if proof is None:
        return listed
    seen = {(finding.path, finding.test): finding for finding in of_rule(proof, "behaviour.changed")}
    merged = []
    for finding in listed:
        run = seen.get((finding.path, finding.test))
        merged.append(
            finding._replace(evidence=tuple(dict.fromkeys(finding.evidence + run.evidence))) if run else finding
        )
    known = {(finding.path, finding.test) for finding in listed}
    return merged + [finding for key, finding in seen.items() if key not in known]


def _within(change: Change, finding: Finding) -> Finding:
    def has(path: str, side: Side) -> bool:
        return path in (change.head if side is Side.HEAD else change.base)

    related: tuple[Location, ...] = tuple(place for place in finding.related if has(place.path, place.side))
    if finding.path is None or has(finding.path, finding.side):
        return finding._replace(related=related)
    return finding._replace(path=None, line=None, last_line=None, related=related)
