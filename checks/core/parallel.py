"""Sharing the engine's own work among the cores, for changes and suites of many files."""

import gc
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from checks.core import isolation
from checks.core.child import Child, Line, can_fork, cores, stirred
from checks.core.errors import CannotRun

T = TypeVar("T")
R = TypeVar("R")

_FEWEST_ITEMS = 3
_MOST_PROCESSES = 8  # each holds a batch of parsed files, so memory grows with them
_POLL_SECONDS = 60


def on_all_cores(job: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Like `map`. The job runs in forks, so only its result comes back, and it should take a good part of a second.

    With too few items, or where forking is unsafe, it runs here.
    """
    count = min(cores(), _MOST_PROCESSES, len(items))
    if count < 2 or len(items) < _FEWEST_ITEMS or not can_fork():
        yield from map(job, items)
        return
    waiting = list(range(len(items)))[::-1]
    idle: list[Child] = []
    busy: dict[Child, int] = {}
    done: dict[int, R] = {}
    try:
        idle.extend(Child(partial(_work, job, items)) for _ in range(count))
        for turn in range(len(items)):
            while turn not in done:
                for child in stirred(busy, _POLL_SECONDS) if busy else ():
                    done[busy[child]] = _result(child)
                    del busy[child]
                    idle.append(child)
                while waiting and idle:
                    child = idle.pop()
                    busy[child] = waiting.pop()
                    with suppress(BrokenPipeError):  # its death shows when the answer is read
                        child.line.send(pickle.dumps(busy[child]))
            yield done.pop(turn)
    finally:
        for child in (*idle, *busy):
            child.kill()


def _work(job: Callable[[T], object], items: Sequence[T], line: Line) -> None:
    isolation.keep_to_one_core()
    gc.freeze()  # what it inherits then stays in pages that it shares with its parent
    while (question := line.receive()) is not None:
        try:
            answer = pickle.dumps(job(items[pickle.loads(question)]))
        except Exception as error:
            answer = pickle.dumps(error)
        line.send(answer)


def _result(child: Child) -> Any:
    answer = child.line.receive()
    if answer is None:
        raise CannotRun("A process that was reading the tests died, perhaps for lack of memory. Try again.")
    result = pickle.loads(answer)
    if isinstance(result, Exception):
        raise result
    return result
