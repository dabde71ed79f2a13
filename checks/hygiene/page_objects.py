"""The files that hold a suite's page objects."""

import re

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.roles import Role
from checks.suite.project import Project

_PLACED = re.compile(r"(?i:(?:^|/)(?:pages|page[-_]?objects?|screens|poms?)/|[._-](?:page|po)\.\w+$)|[a-z]Page\.\w+$")
_CLASS = re.compile(r"\bclass \w|^export (?:const|default) ", re.MULTILINE)


def page_objects(change: Change, head: Project) -> list[str]:
    """The page objects' files at the head. A web application has a `pages` folder too, so they must be test code."""
    placed = [p for p in change.head.paths if _PLACED.search(p) and is_known(p) and change.role(p) is not Role.TEST]
    change.head.load(placed)
    return [path for path in placed if head.is_test_code(path) and _CLASS.search(head.text(path))]
