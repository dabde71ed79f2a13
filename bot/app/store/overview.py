"""What the overview page reads, across many repositories."""

from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.run import Run
from bot.app.store import codec
from bot.app.store.database import sql
from bot.app.store.runs import decoded
from bot.waivers.decisions import Decision

_LATEST = "SELECT max(id) FROM runs JOIN pulls USING (repo, number) WHERE repo IN :repos {} GROUP BY repo, number"
_OPEN = "AND pulls.state = 'open'"
_RUNS = "SELECT data, published FROM runs WHERE id IN ({}) ORDER BY id DESC"


class Activity(NamedTuple):
    """Each is decoded as it is read, so that the database does not wait for that. Runs come newest first."""

    recent: Iterator[Run]  # each pull request's latest
    open: Iterator[Run]  # each open pull request's latest
    standing: Iterator[tuple[int, int, Decision]]  # by repository and pull request


def activity(db: Connection, repos: list[int], most_recent: int) -> Activity:
    def runs(query: str, **values: object) -> Iterator[Run]:
        return starmap(decoded, sql(db, query, repos=repos, **values).all())

    waivers = sql(db, "SELECT repo, number, data FROM standing_waivers WHERE repo IN :repos", repos=repos).all()
    return Activity(
        runs(_RUNS.format(_LATEST.format("")) + " LIMIT :most", most=most_recent),
        runs(_RUNS.format(_LATEST.format(_OPEN))),
        ((repo, number, codec.loads(Decision, data)) for repo, number, data in waivers),
    )
