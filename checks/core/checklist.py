"""Rules at work outside a change: on a whole document for `truegreen lint`, or on a run for `truegreen tdd`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

from checks.core.config.model import Config
from checks.core.finding import Finding
from checks.core.rule import Judge, Report, rules_of
from checks.engine import settle

T = TypeVar("T")
Faults = Callable[[T], Iterable[Finding]]


class Checklist(Generic[T]):
    """The rules of one family that can judge a T by itself. Each puts itself on the list, in its own module."""

    def __init__(self, family: str) -> None:
        self._family = family
        self._faults: dict[Judge, Faults[T]] = {}

    def add(self, rule: Judge) -> Callable[[Faults[T]], Faults[T]]:
        """Decorate the function that gives this rule's findings on one T."""

        def keep(faults: Faults[T]) -> Faults[T]:
            self._faults[rule] = faults
            return faults

        return keep

    def apply(self, things: Sequence[T], config: Config) -> Iterator[Report]:
        """Every listed rule's findings, with their severities and ids."""
        for rule in rules_of(self._family):
            if faults := self._faults.get(rule.judge):
                yield from settle(rule, (found for thing in things for found in faults(thing)), config)
