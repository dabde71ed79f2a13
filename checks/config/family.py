"""The `config` family: truegreen's own configuration stays readable."""

from typing import NamedTuple

from checks.core.change import Change
from checks.core.config.model import CONFIG_PATH
from checks.core.finding import Unchecked
from checks.core.git.snapshot import Snapshot
from checks.core.rule import Catalogue, Family, Reading

FAMILY = Family("config", "truegreen's own configuration stays readable.", "checks.config.rules")

_NEAR_MISSES = (".github/truegreen.yaml", ".truegreen.yml", ".truegreen.yaml", "truegreen.yml", "truegreen.yaml")


class NewConfig(NamedTuple):
    head: Snapshot  # the tree that holds the file
    catalogue: Catalogue  # the rules that it may name


def read(change: Change, catalogue: Catalogue) -> Reading:
    reason = f"truegreen does not read this file. If it is its configuration, name it {CONFIG_PATH}."
    notes = [Unchecked(path, reason) for path in _NEAR_MISSES if path in change.files and change.files[path].head]
    idle = None if CONFIG_PATH in change.files else f"It checks changes to {CONFIG_PATH}."
    return Reading(FAMILY, NewConfig(change.head, catalogue), notes, idle)
