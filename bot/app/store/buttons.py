"""The buttons that each check run showed. A press then covers what that run said, and nothing that came later."""

from collections.abc import Iterable

from sqlalchemy import Connection

from bot.app.run import Button
from bot.app.store import codec
from bot.app.store.database import insert, sql
from bot.github.model import Repo


def save(db: Connection, repo: Repo, check_run: int, buttons: Iterable[Button]) -> None:
    for button in buttons:
        row = {"check_run": check_run, "identifier": button.identifier, "number": button.number}
        insert(db, "buttons", repo, "repo, check_run, identifier", data=codec.dumps(button), **row)


def find(db: Connection, repo: Repo, check_run: int, identifier: str) -> Button | None:
    query = "SELECT data FROM buttons WHERE repo = :repo AND check_run = :check_run AND identifier = :identifier"
    data = sql(db, query, repo=repo.id, check_run=check_run, identifier=identifier).scalar()
    return codec.loads(Button, data) if data else None
