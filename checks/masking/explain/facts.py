"""What is known of a change, for explaining its losses."""

from collections.abc import Callable
from typing import NamedTuple

from checks.core.change import Change
from checks.masking.explain.product import ProductChange
from checks.masking.explain.reach import Reach
from checks.masking.explain.reverts import Revert
from checks.suite.suites import Suites


class Facts(NamedTuple):
    """The callables are costly. Each does its work at the first call."""

    change: Change
    suites: Suites
    reach: Reach
    product: Callable[[], ProductChange]
    reverts: Callable[[], list[Revert]]
    usual_values: Callable[[], dict[str, str]]
    no_longer_listed: Callable[[], list[tuple[str, str]]]
