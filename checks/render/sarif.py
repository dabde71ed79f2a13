"""SARIF 2.1.0, as GitHub's code scanning reads it."""

import json
import re
from typing import Any
from urllib.parse import quote

from checks.core.config.model import CONFIG_PATH
from checks.core.finding import FINGERPRINT_VERSION, Finding, Severity, Side, Unchecked
from checks.core.text import visible
from checks.core.verdict import Verdict
from checks.core.version import version
from checks.engine import CATALOGUE
from checks.render.wording import place, side_note

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTICE: "note"}

Json = dict[str, Any]


def render(verdict: Verdict) -> str:
    """Code scanning ignores `suppressions`, so a waived finding is left out. That closes its alert."""
    findings = [finding for finding in verdict.findings if finding.waiver is None]
    rules = sorted({finding.rule for finding in findings})
    notifications = [_notification(item) for item in verdict.unchecked]
    run = {
        "tool": {"driver": {"name": "truegreen", "version": version(), "rules": [_rule(name) for name in rules]}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding, rules.index(finding.rule)) for finding in findings],
        "properties": {"conclusion": verdict.conclusion.value},
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(rule_id: str) -> Json:
    rule = CATALOGUE.find(rule_id)
    if rule is None:
        return {"id": rule_id}
    return {
        "id": rule_id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": rule.explanation or rule.summary},
        "properties": {"tags": [rule.family]},
    }


def _result(finding: Finding, rule_index: int) -> Json:
    deleted = f"{place(finding)}{side_note(finding)}: " if side_note(finding) else ""
    # Code scanning refuses a result with no file, so one about the description or a commit names the configuration.
    line = finding.line if finding.path and finding.side is Side.HEAD else None
    result = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _message(f"{deleted}{finding.message} {finding.fix}"),
        "locations": [_location(finding.path or CONFIG_PATH, line)],
        "partialFingerprints": {f"truegreen/v{FINGERPRINT_VERSION}": finding.fingerprint},
    }
    if finding.suggestion and finding.path:
        first, last, text = finding.suggestion
        replacement = {
            "deletedRegion": {"startLine": first, "startColumn": 1, "endLine": last + 1, "endColumn": 1},
            "insertedContent": {"text": text.removesuffix("\n") + "\n" if text else ""},
        }
        change = {"artifactLocation": _artifact(finding.path), "replacements": [replacement]}
        result["fixes"] = [{"description": _message(finding.fix), "artifactChanges": [change]}]
    return result


def _notification(item: Unchecked) -> Json:
    located = {"locations": [_location(item.path, None)]} if item.path else {}
    return {"level": "warning", "message": _message(f"Not checked. {item.reason}"), **located}


def _message(text: str) -> Json:
    """Square brackets would make an embedded link (section 3.11.6 of the standard)."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", visible(text).strip())}


def _location(path: str, line: int | None) -> Json:
    return {"physicalLocation": {"artifactLocation": _artifact(path), "region": {"startLine": line or 1}}}


def _artifact(path: str) -> Json:
    return {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
