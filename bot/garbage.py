"""The pace of Python's garbage collector, which each process that parses code sets as it starts."""

import gc
import os


def collect_rarely() -> None:
    """Syntax trees are millions of small tuples. At the default pace, seeking cycles among them doubles a run."""
    gc.set_threshold(100_000, 5, 5)
    os.register_at_fork(after_in_child=gc.freeze)  # or a fork would copy its parent's memory to search it
