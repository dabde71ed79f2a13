"""A document beside its old self: which part became which, and which faults are new."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from checks.core.change import Change
from checks.core.finding import Finding

T = TypeVar("T")


def paired(
    now: Sequence[T], old: Sequence[T], identities: Iterable[Callable[[T], Hashable]]
) -> tuple[list[T | None], list[T]]:
    """The old self of each present part, and the old parts that are left over.

    `identities` are the ways to know a part again, surest first. One that gives None knows nothing of that part.
    """
    twins: list[T | None] = [None] * len(now)
    left = dict(enumerate(old))
    for identity in identities:
        waiting: dict[Hashable, list[int]] = {}
        for index in reversed(left):
            waiting.setdefault(identity(left[index]), []).append(index)
        waiting.pop(None, None)
        for at, part in enumerate(now):
            if twins[at] is None and (candidates := waiting.get(identity(part))):
                twins[at] = left.pop(candidates.pop())
    return twins, list(left.values())


def unseen(faults: Iterable[Finding], old: Iterable[Finding]) -> Iterator[Finding]:
    """The faults that the base did not have. Each old fault excuses one new fault with the same subject and tokens."""
    known = Counter((fault.subject, fault.tokens) for fault in old)
    for fault in faults:
        known[fault.subject, fault.tokens] -= 1
        if known[fault.subject, fault.tokens] < 0:
            yield fault


def newly_unreadable(change: Change, now: Mapping[str, str], old: Collection[str]) -> dict[str, str]:
    """The changed files that the change makes or adds unreadable, each with the reason.

    `now` and `old` are the unreadable files at the head and at the base. A file that only moves is not new. Rules block
    on these, or padding a document would hide every fault in it.
    """
    moved = {change.files[path].base for path in old if path in change.files and path not in change.head}
    changed = ((path, reason) for path, reason in now.items() if path in change.files)
    return {path: reason for path, reason in changed if path not in old and change.files[path].head not in moved}
