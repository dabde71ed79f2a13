"""Shared test code only grows."""

from typing import TYPE_CHECKING

from checks.core.conventions import is_known
from checks.core.roles import Role
from checks.core.rule import Family

if TYPE_CHECKING:
    from checks.core.change import Change


def _idle(change: "Change") -> str | None:
    for path, file in change.files.items():
        role = change.role(path)
        # A page object may lie anywhere, so only its text tells it from product code.
        if file.base and (role is Role.TEST or (role in (Role.SUPPORT, Role.PRODUCT) and is_known(path))):
            return None
        if file.base and change.config.protected.match(path):
            return None
    return "It checks edits to helpers, fixtures, page objects and the files under `additive.paths`."


FAMILY = Family("additive", "Shared test code only grows.", 20, _idle)
