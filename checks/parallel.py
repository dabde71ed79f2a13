"""Sharing the engine's own work among the cores, for changes of many files."""

import pickle
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeVar

from checks import isolation
from checks.child import Child, Line, can_fork, cores
from checks.errors import CannotRun

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 8  # each holds a batch of parsed files, so memory grows with them


def in_shares(job: Callable[[Sequence[T]], R], items: Sequence[T], least: int) -> list[R]:
    """Give each core a run of at least `least` items. The job runs in a fork, so only its result comes back.

    With too few items, or where forking is unsafe, it runs here on them all.
    """
    count = min(cores(), _MOST_PROCESSES, len(items) // least)
    if count < 2 or not can_fork():
        return [job(items)]
    size = -(-len(items) // count)
    with ExitStack() as stack:
        children = []
        for start in range(0, len(items), size):
            children.append(Child(partial(_work, job, items[start : start + size])))
            stack.callback(children[-1].kill)
        return [_result(child) for child in children]


def _work(job: Callable[[T], object], share: T, line: Line) -> None:
    isolation.keep_to_one_core()
    try:
        answer = pickle.dumps(job(share))
    except Exception as error:
        answer = pickle.dumps(error)
    line.send(answer)


def _result(child: Child) -> Any:
    answer = child.line.receive()
    if answer is None:
        raise CannotRun("A process that was checking this change died, perhaps for lack of memory. Try again.")
    result = pickle.loads(answer)
    if isinstance(result, Exception):
        raise result
    return result
