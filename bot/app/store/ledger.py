"""What people decided, by whom and at which commit. It only grows: none of it can be read back from GitHub."""

from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.store import codec
from bot.app.store.database import insert, sql
from bot.github.model import Repo
from bot.waivers.decisions import Decision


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
