"""A progress bar on standard error. It shows only on a terminal, and leaves nothing behind."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

tqdm.monitor_interval = 0  # its monitor is a thread, and the engine forks only from a process that has one thread


def progress(items: Iterable[T], total: int, noun: str) -> Iterable[T]:
    return tqdm(items, total=total, unit=f" {noun}", leave=False, disable=None)
