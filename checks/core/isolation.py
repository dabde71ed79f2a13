"""Running parsers in child processes, because one file can crash a grammar or hang it."""

import gc
import os
import pickle
import signal
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from checks.core.child import Child, Line, cores, stirred
from checks.core.limits import PARSE_SECONDS

T = TypeVar("T")
R = TypeVar("R")

# The limit counts processor time, so that a busy machine gives the same verdict. This bounds waiting as well.
_PATIENCE = 6
_MOST_IDLE = 4  # children kept between rounds; a server's workers live long, and each child holds its grammars
_most_busy = 0

_chores: list[Callable[[], object]] = []
_idle: list[Child] = []
os.register_at_fork(after_in_child=_idle.clear)
os.register_at_fork(after_in_child=_chores.clear)


class Failed(NamedTuple):
    reason: str


def run_each(job: Callable[[T], R], items: Iterable[T]) -> list[R | Failed]:
    """Apply a module-level function to each item, on all cores. An item that fails costs only its own result."""
    pending = list(enumerate(items))[::-1]
    results: list[Any] = [None] * len(pending)
    seconds, most = PARSE_SECONDS.value, _most_busy or cores()
    busy: dict[Child, tuple[int, float]] = {}  # its item's index, and its deadline
    try:
        while pending or busy:
            while pending and len(busy) < most:
                index, item = pending.pop()
                child = _take()
                busy[child] = (index, time.monotonic() + seconds * _PATIENCE)
                with suppress(BrokenPipeError):  # its death shows when the answer is read
                    child.line.send(pickle.dumps((job, item, seconds)))
            while _chores and not stirred(busy, 0):
                _chores.pop(0)()
            ready = stirred(busy, min(deadline for _, deadline in busy.values()) - time.monotonic())
            for child, (index, deadline) in list(busy.items()):
                if child in ready or time.monotonic() >= deadline:
                    del busy[child]
                    results[index] = _collect(child, seconds, answered=child in ready)
    finally:
        for child in busy:
            child.kill()
        with suppress(IndexError):
            while len(_idle) > _MOST_IDLE:
                _idle.pop().kill()
    return results


def run(job: Callable[[T], R], item: T) -> R | Failed:
    return run_each(job, [item])[0]


def meanwhile(*chores: Callable[[], object]) -> None:
    """Short jobs to do, in order, whenever this process would only wait for its parsers. Some may never be done."""
    _chores.extend(chores)


def keep_to_one_core() -> None:
    """For a process that is one of several."""
    global _most_busy
    _most_busy = 1


def _take() -> Child:
    with suppress(IndexError):
        while stirred([child := _idle.pop()], 0):  # an idle child stirs only when it dies
            child.kill()
        return child
    return Child(_serve)


def _collect(child: Child, seconds: int, answered: bool) -> object:
    answer = child.line.receive() if answered else None
    if answer is not None:
        _idle.append(child)
        return pickle.loads(answer)
    if child.kill() == -signal.SIGPROF or not answered:
        return Failed(f"Parsing took more than {seconds} s. Split the file, or raise {PARSE_SECONDS.variable}.")
    return Failed("It crashes the parser.")


def _serve(line: Line) -> None:
    """A child's whole life. It ends when the parent closes the pipe or dies."""
    low, high = sorted((line.incoming, line.outgoing))
    for first, last in ((0, low), (low + 1, high), (high + 1, 1 << 16)):
        if first < last:
            os.closerange(first, last)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGPROF):
        signal.signal(number, signal.SIG_DFL)
    gc.set_threshold(1_000_000)  # a tree is many small tuples and no cycles, so collecting often is wasted
    gc.freeze()
    while (question := line.receive()) is not None:
        job, item, seconds = pickle.loads(question)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        answer = _attempt(job, item)
        signal.setitimer(signal.ITIMER_PROF, 0)
        line.send(answer)


def _attempt(job: Callable[[Any], object], item: object) -> bytes:
    try:
        return pickle.dumps(job(item))
    except RecursionError:
        return pickle.dumps(Failed("It is nested too deeply to parse."))
    except Exception as error:
        return pickle.dumps(Failed(f"It defeats the parser ({type(error).__name__}: {error})."))
