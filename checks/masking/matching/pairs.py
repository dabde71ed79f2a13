"""Pairing the items of two lists one to one, in time that follows their length."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T", bound=Hashable)

_NEIGHBOURS = 25  # on either side


class Option(NamedTuple, Generic[T]):
    score: float
    old: T
    new: T


def equal_pairs(olds: Sequence[T], news: Sequence[T], key: Callable[[T], Hashable]) -> list[tuple[T, T]]:
    """The items with equal keys, first with first."""
    waiting: dict[Hashable, deque[T]] = defaultdict(deque)
    for new in news if olds else ():
        waiting[key(new)].append(new)
    return [(old, queue.popleft()) for old in olds if (queue := waiting.get(key(old)))] if waiting else []


def neighbours(olds: Sequence[T], news: Sequence[T]) -> Iterator[tuple[T, T]]:
    """Each old item with the new ones near its own position. For short lists, that is every one."""
    for position, old in enumerate(olds):
        middle = position * len(news) // len(olds)
        yield from ((old, new) for new in news[max(middle - _NEIGHBOURS, 0) : middle + _NEIGHBOURS])


def best_pairs(options: Iterable[Option[T]], least: float) -> list[tuple[T, T]]:
    """The best options first, with each item in one pair at most."""
    pairs, taken = [], set[T]()
    for score, old, new in sorted(options, key=lambda option: -option.score):
        if score >= least and old not in taken and new not in taken:
            taken |= {old, new}
            pairs.append((old, new))
    return pairs
