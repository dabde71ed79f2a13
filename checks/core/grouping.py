"""Grouping values that are not sorted, which `itertools.groupby` cannot."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")
K = TypeVar("K")


def grouped_by(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """The items under each key. Keys and items keep the order in which they came."""
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def gathered(pairs: Iterable[tuple[K, T]]) -> dict[K, list[T]]:
    """The values that come with each key, for items that have several keys or none."""
    return {key: [value for _, value in group] for key, group in grouped_by(pairs, lambda pair: pair[0]).items()}
