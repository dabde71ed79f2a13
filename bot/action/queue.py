"""Which pull request each of a merge group's commits belongs to."""

from collections.abc import Mapping, Sequence

from bot.action.pulls import PullReader
from bot.github.errors import Rejected
from bot.github.merge_queue import QueueEntry, entries_of
from checks.core.git.repository import Commit


def entries_in(
    chain: Sequence[Commit], branches: Mapping[str, str], base_ref: str, reader: PullReader
) -> list[QueueEntry]:
    """The merge group's entries, one for each pull request. Raises GitHubError.

    Where no queue branch marks an entry, a commit subject such as `Fix it (#12)` does. An author can write any number
    there, so it is believed only if that pull request is open and has this base.
    """
    doubted: set[str] = set()
    while True:
        believed = [commit._replace(message="") if commit.sha in doubted else commit for commit in chain]
        entries = entries_of(believed, branches, (), {})
        told = (entry for entry in entries if entry.head not in branches.values())
        wrong = {entry.head for entry in told if not _may_be_queued(entry.number, base_ref, reader)}
        if not wrong:
            return entries
        doubted |= wrong


def _may_be_queued(number: int, base_ref: str, reader: PullReader) -> bool:
    try:
        pull = reader.pull(number)
    except Rejected as error:
        if error.status != 404:
            raise
        return False  # an issue, or nothing
    return pull.open and pull.base_ref == base_ref
