"""The classification and the diagnostics that an audit writes. Their keys are public."""

import os
from collections.abc import Iterator
from datetime import datetime, timedelta

import yaml

from checks.audit.model import Category, FaultTarget, FileAudit, Idleness
from checks.audit.suite import Audit
from checks.core.disk import printable
from checks.core.errors import CannotRun
from checks.core.text import counted

_SKILL = "test-classification"
_MODEL = "none"  # no language model takes part
_ADVICE = {
    Idleness.SKIPPED: ("never runs", "never run", "Make them run, or delete them."),
    Idleness.FOCUSED: (
        "is focused, and silences the others",
        "are focused, and silence the others",
        "Remove the focus.",
    ),
    Idleness.MAY_SKIP: ("may skip itself", "may skip themselves", "Make what each needs part of its set-up."),
    Idleness.CHECKS_NOTHING: ("checks nothing", "check nothing", "Check a result in each."),
}


def write_logs(audit: Audit, out: str, now: datetime) -> tuple[str, str]:
    """Write both files, and give their paths. An earlier audit of the same second is kept."""
    try:
        os.makedirs(os.path.join(out, "diagnostics"), exist_ok=True)
        while os.path.lexists(os.path.join(out, name := f"{_SKILL}-{now:%Y%m%d-%H%M%S}.yaml")):
            now += timedelta(seconds=1)
        paths = os.path.join(out, name), os.path.join(out, "diagnostics", name)
        timestamp = now.isoformat(timespec="seconds")
        dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
        for path, content in zip(paths, (_classification, _diagnostics), strict=True):
            with open(path, "w", encoding="utf-8") as file:
                yaml.dump(content(audit, timestamp), file, dumper, sort_keys=False, allow_unicode=True)
    except OSError as error:
        raise CannotRun(f"Cannot write to {out}: {error.strerror}. Choose another folder with --out.") from None
    return paths


def _classification(audit: Audit, timestamp: str) -> dict[str, object]:
    risks = [risk for file in audit.files for risk in _risks(file)]
    return {
        "reviewed_files": [file.path for file in audit.files],
        "metadata": {"skill": _SKILL, "timestamp": timestamp, "target": printable(audit.target), "model": _MODEL},
        "files": [classified(file) for file in audit.files],
        "risks": {"test_management": risks},
        "summary": {
            "total_files": len(audit.files),
            "by_category": {category.value: len(audit.of(category)) for category in Category},
            "total_verification_lines": sum(file.verification for file in audit.files),
            "needs_deep_analysis": sum(file.deep_reason is not None for file in audit.files),
            "test_management_risks": len(risks),
        },
    }


def classified(file: FileAudit) -> dict[str, object]:
    return {
        "path": file.path,
        "category": file.category.value,
        "total_lines": file.total_lines,
        "verification_lines": file.verification,
        "mock_indicators": list(file.indicators),
        "needs_deep_analysis": file.deep_reason is not None,
        "deep_analysis_reason": file.deep_reason,
    }


def _risks(file: FileAudit) -> Iterator[dict[str, str]]:
    for fault in file.faults:
        if fault.of is FaultTarget.FILE:
            yield {"path": file.path, "reason": fault.message, "recommendation": fault.fix}
    for why, (one, several, recommendation) in _ADVICE.items():
        if lines := [str(test.line) for test in file.idle if test.why is why]:
            where = f"line {lines[0]}" if len(lines) == 1 else f"lines {', '.join(lines)}"
            reason = f"{counted(len(lines), 'test')} {one if len(lines) == 1 else several} ({where})."
            yield {"path": file.path, "reason": reason, "recommendation": recommendation}


def _diagnostics(audit: Audit, timestamp: str) -> dict[str, object]:
    return {
        "reviewed_files": [file.path for file in audit.files],
        "diagnostic": {"skill": _SKILL, "timestamp": timestamp, "model": _MODEL},
        "execution": {"files_scanned": audit.scanned},
        "decisions": [_decision(file) for file in audit.files],
        "errors": [{"file": each.path, "reason": each.reason} for each in audit.verdict.unchecked],
    }


def _decision(file: FileAudit) -> dict[str, str]:
    others = [category for category in file.content if category is not file.category]
    doubt = "" if file.tests else " It holds no tests."
    if others:
        doubt = f" Its content includes {' and '.join(others)} tests."
    confidence = "high" if not doubt else "medium" if file.category in file.content else "low"
    return {"file": file.path, "decision": file.category.value, "reason": file.reason + doubt, "confidence": confidence}
