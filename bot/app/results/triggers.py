"""Whether an event starts a workflow, by the filters under its `on`."""

import re
from collections.abc import Sequence

from checks.ci.files.setting import Setting
from checks.ci.runs.services.triggers import triggers_of

_ON_NEW_COMMITS = ("opened", "synchronize", "checks_requested")
_TOKEN = re.compile(r"\*\*/|\*\*|\\.|\[[\w-]+\]|.")
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "?", "+": "+"}


def starts(workflow: Setting, event: str, branch: str, files: Sequence[str]) -> bool:
    """`branch` is the one pushed to, or the base of a pull request or a merge group."""
    filters = triggers_of(workflow).get(event)
    if filters is None:
        return False
    if filters["types"] and not any(item.text in _ON_NEW_COMMITS for item in filters["types"].items):
        return False
    has_tags, has_branches = (filters[kind] or filters[f"{kind}-ignore"] for kind in ("tags", "branches"))
    if has_tags and not has_branches:
        return False
    return passes(filters, "branches", [branch]) and passes(filters, "paths", files)


def passes(filters: Setting, kind: str, names: Sequence[str]) -> bool:
    """Whether some name gets through an event's filter of this kind: `paths` or `paths-ignore`, say."""
    is_wanted = bool(filters[kind])
    texts = [item.text for item in (filters[kind] or filters[f"{kind}-ignore"]).items]
    last_first = [(_pattern(text.removeprefix("!")), not text.startswith("!")) for text in reversed(texts)]

    def is_listed(name: str) -> bool:
        return next((is_positive for pattern, is_positive in last_first if pattern.fullmatch(name)), False)

    return not texts or any(is_listed(name) == is_wanted for name in names)


def _pattern(text: str) -> re.Pattern[str]:
    """GitHub's own syntax, in which `?` and `+` count the character before them."""

    def translated(token: str) -> str:
        is_class = token.startswith("[") and token.endswith("]")
        return token if is_class else _WILDCARDS.get(token) or re.escape(token[-1])

    return re.compile("".join(map(translated, _TOKEN.findall(text))))
