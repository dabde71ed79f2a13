"""The pace of Python's garbage collector, which each process that parses code sets as it starts."""

import gc
import os

_RARELY = 100_000, 5, 5
_HARDLY_EVER = 1_000_000, 10, 5


def collect_rarely(one_change: bool = False) -> None:
    """Syntax trees are millions of small tuples. At the default pace, seeking cycles among them doubles a run.

    A process that judges only `one_change` needs what it has read until it ends, so that is seldom searched.
    """
    gc.set_threshold(*(_HARDLY_EVER if one_change else _RARELY))
    os.register_at_fork(after_in_child=_start_fork)


def _start_fork() -> None:
    gc.freeze()  # or it would copy its parent's memory to search it
    gc.set_threshold(*_RARELY)  # it hands on what it reads, and keeps little
