"""Evidence that a dependency moved, so that what it gives may have changed with no edit to the product."""

import re
from collections.abc import Mapping

from checks.core.finding import Location
from checks.masking.evidence.evidence import Evidence

MANIFEST = (
    r"(^|/)(package\.json|pyproject\.toml|setup\.(py|cfg)|[\w-]*requirements[\w/-]*\.(txt|in)|go\.mod|Cargo\.toml"
    r"|Gemfile|[\w-]+\.(gemspec|csproj|props)|pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml|composer\.json)$"
)
_VERSION = re.compile(r"\d+(\.\d+)+[\w.+-]*")
_NAME = re.compile(r"[A-Za-z][\w-]{2,}")
_NO_NAME = {"version", "github", "com", "org", "include", "packagereference", "implementation", "gem", "require"}


def moved_dependencies(path: str, was: str, now: str) -> dict[str, Location]:
    """The words that name a dependency, on each line of a manifest that changes only in a version."""
    before = set(was.split("\n"))
    unversioned = {_VERSION.sub("", line) for line in before}
    moved: dict[str, Location] = {}
    for number, line in enumerate(now.split("\n"), 1):
        if line not in before and _VERSION.sub("", line) in unversioned:
            names = (name for name in _NAME.findall(line) if name.lower() not in _NO_NAME)
            moved |= dict.fromkeys(names, Location(path, number, number))
    return moved


def dependency_moved(moved: Mapping[str, Location], code: list[str]) -> Evidence | None:
    """`code` are the texts of the test's file and of the product."""
    for name, location in moved.items():
        if any(name in text or name.replace("-", "_") in text for text in code):
            return Evidence(f"{location.path} changes the version of {name}.", location)
    return None
