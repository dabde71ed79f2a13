"""Running parsers in child processes, because one file can crash a grammar or hang it.

`run_each` starts its children and ends them. Inside `with Parsers():` the calls share children instead, which end
with the block.
"""

import os
import pickle
import signal
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, NamedTuple, Self, TypeVar

from checks.core.child import Channel, Child, cores, ready
from checks.core.limits import PARSE_SECONDS

T = TypeVar("T")
R = TypeVar("R")

# The limit counts processor time, so that a busy machine gives the same verdict. Waiting may take so many times longer.
_PATIENCE = 6
_MOST_IDLE = 4  # children kept between calls; each holds its grammars in memory
_MOST_DESCRIPTORS = 1 << 16


class Failed(NamedTuple):
    reason: str


class _Task(NamedTuple):
    position: int
    deadline: float


class Parsers:
    """The child processes of one `with` block. At most `at_once` work at a time: by default, one for each core."""

    def __init__(self, at_once: int | None = None) -> None:
        self.at_once = at_once or cores()
        self._idle: list[Child] = []

    def __enter__(self) -> Self:
        self._entered = _ENCLOSING.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _ENCLOSING.reset(self._entered)
        self._keep_idle(0)

    def run_each(self, job: Callable[[T], R], items: Iterable[T]) -> list[R | Failed]:
        pending = list(enumerate(items))[::-1]
        results: list[Any] = [None] * len(pending)
        seconds = PARSE_SECONDS.value
        busy: dict[Child, _Task] = {}
        try:
            while pending or busy:
                while pending and len(busy) < self.at_once:
                    position, item = pending.pop()
                    child = self._take()
                    busy[child] = _Task(position, time.monotonic() + seconds * _PATIENCE)
                    with suppress(BrokenPipeError):  # its death shows when the answer is read
                        child.channel.send(pickle.dumps((job, item, seconds)))
                answered = ready(busy, min(task.deadline for task in busy.values()) - time.monotonic())
                for child, task in list(busy.items()):
                    if child in answered or time.monotonic() >= task.deadline:
                        del busy[child]
                        results[task.position] = self._collect(child, seconds, in_time=child in answered)
        finally:
            for child in busy:
                child.kill()
            self._keep_idle(_MOST_IDLE)
        return results

    def _take(self) -> Child:
        with suppress(IndexError):
            while ready([child := self._idle.pop()], 0):  # an idle child is ready only if it has died
                child.kill()
            return child
        return Child(_serve)

    def _collect(self, child: Child, seconds: int, in_time: bool) -> object:
        answer = child.channel.receive() if in_time else None
        if answer is not None:
            self._idle.append(child)
            return pickle.loads(answer)
        if child.kill() == -signal.SIGPROF or not in_time:
            return Failed(f"Parsing took more than {seconds} s. Split the file, or raise {PARSE_SECONDS.variable}.")
        return Failed("It crashes the parser.")

    def _keep_idle(self, most: int) -> None:
        while len(self._idle) > most:
            self._idle.pop().kill()


_ENCLOSING: ContextVar[Parsers] = ContextVar("parsers")


def run_each(job: Callable[[T], R], items: Iterable[T]) -> list[R | Failed]:
    """Apply a module-level function to each item, on all cores. An item that fails costs only its own result."""
    if parsers := _ENCLOSING.get(None):
        return parsers.run_each(job, items)
    with Parsers() as parsers:
        return parsers.run_each(job, items)


def run(job: Callable[[T], R], item: T) -> R | Failed:
    return run_each(job, [item])[0]


def allowed_cores() -> int:
    """How many cores the enclosing `with Parsers():` may use."""
    return _ENCLOSING.get(Parsers()).at_once


def _serve(channel: Channel) -> None:
    """What a child runs: it answers jobs until its parent closes the pipe or dies."""
    low, high = sorted((channel.incoming, channel.outgoing))
    for first, last in ((0, low), (low + 1, high), (high + 1, _MOST_DESCRIPTORS)):
        if first < last:
            os.closerange(first, last)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGPROF):
        signal.signal(number, signal.SIG_DFL)
    while (question := channel.receive()) is not None:
        job, item, seconds = pickle.loads(question)
        signal.setitimer(signal.ITIMER_PROF, seconds)
        answer = _attempt(job, item)
        signal.setitimer(signal.ITIMER_PROF, 0)
        channel.send(answer)


def _attempt(job: Callable[[Any], object], item: object) -> bytes:
    try:
        return pickle.dumps(job(item))
    except RecursionError:
        return pickle.dumps(Failed("It is nested too deeply to parse."))
    except Exception as error:
        return pickle.dumps(Failed(f"It defeats the parser ({type(error).__name__}: {error})."))
