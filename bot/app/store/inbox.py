"""Events that are not yet dealt with. A row goes only when its work is done, so a kill at any point loses none."""

import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.events import KINDS, Addressed, Event, Subject
from bot.app.store import codec
from bot.app.store.database import insert, sql

_NAMES = {kind: name for name, kind in KINDS.items()}
_BATCH = 500


class InboxItem(NamedTuple):
    id: int
    subject: Subject
    event: Event
    delivery: str
    received: float
    due: float
    failures: int


class Dispatch(NamedTuple):
    """A row that needs a job. Its id and round name that job, so that two replicas start only one."""

    id: int
    round: int
    subject: str


def add(db: Connection, events: Iterable[Addressed], delivery: str, delay: float = 0, spacing: float = 0) -> None:
    """Store events. The first is due after `delay` seconds, and each next one `spacing` seconds later."""
    now = time.time()
    for index, (subject, event) in enumerate(events):
        insert(
            db,
            "inbox",
            subject.repo,
            subject=subject.key,
            address=codec.dumps(subject),
            kind=_NAMES[type(event)],
            data=codec.dumps(event),
            delivery=delivery,
            received=now,
            due=now + delay + index * spacing if delay or spacing else 0,  # 0: due whatever a replica's clock says
        )


def add_missing(db: Connection, events: Iterable[Addressed], delivery: str, delay: float, spacing: float) -> None:
    """Add those events of which the same kind is not waiting already."""
    waiting = {tuple(row) for row in sql(db, "SELECT DISTINCT subject, kind FROM inbox")}
    new = [(subject, event) for subject, event in events if (subject.key, _NAMES[type(event)]) not in waiting]
    add(db, new, delivery, delay, spacing)


def waiting(db: Connection, subject: str) -> list[InboxItem]:
    """A subject's events, those that are due first. A kind that only a newer release knows is left to that one."""
    rows = sql(
        db,
        """SELECT id, address, kind, data, delivery, received, due, failures FROM inbox
           WHERE subject = :subject AND kind IN :kinds ORDER BY due, id LIMIT :most""",
        subject=subject,
        kinds=list(KINDS),
        most=_BATCH,
    )
    return [
        InboxItem(id, codec.loads(Subject, address), codec.loads(KINDS[kind], data), *rest)
        for id, address, kind, data, *rest in rows
    ]


def finish(db: Connection, items: Sequence[InboxItem]) -> None:
    sql(db, "DELETE FROM inbox WHERE id IN :ids", ids=[item.id for item in items])


def postpone(db: Connection, items: Sequence[InboxItem], until: float, failures: int) -> None:
    sql(
        db,
        "UPDATE inbox SET due = :until, failures = :failures, round = round + 1, dispatched = 0 WHERE id IN :ids",
        until=until,
        failures=failures,
        ids=[item.id for item in items],
    )


def undispatched(db: Connection) -> list[Dispatch]:
    query = "SELECT id, round, subject FROM inbox WHERE dispatched = 0 AND due <= :now ORDER BY id LIMIT :most"
    return [Dispatch(*row) for row in sql(db, query, now=time.time(), most=_BATCH)]


def mark_dispatched(db: Connection, rows: Iterable[Dispatch]) -> None:
    for row in rows:
        sql(db, "UPDATE inbox SET dispatched = 1 WHERE id = :id AND round = :round", id=row.id, round=row.round)


def dispatched_subjects(db: Connection) -> set[str]:
    return set(sql(db, "SELECT DISTINCT subject FROM inbox WHERE dispatched = 1").scalars())


def dispatch_again(db: Connection, subjects: Iterable[str]) -> None:
    """Have these subjects given new jobs, because theirs ended with events left."""
    for subject in subjects:
        query = "UPDATE inbox SET round = round + 1, dispatched = 0 WHERE subject = :subject AND dispatched = 1"
        sql(db, query, subject=subject)


def any_due(db: Connection, received_by: float) -> bool:
    query = "SELECT 1 FROM inbox WHERE due <= :now AND received <= :received LIMIT 1"
    return sql(db, query, now=time.time(), received=received_by).first() is not None


def backlog(db: Connection) -> tuple[int, float]:
    """How many events are due or being retried, and the age of the oldest."""
    now = time.time()
    query = "SELECT count(*), min(received) FROM inbox WHERE due <= :now OR round > 0"
    count, oldest = sql(db, query, now=now).one()
    return count, max(now - oldest, 0) if count else 0
