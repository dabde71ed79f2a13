"""What the App has posted: a review comment for each finding, in the table `remarks`, and the times of all its posts.

Those times let all replicas keep one pace.
"""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.store import codec
from bot.app.store.database import insert, sql
from bot.github.model import Repo

_HOUR = 3600
# How many posts, by the seconds in which they are made. GitHub's secondary limit on new content is 80 a minute and 500
# an hour. Running into it stops the installation's check runs too, so this stays clear of it,
# by enough for the jobs that find room at the same moment.
PACE = {60: 60, _HOUR: 400}


class ReviewComment(NamedTuple):
    fingerprint: str
    path: str
    body: str  # as first posted, without its marker
    posted: bool = False  # False: it was sent, and the answer never came
    id: int | None = None  # None where it stands in a review's summary, or was never seen listed
    note: str = ""  # what it has been marked with since: fixed, waived


def review_comments(db: Connection, repo: Repo, number: int) -> dict[str, ReviewComment]:
    rows = sql(db, "SELECT data FROM remarks WHERE repo = :repo AND number = :number", repo=repo.id, number=number)
    return {comment.fingerprint: comment for comment in (codec.loads(ReviewComment, data) for data in rows.scalars())}


def save_comments(db: Connection, repo: Repo, number: int, comments: Iterable[ReviewComment]) -> None:
    for comment in comments:
        row = {"number": number, "fingerprint": comment.fingerprint, "data": codec.dumps(comment)}
        insert(db, "remarks", repo, "repo, number, fingerprint", **row)


def forget_comments(db: Connection, repo: Repo, number: int, fingerprints: list[str]) -> None:
    query = "DELETE FROM remarks WHERE repo = :repo AND number = :number AND fingerprint IN :fingerprints"
    sql(db, query, repo=repo.id, number=number, fingerprints=fingerprints)


def count_post(db: Connection, repo: Repo, now: float) -> None:
    query = "DELETE FROM posts WHERE installation = :installation AND sent <= :old"
    sql(db, query, installation=repo.installation, old=now - _HOUR)
    insert(db, "posts", repo, sent=now)


def seconds_until_room(db: Connection, installation: int, now: float) -> float:
    """How long an installation must wait before its next post keeps within PACE."""
    query = "SELECT sent FROM posts WHERE installation = :installation ORDER BY sent DESC"
    sent: list[float] = list(sql(db, query, installation=installation).scalars())
    waits = [sent[most - 1] + seconds - now for seconds, most in PACE.items() if len(sent) >= most]
    return max([0, *waits])
