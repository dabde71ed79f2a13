"""The lock on publishing a commit's check run. Two pull requests can share a commit, and must not publish at once.

A row of the table `checks` stays for as long as GitHub may show an unfinished run of ours on its commit.
"""

import time
from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.events import Subject
from bot.app.store.database import sql


class PublishLock(NamedTuple):
    was_held: bool  # an earlier holder may have left an unfinished run
    check_run: int | None  # its id, if GitHub's answer came


def acquire(db: Connection, subject: Subject, head: str, seconds: float) -> PublishLock | None:
    """Hold the lock for so many seconds at most. None where another subject holds it."""
    now = time.time()
    row = sql(
        db,
        """INSERT INTO checks (installation, repo, head, holder, held_until)
           VALUES (:installation, :repo, :head, :holder, :until)
           ON CONFLICT (repo, head) DO UPDATE SET holder = excluded.holder, held_until = excluded.held_until, asked = 1
           WHERE checks.holder = excluded.holder OR checks.held_until < :now RETURNING asked, check_run""",
        installation=subject.repo.installation,
        repo=subject.repo.id,
        head=head,
        holder=subject.key,
        until=now + seconds,
        now=now,
    ).first()
    return PublishLock(bool(row.asked), row.check_run) if row else None


def note_run(db: Connection, subject: Subject, head: str, check_run: int) -> None:
    """Remember the check run that is in progress, so that the next holder can finish it."""
    query = "UPDATE checks SET check_run = :id WHERE repo = :repo AND head = :head"
    sql(db, query, id=check_run, repo=subject.repo.id, head=head)


def release(db: Connection, subject: Subject, head: str, finished: bool) -> None:
    change = "DELETE FROM checks" if finished else "UPDATE checks SET held_until = 0"
    where = "repo = :repo AND head = :head AND holder = :holder"
    sql(db, f"{change} WHERE {where}", repo=subject.repo.id, head=head, holder=subject.key)


def unfinished(db: Connection, subject: Subject) -> list[str]:
    """The commits on which a subject may have left a check run in progress."""
    query = "SELECT head FROM checks WHERE repo = :repo AND holder = :holder"
    return list(sql(db, query, repo=subject.repo.id, holder=subject.key).scalars())
