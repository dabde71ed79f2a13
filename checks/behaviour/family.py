"""The `behaviour` family: what the tests now expect."""

from checks.core.finding import Finding
from checks.core.rule import Family, Reading

FAMILY = Family("behaviour", "What the tests now expect.", "checks.behaviour.rules")


def read(changes: list[Finding]) -> Reading:
    """`changes` are the expectations that moved with the product, as other families found them."""
    if not changes:
        return Reading(FAMILY, idle="No expected value, input or snapshot changed with the product.")
    return Reading(FAMILY, changes)
