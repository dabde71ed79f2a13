"""Which pull request each of a merge group's commits belongs to."""

from collections.abc import Mapping, Sequence

from bot.action.api import Api
from bot.github.errors import Rejected
from bot.github.merge_queue import QueueEntry, entries_of
from checks.core.git.repository import Commit


def steps_in(chain: Sequence[Commit], branches: Mapping[str, str], base_ref: str, api: Api) -> list[QueueEntry]:
    """An author can end a subject with any number, so it is believed only where it fits. Raises GitHubError."""
    doubted: set[str] = set()
    while True:
        believed = [commit._replace(message="") if commit.sha in doubted else commit for commit in chain]
        steps = entries_of(believed, branches, (), {})
        told = (step for step in steps if step.head not in branches.values())
        wrong = {step.head for step in told if not _may_be_queued(step.number, base_ref, api)}
        if not wrong:
            return steps
        doubted |= wrong


def _may_be_queued(number: int, base_ref: str, api: Api) -> bool:
    try:
        pull = api.pull(number)
    except Rejected as error:
        if error.status != 404:
            raise
        return False  # an issue, or nothing
    return pull.open and pull.base_ref == base_ref
