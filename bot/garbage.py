"""The pace of Python's garbage collector, which each process that parses code sets as it starts."""

import gc


def collect_rarely() -> None:
    """Syntax trees are millions of small tuples. At the default pace, seeking cycles among them doubles a run."""
    gc.set_threshold(100_000, 5, 5)
