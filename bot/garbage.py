"""The pace of Python's garbage collector, which each process that parses code sets as it starts."""

import gc
import os


def collect_rarely(one_change: bool = False) -> None:
    """Syntax trees are millions of small tuples. At the default pace, seeking cycles among them doubles a run.

    A process that judges only `one_change` needs what it has read until it ends, so that is seldom searched.
    """
    gc.set_threshold(*((1_000_000, 10, 5) if one_change else (100_000, 5, 5)))
    os.register_at_fork(after_in_child=gc.freeze)  # or a fork would copy its parent's memory to search it
