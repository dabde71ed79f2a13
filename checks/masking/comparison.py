"""What the `masking` rules take."""

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from checks.core.change import Change
from checks.core.finding import Finding
from checks.core.rule import Catalogue
from checks.masking.explain.product import ProductChange, product_change
from checks.masking.loss import Loss
from checks.masking.losses import losses
from checks.suite.suites import Suites

if TYPE_CHECKING:
    from checks.specs.clarifications import Clarification


class Comparison:
    """The tests of a change beside their old selves. Each part is worked out when it is first asked for."""

    def __init__(self, change: Change, suites: Suites) -> None:
        self.change = change
        self.suites = suites

    @cached_property
    def losses(self) -> list[Loss]:
        return losses(self.change, self.suites, lambda: self.product)

    @cached_property
    def product(self) -> ProductChange:
        return product_change(self.change, self.suites)

    @cached_property
    def clarifications(self) -> "tuple[Clarification, ...]":
        from checks.specs.files import clarifications

        return clarifications(self.change)


class Masking(NamedTuple):
    change: Change
    comparison: Comparison
    fixture_losses: list[tuple[str, Finding]]  # each with the id of its rule
    catalogue: Catalogue
