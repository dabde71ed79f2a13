"""What people decided, by whom and at which commit, and what merges left: standing waivers and settled commits.

None of it can be read back from GitHub, so a pull request's ledger only grows.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.store import codec
from bot.app.store.database import insert, sql
from bot.github.model import Repo
from bot.waivers.decisions import Decision

_BATCH = 5_000  # under each database's limit on the values in one statement


class LedgerEntry(NamedTuple):
    """One comment or edit, and what it decided. One that decided nothing is kept so that it is dealt with once."""

    decisions: tuple[Decision, ...] = ()
    order: int = 0  # a comment's id, which orders those of one second
    refused: str = ""  # the login of someone without write access whose command it refused


def append(db: Connection, repo: Repo, number: int, source: str, entry: LedgerEntry) -> bool:
    """Record what came of a comment, an edit or a press, which `source` names. False where that is on record."""
    return insert(db, "ledger", repo, number=number, source=source, data=codec.dumps(entry))


def entries(db: Connection, repo: Repo, number: int) -> dict[str, LedgerEntry]:
    query = "SELECT source, data FROM ledger WHERE repo = :repo AND number = :number ORDER BY id"
    return {source: codec.loads(LedgerEntry, data) for source, data in sql(db, query, repo=repo.id, number=number)}


def decisions(db: Connection, repo: Repo, number: int) -> list[Decision]:
    """A pull request's decisions in the order in which they were made, whatever the order in which they came."""
    made = [(decision, entry.order) for entry in entries(db, repo, number).values() for decision in entry.decisions]
    return [decision for decision, _ in sorted(made, key=lambda pair: (pair[0].at, pair[1]))]


def set_standing(db: Connection, repo: Repo, number: int, waivers: Iterable[Decision]) -> None:
    """Keep a merged pull request's waivers, which then hold across the repository."""
    for waiver in waivers:
        insert(db, "standing_waivers", repo, number=number, fingerprint=waiver.target, data=codec.dumps(waiver))


def drop_standing(db: Connection, repo: Repo, fingerprints: list[str]) -> None:
    query = "DELETE FROM standing_waivers WHERE repo = :repo AND fingerprint IN :fingerprints"
    for batch in _batches(fingerprints):
        sql(db, query, repo=repo.id, fingerprints=batch)


def standing(db: Connection, repo: Repo, fingerprints: list[str]) -> Mapping[Decision, int]:
    """The waivers that merged pull requests left on these findings, each with its pull request's number."""
    query = (
        "SELECT data, number FROM standing_waivers WHERE repo = :repo AND fingerprint IN :fingerprints ORDER BY number"
    )
    rows = [row for batch in _batches(fingerprints) for row in sql(db, query, repo=repo.id, fingerprints=batch)]
    return {codec.loads(Decision, data): number for data, number in rows}


def settle(db: Connection, repo: Repo, commits: Mapping[str, str], config_mark: str) -> None:
    """Commits that merged through a green pull request, each with the last commit of those judged with it.

    With a `config_mark`, they are settled only under that configuration.
    """
    for sha, last in commits.items():
        insert(db, "settled", repo, sha=sha, last=last, config_mark=config_mark)


def settled(db: Connection, repo: Repo, commits: list[str], config_mark: str) -> frozenset[str]:
    """Which of these commits have merged through a green pull request.

    Only the joint diff was judged, so a commit counts only together with the last one of its pull request.
    """
    query = "SELECT sha, last FROM settled WHERE repo = :repo AND sha IN :commits AND config_mark IN ('', :mark)"
    rows = [row for batch in _batches(commits) for row in sql(db, query, repo=repo.id, commits=batch, mark=config_mark)]
    present = set(commits)
    return frozenset(sha for sha, last in rows if last in present)


def _batches(values: list[str]) -> list[list[str]]:
    return [values[start : start + _BATCH] for start in range(0, len(values), _BATCH)]
