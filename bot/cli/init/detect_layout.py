"""Finding a repository's page objects, fixtures and plans."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from checks.core.config.patterns import literal
from checks.core.roles import Role, is_code, role_of

_SHARED_FOLDER = re.compile(r"(?:^|/)(?:pages|page[-_]?objects?|_{0,2}fixtures_{0,2}|testFixtures)/", re.IGNORECASE)
_SHARED_FILE = re.compile(r"(?:^|[/._-])(?:po|page|fixtures?)\.\w+$|(?:^|/)conftest\.py$|[a-z]Page\.\w+$")
_THIRD_PARTY = re.compile(r"(?:^|/)(?:node_modules|vendor|third[-_]party|site-packages)/")
_PLANS = re.compile(r"(?:^|/)plans/")
# A web application has a `pages` folder too, so outside test folders the content decides.
_DRIVER = re.compile(rb"@playwright/test|playwright\.a?sync_api|selenium|Selenium|@wdio/|\bcy\.(?:get|visit)\(")
_HEAD_BYTES = 32_768
_MOST_ALIKE = 3


class Layout(NamedTuple):
    shared: tuple[str, ...]  # patterns for page objects and fixtures
    plans: tuple[str, ...]


def detect_layout(root: Path, paths: Iterable[str]) -> Layout:
    own = sorted(path for path in paths if path.isprintable() and not _THIRD_PARTY.search(path))
    return Layout(_shared(root, own), _plans(own))


def _shared(root: Path, paths: Sequence[str]) -> tuple[str, ...]:
    folders: dict[str, list[str]] = {}
    for path in paths:
        if found := _SHARED_FOLDER.search(path):
            folders.setdefault(path[: found.end()], []).append(path)
    protected = tuple(folder for folder, files in folders.items() if _is_shared(root, folder, files))
    loose: dict[str, list[str]] = {}
    for path in paths:
        if _SHARED_FILE.search(path) and role_of(path) is Role.SUPPORT and not path.startswith(protected):
            loose.setdefault(path.rpartition("/")[2], []).append(path)
    patterns = [*map(literal, protected)]
    for name, alike in loose.items():
        patterns += map(literal, alike) if len(alike) <= _MOST_ALIKE else [f"**{literal(name)}"]
    return tuple(patterns)


def _is_shared(root: Path, folder: str, files: Sequence[str]) -> bool:
    roles = [role_of(path) for path in files]
    if "fixtures" not in folder.lower() and (Role.TEST in roles or not any(map(is_code, files))):
        return False  # the tests of an application's pages, or pages to load
    if Role.PRODUCT not in roles:
        return Role.SUPPORT in roles or Role.TEST_DATA in roles
    code = [path for path in files if is_code(path)][:20]
    testing = [path for path in code if role_of(path) is Role.SUPPORT or _drives_a_browser(root / path)]
    return bool(code) and 2 * len(testing) >= len(code)


def _drives_a_browser(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return _DRIVER.search(file.read(_HEAD_BYTES)) is not None


def _plans(paths: Sequence[str]) -> tuple[str, ...]:
    """Patterns for the plan folders. One such as `specs/*/plans/` covers the tasks to come as well."""
    matches = (_PLANS.search(path) for path in paths if path.lower().endswith(".md"))
    siblings: dict[str, list[str]] = {}
    for folder in dict.fromkeys(found.string[: found.end()] for found in matches if found):
        siblings.setdefault("/".join(folder.split("/")[:-3]), []).append(folder)
    patterns: list[str] = []
    for parent, folders in siblings.items():
        one_a_task = parent and (len(folders) > 1 or parent.endswith("specs"))
        patterns += [f"{literal(parent)}/*/plans/"] if one_a_task else map(literal, folders)
    return tuple(patterns)
