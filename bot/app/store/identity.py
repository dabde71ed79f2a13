"""Which GitHub App the stored data belongs to."""

from sqlalchemy import Connection

from bot.app.store.database import sql
from bot.app.store.schema import DECISION_TABLES


def app_id(db: Connection) -> str:
    """Empty for a new store, and for one of the first release."""
    return sql(db, "SELECT app_id FROM app_identity").scalar() or ""


def set_app_id(db: Connection, value: str) -> None:
    query = "INSERT INTO app_identity VALUES (1, :value) ON CONFLICT (id) DO UPDATE SET app_id = excluded.app_id"
    sql(db, query, value=value)


def installations(db: Connection) -> set[int]:
    """The installations of which something is stored. With none, the store has nothing to lose."""
    query = " UNION ".join(f"SELECT installation FROM {table}" for table in ("repositories", *DECISION_TABLES))
    return set(sql(db, query).scalars())
