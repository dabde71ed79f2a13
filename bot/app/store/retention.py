"""Deleting what has expired, and what belongs to a repository that the App has left."""

import time

from sqlalchemy import Connection

from bot.app.store.database import sql
from bot.app.store.schema import DECISION_TABLES, TABLES
from bot.github.model import Repo

_OLD_PULL = "SELECT repo, number FROM pulls WHERE state <> 'open' AND seen < :before"


def expire(db: Connection, before: float) -> None:
    """People's decisions never expire, and an open pull request keeps its latest run."""
    sql(
        db,
        """DELETE FROM runs WHERE published < :before AND id NOT IN (SELECT max(id) FROM runs
           JOIN pulls USING (repo, number) WHERE pulls.state = 'open' GROUP BY repo, number)""",
        before=before,
    )
    for table in ("remarks", "buttons"):
        sql(db, f"DELETE FROM {table} WHERE (repo, number) IN ({_OLD_PULL})", before=before)
    sql(db, "DELETE FROM pulls WHERE state <> 'open' AND seen < :before", before=before)


def leave(db: Connection, repo: Repo) -> None:
    """Delete what is held of one repository, or of the whole installation where its id is 0, but for the decisions.

    Those are read by the repository's id, which a new installation does not change, so a reinstall finds them again.
    """
    where = "installation = :installation" + (" AND repo = :repo" if repo.id else "")
    owner = {"installation": repo.installation, "repo": repo.id}
    held = " UNION ".join(f"SELECT repo FROM {table} WHERE {where}" for table in ("repositories", *DECISION_TABLES))
    query = "INSERT INTO departures VALUES (:repo, :now) ON CONFLICT (repo) DO UPDATE SET since = excluded.since"
    for repo_id in sql(db, held, **owner).scalars().all():
        sql(db, query, repo=repo_id, now=time.time())
    for table in TABLES:
        spared = " AND kind <> 'Uninstalled'" if table == "inbox" else ""  # it goes once the clones have gone too
        if table not in DECISION_TABLES:
            sql(db, f"DELETE FROM {table} WHERE {where}{spared}", **owner)


def departed(db: Connection, before: float) -> list[int]:
    """The ids of the repositories that the App left before a time, and whose decisions are still kept."""
    return list(sql(db, "SELECT repo FROM departures WHERE since < :before", before=before).scalars())


def end_departure(db: Connection, repo_id: int, installation: int | None) -> None:
    """Hand a repository's decisions to the installation that it is now in. With none, delete them."""
    for table in DECISION_TABLES:
        change = f"UPDATE {table} SET installation = :installation" if installation else f"DELETE FROM {table}"
        sql(db, f"{change} WHERE repo = :repo", installation=installation, repo=repo_id)
    sql(db, "DELETE FROM departures WHERE repo = :repo", repo=repo_id)
