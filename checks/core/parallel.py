"""Sharing the engine's own work among the cores, for changes and suites of many files."""

from collections.abc import Callable, Iterator, Sequence
from typing import NoReturn, TypeVar

from checks.core.child import can_fork
from checks.core.errors import CannotRun
from checks.core.isolation import allowed_cores

T = TypeVar("T")
R = TypeVar("R")

_FEWEST_ITEMS = 3
_MOST_PROCESSES = 8  # each holds a batch of parsed files, so memory grows with them


def on_all_cores(job: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Like `map`. The job runs in forks, so only its result comes back, and it should take a good part of a second.

    With too few items, or where forking is unsafe, it runs here.
    """
    processes = min(allowed_cores(), _MOST_PROCESSES)
    if processes < 2 or len(items) < _FEWEST_ITEMS or not can_fork():
        return map(job, items)
    from checks.core.process_pool import map_in_forks

    return map_in_forks(job, items, processes, on_death=_give_up)


def _give_up(_: object) -> NoReturn:
    raise CannotRun("A process that was reading the tests died, perhaps for lack of memory. Try again.")
