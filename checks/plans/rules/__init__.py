"""Test phases run with nobody there."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from checks.core.finding import Unchecked
from checks.core.rule import Family
from checks.plans.paths import may_be_plan

if TYPE_CHECKING:
    from checks.core.change import Change


def _idle(change: "Change") -> str | None:
    if any(file.head and may_be_plan(path, change.config) for path, file in change.files.items()):
        return None
    return "No plan changed. Plans are in .claude/specs/*/plans/, or where `paths.plans` says."


def _notes(change: "Change") -> Iterator[Unchecked]:
    if _idle(change) is None:
        from checks.plans.changes import changed_plans

        yield from change.derive(changed_plans).unchecked


FAMILY = Family("plan", "Test phases run with nobody there.", 30, _idle, _notes)
