"""The owner-wide configuration, as last read. It is kept here so that one replica's news reaches the others."""

import base64
import time
from typing import NamedTuple

from sqlalchemy import Connection

from bot.app.store.database import insert, sql
from bot.github.model import Repo

_FRESH_SECONDS = 300


class OwnerConfig(NamedTuple):
    content: bytes | None  # None where the owner has none


def cached(db: Connection, installation: int) -> OwnerConfig | None:
    """The configuration in the owner's `.github` repository. None where it has not been read of late."""
    query = "SELECT content FROM owner_configs WHERE installation = :installation AND fetched > :since"
    row = sql(db, query, installation=installation, since=time.time() - _FRESH_SECONDS).first()
    return None if row is None else OwnerConfig(None if row.content is None else base64.b64decode(row.content))


def save(db: Connection, installation: int, content: bytes | None) -> None:
    text = None if content is None else base64.b64encode(content).decode()
    insert(db, "owner_configs", Repo(installation, 0, ""), "installation", content=text, fetched=time.time())


def forget(db: Connection, installation: int) -> None:
    sql(db, "DELETE FROM owner_configs WHERE installation = :installation", installation=installation)
