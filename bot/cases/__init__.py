"""Case adapters: the test management systems that hold written cases and take results.

Every `check` imports this module, so the adapters load only when a rule asks for a remote case. The engine reads
Markdown cases itself.
"""

import os
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from checks.core.change import Change

if TYPE_CHECKING:
    from checks.core.cases import CaseSource


def open_cases(change: Change) -> "CaseSource":
    """The remote source that the base branch names, with the credentials of whoever runs the command."""
    return _open(None, change)


def granted_cases(repository: str) -> "Callable[[Change], CaseSource]":
    """The App's form of `open_cases`: only what its operator grants to this "owner/name" can be opened."""
    return partial(_open, repository)


def _open(repository: str | None, change: Change) -> "CaseSource":
    from bot.cases.adapters import connect
    from checks.specs.cases.automation import automation_in

    return connect(automation_in(change.tip), os.environ, repository)
