"""What a rule and a family of rules are, and the catalogue that finds a rule by its id."""

import importlib
import os
from collections.abc import Callable, Iterable
from functools import cache, partial, wraps
from typing import Any, NamedTuple, TypeVar

from checks.core.finding import Finding, Severity, Table, TestCounts, Unchecked

T = TypeVar("T")
R = TypeVar("R")

Report = Finding | Unchecked | Table | TestCounts
Faults = Callable[[T], Iterable[Finding]]


class Rule(NamedTuple):
    id: str
    standard: Severity
    pipeline: Severity
    summary: str  # when it fires, in one sentence
    explanation: str  # why that counts, what is clean, and what to do
    judge: Callable[[Any], Iterable[Report]]  # it takes the value of its family's `Reading`
    with_gate: bool  # it has its pipeline severity in any preset that asks for an independent verdict
    alone: dict[type, Callable[[Any], Iterable[Any]]]  # see `also_judges`

    @property
    def family(self) -> str:
        return self.id.partition(".")[0]

    def also_judges(self, kind: type[T]) -> Callable[[Callable[[T], Iterable[R]]], Callable[[T], Iterable[R]]]:
        """Decorate the function that applies this rule to one thing with no change around it.

        With `@status.also_judges(Spec)`, `truegreen lint` applies `spec.status` to a spec.
        """
        return lambda faults: self.alone.setdefault(kind, faults)

    def faults_in(self, thing: object) -> Iterable[Any]:
        """What the function that `also_judges` this type gives, or nothing if the rule has none."""
        faults = self.alone.get(type(thing))
        return faults(thing) if faults else ()


def rule(
    rule_id: str, standard: Severity, pipeline: Severity | None = None, with_gate: bool = False
) -> Callable[[Callable[[Any], Iterable[Report]]], Rule]:
    """Make a function a rule. Its docstring is what `truegreen explain` prints: one sentence, then the reasons."""

    def declare(judge: Callable[[Any], Iterable[Report]]) -> Rule:
        summary, *reasons = (" ".join(part.split()) for part in (judge.__doc__ or "").split("\n\n"))
        in_pipeline = standard if pipeline is None else pipeline
        return Rule(rule_id, standard, in_pipeline, summary, "\n\n".join(reasons), judge, with_gate, {})

    return declare


def rules_about(
    kind: type[T], within: Callable[[Any, Faults[T]], Iterable[Report]]
) -> Callable[[str, Severity], Callable[[Callable[[T], Iterable[Any]]], Rule]]:
    """A decorator like `rule`, for functions that judge one thing of a kind, such as one phase of a plan.

    `within(value, faults)` applies such a function to the things in a family's value. The rule `also_judges` the kind.
    """

    def declare(rule_id: str, severity: Severity, faults: Faults[T]) -> Rule:
        made = rule(rule_id, severity)(wraps(faults)(lambda value: within(value, faults)))
        made.also_judges(kind)(faults)
        return made

    return lambda rule_id, severity: partial(declare, rule_id, severity)


class Family(NamedTuple):
    """The rules whose ids start with one name."""

    name: str
    summary: str
    package: str  # its modules hold the rules, and are imported only when those are asked for

    @property
    def rules(self) -> tuple[Rule, ...]:
        return _rules_in(self.package)


@cache
def _rules_in(package: str) -> tuple[Rule, ...]:
    names = [name for name in os.listdir(importlib.import_module(package).__path__[0]) if name[0] not in "_."]
    modules = [importlib.import_module(f"{package}.{name.removesuffix('.py')}") for name in names]
    found = {value.id: value for module in modules for value in vars(module).values() if isinstance(value, Rule)}
    return tuple(found[rule_id] for rule_id in sorted(found))


class Reading(NamedTuple):
    """What one family makes of a change, before its rules run."""

    family: Family
    value: object = None  # what each of its rules takes
    notes: Iterable[Report] = ()  # its tables and what it could not check; the engine iterates them after the rules
    idle: str | None = None  # where it has no work: what would give it some


class Catalogue(NamedTuple):
    """All the families, in the order in which results show them."""

    families: tuple[Family, ...]

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(each for family in self.families for each in family.rules)

    def find(self, rule_id: str) -> Rule | None:
        """The rule with this id. Only its own family's rules are imported."""
        named = (family for family in self.families if family.name == rule_id.partition(".")[0])
        return next((each for family in named for each in family.rules if each.id == rule_id), None)

    def has(self, name: str) -> bool:
        """Whether a name is a family's or a rule's."""
        return any(family.name == name for family in self.families) or self.find(name) is not None
