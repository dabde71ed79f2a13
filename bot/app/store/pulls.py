"""The repositories, pull requests and owner-wide configurations that the App knows of, as it last saw them.

They are kept here so that one replica's news reaches the others.
"""

import base64
import time
from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.store import codec
from bot.app.store.database import insert, sql
from bot.github.model import PullRequest, Repo

_FRESH_SECONDS = 300


class KnownPull(NamedTuple):
    number: int
    head: str
    base_ref: str
    state: str  # open, closed or merged
    comments_read: float  # the pull request's `updated_at` when its comments were last searched for commands


_KNOWN = "SELECT number, head, base_ref, state, comments_read FROM pulls WHERE repo = :repo"


def repos(db: Connection) -> list[Repo]:
    return [codec.loads(Repo, data) for data in sql(db, "SELECT data FROM repositories").scalars()]


def remember(db: Connection, repo: Repo, pull: PullRequest) -> None:
    insert(db, "repositories", repo, "repo", data=codec.dumps(repo))
    state = "open" if pull.open else "merged" if pull.merged else "closed"
    row = {"number": pull.number, "head": pull.head, "base_ref": pull.base_ref, "state": state, "seen": time.time()}
    insert(db, "pulls", repo, "repo, number", **row)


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


def all_at(db: Connection, repo: Repo, head: str) -> list[int]:
    """As `open_at`, with the closed ones too."""
    return list(sql(db, f"{_KNOWN} AND head = :head ORDER BY number", repo=repo.id, head=head).scalars())


class OwnerConfig(NamedTuple):
    content: bytes | None  # None where the owner has none


def owner_config(db: Connection, installation: int) -> OwnerConfig | None:
    """The configuration in the owner's `.github` repository. None where it has not been read of late."""
    query = "SELECT content FROM owner_configs WHERE installation = :installation AND fetched > :since"
    row = sql(db, query, installation=installation, since=time.time() - _FRESH_SECONDS).first()
    return None if row is None else OwnerConfig(None if row.content is None else base64.b64decode(row.content))


def save_owner_config(db: Connection, installation: int, content: bytes | None) -> None:
    text = None if content is None else base64.b64encode(content).decode()
    insert(db, "owner_configs", Repo(installation, 0, ""), "installation", content=text, fetched=time.time())


def forget_owner_config(db: Connection, installation: int) -> None:
    sql(db, "DELETE FROM owner_configs WHERE installation = :installation", installation=installation)
