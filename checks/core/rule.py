"""What a rule is, and the catalogue of them, which is derived from each family's `rules` package."""

import importlib
import os
from collections.abc import Callable, Iterable
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from checks.core.finding import Finding, Severity, Table, TestCounts, Unchecked

if TYPE_CHECKING:
    from checks.core.change import Change
    from checks.core.config.model import Config

Report = Finding | Unchecked | Table | TestCounts
Judge = Callable[["Change"], Iterable[Report]]

_CHECKS = os.path.dirname(os.path.dirname(__file__))


class Family(NamedTuple):
    """A family's `rules` package names one of these `FAMILY`.

    Every check imports that package, so it stays light. Its other modules are imported when the family has work.
    """

    name: str
    summary: str
    order: int
    idle: Callable[["Change"], str | None]  # None where it has work; else what would switch it on
    notes: Judge | None = None  # what it could not check, and its tables; asked even when it is idle


class Rule(NamedTuple):
    id: str
    standard: Severity
    pipeline: Severity
    summary: str  # when it fires, in one sentence
    explanation: str  # why that counts, what is clean, and what to do
    judge: Judge
    wanted: Callable[["Config"], bool] | None  # a setting that gives it its pipeline severity in any preset

    @property
    def family(self) -> str:
        return self.id.partition(".")[0]


_rules: dict[str, Rule] = {}


def rule(
    rule_id: str,
    standard: Severity,
    pipeline: Severity | None = None,
    wanted: Callable[["Config"], bool] | None = None,
) -> Callable[[Judge], Judge]:
    """Declare a rule. Its docstring is what `truegreen explain` prints: one sentence, then the reasons."""

    def declare(judge: Judge) -> Judge:
        paragraphs = [" ".join(part.split()) for part in (judge.__doc__ or "").split("\n\n")]
        in_pipeline = standard if pipeline is None else pipeline
        explanation = "\n\n".join(paragraphs[1:])
        _rules[rule_id] = Rule(rule_id, standard, in_pipeline, paragraphs[0], explanation, judge, wanted)
        return judge

    return declare


@cache
def families() -> tuple[Family, ...]:
    return tuple(sorted((package.FAMILY for package in _packages().values()), key=lambda family: family.order))


@cache
def _packages() -> dict[str, ModuleType]:
    """Each family's `rules` package, by the family's name."""
    folders = [name for name in _modules(_CHECKS) if os.path.isdir(os.path.join(_CHECKS, name, "rules"))]
    packages = (importlib.import_module(f"checks.{folder}.rules") for folder in folders)
    return {package.FAMILY.name: package for package in packages}


@cache
def rules_of(family: str) -> tuple[Rule, ...]:
    package = _packages()[family]
    for name in _modules(package.__path__[0]):
        importlib.import_module(f"{package.__name__}.{name}")
    return tuple(sorted((found for found in _rules.values() if found.family == family), key=lambda found: found.id))


def all_rules() -> tuple[Rule, ...]:
    return tuple(found for family in families() for found in rules_of(family.name))


def find_rule(rule_id: str) -> Rule | None:
    name = rule_id.partition(".")[0]
    if all(family.name != name for family in families()):
        return None
    return next((found for found in rules_of(name) if found.id == rule_id), None)


def _modules(folder: str) -> list[str]:
    return sorted(name.removesuffix(".py") for name in os.listdir(folder) if name[0] not in "_.")
