"""truegreen's own configuration stays readable."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from checks.core.config.model import CONFIG_PATH
from checks.core.finding import Unchecked
from checks.core.rule import Family

if TYPE_CHECKING:
    from checks.core.change import Change

_NEAR_MISSES = (".github/truegreen.yaml", ".truegreen.yml", ".truegreen.yaml", "truegreen.yml", "truegreen.yaml")


def _idle(change: "Change") -> str | None:
    return None if CONFIG_PATH in change.files else f"It checks changes to {CONFIG_PATH}."


def _notes(change: "Change") -> Iterator[Unchecked]:
    for path in _NEAR_MISSES:
        if path in change.files and change.files[path].head:
            yield Unchecked(
                path, f"truegreen does not read this file. If it is its configuration, name it {CONFIG_PATH}."
            )


FAMILY = Family("config", "truegreen's own configuration stays readable.", 100, _idle, _notes)
