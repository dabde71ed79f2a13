"""How alike two sets of terms are, and the few degrees of it that judging a change relies on."""

from collections.abc import Set

NEARLY_ALL = 0.9
MOST = 0.75
ALIKE = 0.6
RELATED = 0.33
SHORT = 3  # letters. A name or value this short may be in two places by chance.
TELLING = 8  # letters. A value this long seldom is.


def likeness(one: Set[str], other: Set[str]) -> float:
    """From 0 for nothing in common to 1 for the same."""
    return 2 * len(one & other) / (len(one) + len(other)) if one or other else 0


def are_alike(one: Set[str], other: Set[str]) -> bool:
    return likeness(one, other) >= ALIKE


def are_related(one: Set[str], other: Set[str]) -> bool:
    return likeness(one, other) >= RELATED


def is_mostly_in(part: Set[str], whole: Set[str]) -> bool:
    return len(part & whole) >= MOST * len(part)


def is_short(text: str) -> bool:
    return len(text) <= SHORT


def is_telling(text: str) -> bool:
    return len(text) >= TELLING
