"""When each installation posted a review or an answer in the last hour, so that all replicas keep one pace."""

from sqlalchemy import Connection

from bot.app.store.database import insert, sql
from bot.github.model import Repo

_HOUR = 3600
# How many posts, by the seconds in which they are made. GitHub's secondary limit on new content is 80 a minute and 500
# an hour. Running into it stops the installation's check runs too, so this stays clear of it,
# by enough for the jobs that find room at the same moment.
PACE = {60: 60, _HOUR: 400}


def add(db: Connection, repo: Repo, now: float) -> None:
    query = "DELETE FROM posts WHERE installation = :installation AND sent <= :old"
    sql(db, query, installation=repo.installation, old=now - _HOUR)
    insert(db, "posts", repo, sent=now)


def seconds_until_room(db: Connection, installation: int, now: float) -> float:
    """How long an installation must wait before its next post keeps within PACE."""
    query = "SELECT sent FROM posts WHERE installation = :installation ORDER BY sent DESC"
    sent: list[float] = list(sql(db, query, installation=installation).scalars())
    waits = [sent[most - 1] + seconds - now for seconds, most in PACE.items() if len(sent) >= most]
    return max([0, *waits])
