"""Finding a repository's folders of plans."""

import re
from collections.abc import Iterable

from checks.core.config.patterns import literal
from checks.core.grouping import grouped_by

_THIRD_PARTY = re.compile(r"(?:^|/)(?:node_modules|vendor|third[-_]party|site-packages)/")
_PLANS = re.compile(r"(?:^|/)plans/")


def detect_plans(paths: Iterable[str]) -> tuple[str, ...]:
    """Patterns for the plan folders. One such as `specs/*/plans/` covers the tasks to come as well."""
    own = sorted(path for path in paths if path.isprintable() and not _THIRD_PARTY.search(path))
    matches = (_PLANS.search(path) for path in own if path.lower().endswith(".md"))
    all_folders = dict.fromkeys(found.string[: found.end()] for found in matches if found)
    siblings = grouped_by(all_folders, lambda folder: "/".join(folder.split("/")[:-3]))
    patterns: list[str] = []
    for parent, folders in siblings.items():
        one_a_task = parent and (len(folders) > 1 or parent.endswith("specs"))
        patterns += [f"{literal(parent)}/*/plans/"] if one_a_task else map(literal, folders)
    return tuple(patterns)
