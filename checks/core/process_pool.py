"""The standard process pool, for jobs that need not pickle and processes that may die."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import Any, TypeVar

from checks.core.isolation import Parsers

T = TypeVar("T")
R = TypeVar("R")

_ORPHAN_CHECK_SECONDS = 2

_job: Callable[[Any], Any]  # set only in a pool's own processes


def map_in_forks(job: Callable[[T], R], items: Sequence[T], processes: int, on_death: Callable[[T], R]) -> Iterator[R]:
    """Like `map`. An item that kills its process even when it is tried alone gives `on_death(item)`."""
    done = 0
    while done < len(items):
        try:
            for result in _pooled(job, items[done:], processes):
                done += 1
                yield result
        except BrokenProcessPool:
            try:
                (result,) = _pooled(job, [items[done]], 1)
            except BrokenProcessPool:
                result = on_death(items[done])
            done += 1
            yield result


def _pooled(job: Callable[[T], R], items: Sequence[T], processes: int) -> Iterator[R]:
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(min(processes, len(items)), context, _start, (job, os.getpid())) as pool:
        try:
            for future in [pool.submit(_call, item) for item in items]:
                yield future.result()
        except BaseException:  # such as Ctrl-C, which must not wait for the remaining items
            for process in set(multiprocessing.active_children()) - others:
                process.kill()
            raise


def _start(job: Callable[[Any], Any], parent: int) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # The pool's processes would wait for ever for a parent that was killed.
    signal.signal(signal.SIGALRM, lambda *_: os.getppid() == parent or os._exit(1))
    signal.setitimer(signal.ITIMER_REAL, _ORPHAN_CHECK_SECONDS, _ORPHAN_CHECK_SECONDS)


def _call(item: object) -> Any:
    with Parsers(at_once=1):  # this process is one of several
        return _job(item)
