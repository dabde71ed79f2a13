"""The JSON result. Its fields are public: add to them, never rename them."""

import json

from checks.core.finding import Finding
from checks.core.verdict import Verdict


def render(verdict: Verdict) -> str:
    return json.dumps({"version": 1, **result(verdict)}, indent=2) + "\n"


def result(verdict: Verdict) -> dict[str, object]:
    return {
        "conclusion": verdict.conclusion.value,
        "findings": [_finding(finding) for finding in verdict.findings],
        "unchecked": [{"path": item.path, "reason": item.reason} for item in verdict.unchecked],
        "tests": verdict.counts and verdict.counts._asdict(),
    }


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "id": finding.id,
        "rule": finding.rule,
        "severity": finding.severity.label,
        "path": finding.path,
        "line": finding.line,
        "side": finding.side.value,
        "message": finding.message,
        "fix": finding.fix,
        "test": finding.test or None,
        "before": finding.was or None,
        "after": finding.now or None,
        "evidence": list(finding.evidence),
        "template": finding.template or None,
        "waived": finding.waiver is not None,
    }
