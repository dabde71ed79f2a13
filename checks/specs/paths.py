"""Where specs live, and what their names tell. Every check imports this, so it parses nothing."""

import re

_IN_FOLDER = r"(?i)(?:^|/)test-specs/(?:[^/]+/)*[^_/][^/]*\.(?:md|markdown)\Z"
_ID = r"[A-Za-z][A-Za-z0-9]{0,19}(?:-[A-Za-z]{1,12}){0,2}-[A-Za-z]?[0-9]{1,9}|[A-Za-z]{0,2}[0-9]{1,9}"
_NAME = rf"l[a-z0-9]{{1,12}}_.+_(?:{_ID}|ad-?hoc)\.md"
_LAST_ID = rf"_({_ID})\.\w+\Z|[_-]([A-Z][A-Z0-9]{{1,19}}-[0-9]{{1,9}})[\w-]{{0,40}}\.\w+\Z"


def may_be_spec(path: str) -> bool:
    """Whether a file is where specs are, and is no note. It may still prove to be a case, or a README."""
    return "test-specs/" in path.lower() and re.search(_IN_FOLDER, path) is not None


def has_spec_name(path: str) -> bool:
    return re.fullmatch(_NAME, path.rpartition("/")[2]) is not None


def id_in_name(path: str) -> str | None:
    found = re.search(_LAST_ID, path.rpartition("/")[2])
    return (found[1] or found[2]) if found else None
