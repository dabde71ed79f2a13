"""The keys by which a job or a step may fail, is tried again or waits on a condition. Services spell them alike."""

import re

from checks.ci.files.setting import Setting
from checks.ci.model import BypassKind, CiStep, FileLine, retrying

_FORGIVING = re.compile(
    r"(?i)(continue_?on_?error|soft_fail|allow_failures?|ignore_error): (true|yes|(\d+ )*1\b.*|\*)|failure: ignore"
)
_OFF = re.compile(r"(?i)(enabled|condition|if): false|skip: true|(when|trigger): (manual|never|on_fail)")
_CONDITIONS = ("if", "when", "condition", "only", "only_if", "except", "skip", "rules", "filters", "branches", "pr")
_LETS_THROUGH = re.compile(r"(?i)(merge|pull)_?request|always|on_success|succeeded\w*\(\)$|: true|^skip: false")
_RETRIES = ("retryCountOnTaskFailure", "max_auto_reruns")


def with_keys(step: CiStep, node: Setting) -> CiStep:
    """A step, under what the keys of its own node, or of a job or stage around it, say."""
    for key, value in node.keyed.items():
        scalars = (inner.text for _, inner in value.walk()) if key not in ("jobs", "stages", "steps") else ()
        written, place = f"{key}: {' '.join(filter(None, scalars))}", FileLine(step.place.path, value.line)
        if _FORGIVING.fullmatch(written):
            step = step.bypassed(BypassKind.FORGIVEN, f"{key}: true" if value.keyed else written, place)
        elif _OFF.fullmatch(written):
            step = step.bypassed(BypassKind.NEVER, written, place)
        elif key in _CONDITIONS and _may_hold_back(key, value, written):
            step = step.bypassed(BypassKind.SWITCHED, written, place)
        elif key in _RETRIES:
            step = step._replace(options=(*step.options, retrying(value.text, written, place)))
    variables = {**step.variables, **node["variables"].texts, **node["env"].texts, **node["environment"].texts}
    return step._replace(variables=variables)


def _may_hold_back(key: str, condition: Setting, written: str) -> bool:
    """Whether a condition may keep a job from a pull request. Azure's `pr` only lists the branches to merge into."""
    if condition.find("script") or condition.keyed.keys() == {"tags"}:  # Bitbucket's own pipelines, or more tags
        return False
    if any(condition.find(paths) for paths in ("changes", "paths", "path", "changesets")):
        return True
    if key == "pr":
        return condition.text == "none"
    return key == "except" or "!=" in written or not _LETS_THROUGH.search(written)


def joined(lines: list[Setting]) -> str:
    """A list of commands as the one script that it becomes, each on its own line of the file where that can be."""
    script, row = "", lines[0].line - 1
    for line in lines:
        down = line.line - row if 0 < line.line - row < 50 else 1
        script += "\n" * down + line.text
        row += down + line.text.count("\n")
    return script[1:]
