"""The `additive` family: shared test code only grows."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.roles import Role
from checks.core.rule import Family, Reading
from checks.suite.suites import Suites

if TYPE_CHECKING:
    from checks.additive.reruns import Reruns
    from checks.results.head_results import HeadResults

FAMILY = Family("additive", "Shared test code only grows.", "checks.additive.rules")


class SharedCode:
    """What the `additive` rules take."""

    def __init__(self, change: Change, suites: Suites, covering: Mapping[str, str], ci: "HeadResults | None") -> None:
        self.change = change
        self.suites = suites
        self.covering = covering  # each test file that a spec extends, with that spec's path
        self.ci = ci

    @cached_property
    def reruns(self) -> "Reruns":
        from checks.additive.reruns import Reruns

        return Reruns(self.change, self.suites, self.ci)


def read(change: Change, suites: Suites, covering: Mapping[str, str], ci: "HeadResults | None") -> Reading:
    if not any(file.base and _may_be_shared(change, path) for path, file in change.files.items()):
        idle = "It checks edits to helpers, fixtures, page objects and the files under `additive.paths`."
        return Reading(FAMILY, idle=idle)
    return Reading(FAMILY, SharedCode(change, suites, covering, ci))


def _may_be_shared(change: Change, path: str) -> bool:
    """A page object may lie anywhere, so only its text tells it from product code."""
    role = change.role(path)
    may_hold_helpers = role is Role.TEST or (role in (Role.SUPPORT, Role.PRODUCT) and is_known(path))
    return may_hold_helpers or change.config.protected.match(path)
