"""The buttons that each check run showed. A press then covers what that run said, and nothing that came later."""

from collections.abc import Iterable

from sqlalchemy import Connection

from bot.app.run import Button
from bot.app.store import codec
from bot.app.store.database import sql
from bot.github.model import Repo


def save(db: Connection, repo: Repo, check_run: int, buttons: Iterable[Button]) -> None:
    for button in buttons:
        sql(
            db,
            """INSERT INTO buttons VALUES (:installation, :repo, :number, :check_run, :identifier, :data)
               ON CONFLICT (repo, check_run, identifier)
               DO UPDATE SET number = excluded.number, data = excluded.data""",
            installation=repo.installation,
            repo=repo.id,
            number=button.number,
            check_run=check_run,
            identifier=button.identifier,
            data=codec.dumps(button),
        )


def find(db: Connection, repo: Repo, check_run: int, identifier: str) -> Button | None:
    query = "SELECT data FROM buttons WHERE repo = :repo AND check_run = :check_run AND identifier = :identifier"
    data = sql(db, query, repo=repo.id, check_run=check_run, identifier=identifier).scalar()
    return codec.loads(Button, data) if data else None
