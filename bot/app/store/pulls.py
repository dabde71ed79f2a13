"""The repositories and pull requests that the App knows of, as it last saw them."""

import time
from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.store import codec
from bot.app.store.database import sql
from bot.github.model import PullRequest, Repo


class KnownPull(NamedTuple):
    number: int
    head: str
    base_ref: str
    state: str  # open, closed or merged
    comments_read: float  # the pull request's `updated_at` when its comments were last searched for commands


_KNOWN = "SELECT number, head, base_ref, state, comments_read FROM pulls WHERE repo = :repo"


def remember_repo(db: Connection, repo: Repo) -> None:
    sql(
        db,
        """INSERT INTO repositories VALUES (:installation, :repo, :data)
           ON CONFLICT (repo) DO UPDATE SET installation = excluded.installation, data = excluded.data
           WHERE repositories.data <> excluded.data""",
        installation=repo.installation,
        repo=repo.id,
        data=codec.dumps(repo),
    )


def repos(db: Connection) -> list[Repo]:
    return [codec.loads(Repo, data) for data in sql(db, "SELECT data FROM repositories").scalars()]


def remember(db: Connection, repo: Repo, pull: PullRequest) -> None:
    remember_repo(db, repo)
    sql(
        db,
        """INSERT INTO pulls (installation, repo, number, head, base_ref, state, seen)
           VALUES (:installation, :repo, :number, :head, :base_ref, :state, :now)
           ON CONFLICT (repo, number) DO UPDATE
           SET head = excluded.head, base_ref = excluded.base_ref, state = excluded.state, seen = excluded.seen""",
        installation=repo.installation,
        repo=repo.id,
        number=pull.number,
        head=pull.head,
        base_ref=pull.base_ref,
        state="open" if pull.open else "merged" if pull.merged else "closed",
        now=time.time(),
    )


def known(db: Connection, repo: Repo, number: int) -> KnownPull | None:
    row = sql(db, f"{_KNOWN} AND number = :number", repo=repo.id, number=number).first()
    return KnownPull(*row) if row else None


def open_in(db: Connection, repo: Repo) -> list[KnownPull]:
    return [KnownPull(*row) for row in sql(db, f"{_KNOWN} AND state = 'open' ORDER BY number", repo=repo.id)]


def open_at(db: Connection, repo: Repo, head: str) -> list[int]:
    """The numbers of the open pull requests whose head is this commit."""
    query = f"{_KNOWN} AND state = 'open' AND head = :head ORDER BY number"
    return list(sql(db, query, repo=repo.id, head=head).scalars())


def mark_comments_read(db: Connection, repo: Repo, number: int, updated_at: float) -> None:
    query = "UPDATE pulls SET comments_read = :at WHERE repo = :repo AND number = :number"
    sql(db, query, at=updated_at, repo=repo.id, number=number)
