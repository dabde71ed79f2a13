"""The review comments that the App has made, one for each finding. Their table is `remarks`."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.store import codec
from bot.app.store.database import insert, sql
from bot.github.model import Repo


class ReviewComment(NamedTuple):
    fingerprint: str
    path: str
    body: str  # as first posted, without its marker
    posted: bool = False  # False: it was sent, and the answer never came
    id: int | None = None  # None where it stands in a review's summary, or was never seen listed
    note: str = ""  # what it has been marked with since: fixed, waived


def of_pull(db: Connection, repo: Repo, number: int) -> dict[str, ReviewComment]:
    rows = sql(db, "SELECT data FROM remarks WHERE repo = :repo AND number = :number", repo=repo.id, number=number)
    return {comment.fingerprint: comment for comment in (codec.loads(ReviewComment, data) for data in rows.scalars())}


def save(db: Connection, repo: Repo, number: int, comments: Iterable[ReviewComment]) -> None:
    for comment in comments:
        row = {"number": number, "fingerprint": comment.fingerprint, "data": codec.dumps(comment)}
        insert(db, "remarks", repo, "repo, number, fingerprint", **row)


def forget(db: Connection, repo: Repo, number: int, fingerprints: list[str]) -> None:
    query = "DELETE FROM remarks WHERE repo = :repo AND number = :number AND fingerprint IN :fingerprints"
    sql(db, query, repo=repo.id, number=number, fingerprints=fingerprints)
