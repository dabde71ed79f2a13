"""Each published run with its whole verdict and its buttons: what a person saw, and what the details page shows."""

import time
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.run import Button, Run
from bot.app.settings import RETENTION_SECONDS
from bot.app.store import codec
from bot.app.store.database import insert, sql
from bot.github.model import Repo

ERROR = "error"

# The `confirmed` column: what is known of a run on GitHub.
_SENT = -1  # it may be shown, but no answer said so
_OUTDATED = 0  # it was shown, and something else may have been since
_SHOWING = 1


class RunSummary(NamedTuple):
    inputs: str
    config_mark: str
    outcome: str  # the conclusion, or ERROR


def add(db: Connection, run: Run) -> None:
    """Store a run before GitHub is told, so that no command can answer a run that we do not have.

    Until it is confirmed it is only possibly shown: GitHub's answer may be lost, or we may be killed first.
    """
    now = time.time()
    insert(
        db,
        "runs",
        run.repo,
        token=run.token,
        number=run.number,
        head=run.head,
        inputs=run.inputs,
        config_mark=run.config_mark,
        outcome=ERROR if run.error else run.conclusion.value,
        sent=now,
        published=now,
        confirmed=_SENT,
        data=codec.dumps(run),
    )


def confirm(db: Connection, run: Run, published: float) -> None:
    """Record that GitHub shows a run, and since when."""
    query = f"UPDATE runs SET confirmed = {_SHOWING}, published = :at WHERE token = :token"
    sql(db, query, at=published, token=run.token)


def outdate(db: Connection, repo: Repo, number: int) -> None:
    """Record that GitHub may no longer show a pull request's runs, so that going back to a commit judges it again."""
    query = (
        f"UPDATE runs SET confirmed = {_OUTDATED} WHERE repo = :repo AND number = :number AND confirmed = {_SHOWING}"
    )
    sql(db, query, repo=repo.id, number=number)


def withdraw(db: Connection, run: Run) -> None:
    """Delete a run that GitHub refused to show."""
    sql(db, "DELETE FROM runs WHERE token = :token", token=run.token)


def by_token(db: Connection, token: str) -> Run | None:
    """The run behind a details link. An open pull request's latest is kept even after it `has_expired`."""
    return _newest(db, "token = :token", token=token) if token.isascii() and token.isprintable() else None


def has_expired(run: Run) -> bool:
    return run.published < time.time() - RETENTION_SECONDS.value


def latest(db: Connection, repo: Repo, number: int) -> Run | None:
    return _newest(db, "repo = :repo AND number = :number", repo=repo.id, number=number)


def latest_of(db: Connection, repo: Repo, numbers: Iterable[int]) -> list[Run]:
    """The latest run of each of these pull requests that has one."""
    return [run for number in numbers if (run := latest(db, repo, number))]


def any_of(db: Connection, repo: Repo, number: int) -> bool:
    query = "SELECT 1 FROM runs WHERE repo = :repo AND number = :number LIMIT 1"
    return sql(db, query, repo=repo.id, number=number).first() is not None


def shown(
    db: Connection, repo: Repo, number: int, before: float, *, surely: bool, head: str | None = None
) -> Run | None:
    """The run that GitHub showed at a time: `surely`, or possibly, as a slow answer leaves the moment open.

    With `head`, the last such run on that commit.
    """
    when = f"confirmed <> {_SENT} AND published < :before" if surely else "sent < :before"
    where = f"repo = :repo AND number = :number AND {when}{'' if head is None else ' AND head = :head'}"
    return _newest(db, where, repo=repo.id, number=number, before=before, head=head)


def of_group(db: Connection, repo: Repo, head: str) -> Run | None:
    """The latest run on a merge group's commit."""
    return _newest(db, "repo = :repo AND number = 0 AND head = :head", repo=repo.id, head=head)


def summaries(db: Connection, repo: Repo, numbers: list[int]) -> dict[int, RunSummary]:
    """What the latest run of each pull request judged, where GitHub is known to show that run."""
    rows = sql(
        db,
        f"""SELECT number, inputs, config_mark, outcome FROM runs WHERE confirmed = {_SHOWING} AND id IN
           (SELECT max(id) FROM runs WHERE repo = :repo AND number IN :numbers GROUP BY number)""",
        repo=repo.id,
        numbers=numbers,
    )
    return {number: RunSummary(*facts) for number, *facts in rows}


def decoded(data: str, published: float) -> Run:
    return replace(codec.loads(Run, data), published=published)


def _newest(db: Connection, where: str, **values: object) -> Run | None:
    row = sql(db, f"SELECT data, published FROM runs WHERE {where} ORDER BY id DESC LIMIT 1", **values).first()
    return decoded(*row) if row else None


def save_buttons(db: Connection, repo: Repo, check_run: int, buttons: Iterable[Button]) -> None:
    """Keep the buttons that a check run shows. A press then covers what that run said, and nothing that came later."""
    for button in buttons:
        row = {"check_run": check_run, "identifier": button.identifier, "number": button.number}
        insert(db, "buttons", repo, "repo, check_run, identifier", data=codec.dumps(button), **row)


def button(db: Connection, repo: Repo, check_run: int, identifier: str) -> Button | None:
    query = "SELECT data FROM buttons WHERE repo = :repo AND check_run = :check_run AND identifier = :identifier"
    data = sql(db, query, repo=repo.id, check_run=check_run, identifier=identifier).scalar()
    return codec.loads(Button, data) if data else None
