"""Who may publish on a commit. Checks belong to a commit, which two pull requests can share, so they take turns.

A row stays for as long as GitHub may show an unfinished run of ours on its commit.
"""

import time
from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.events import Subject
from bot.app.store.database import sql


class Turn(NamedTuple):
    asked: bool  # an earlier turn may have left an unfinished run
    check_run: int | None  # its id, if GitHub's answer came


def take_turn(db: Connection, subject: Subject, head: str, seconds: float) -> Turn | None:
    """None where it is another's turn."""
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
    return Turn(bool(row.asked), row.check_run) if row else None


def note_run(db: Connection, subject: Subject, head: str, check_run: int) -> None:
    query = "UPDATE checks SET check_run = :id WHERE repo = :repo AND head = :head"
    sql(db, query, id=check_run, repo=subject.repo.id, head=head)


def end_turn(db: Connection, subject: Subject, head: str, finished: bool) -> None:
    change = "DELETE FROM checks" if finished else "UPDATE checks SET held_until = 0"
    where = "repo = :repo AND head = :head AND holder = :holder"
    sql(db, f"{change} WHERE {where}", repo=subject.repo.id, head=head, holder=subject.key)


def unfinished(db: Connection, subject: Subject) -> list[str]:
    query = "SELECT head FROM checks WHERE repo = :repo AND holder = :holder"
    return list(sql(db, query, repo=subject.repo.id, holder=subject.key).scalars())
