"""Which GitHub App the stored data belongs to, and moving that data to another database."""

from sqlalchemy import Connection, MetaData, text

from bot.app.store.database import sql
from bot.app.store.schema import DECISION_TABLES, migrate
from checks.core.errors import CannotRun

_BATCH = 200  # rows; a run's can be large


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


def copy_store(source: Connection, target: Connection) -> int:
    """Copy the whole store from SQLite to PostgreSQL, and give the number of rows.

    The caller's transaction makes it all or nothing.
    """
    migrate(source)
    migrate(target)
    if installations(target):
        raise CannotRun("The PostgreSQL database already holds truegreen's data, so nothing was copied. Use a new one.")
    tables = MetaData()
    tables.reflect(source)
    count = 0
    for name, table in tables.tables.items():
        target.execute(table.delete())
        insert = f"INSERT INTO {name} ({', '.join(table.c.keys())}) VALUES ({', '.join(f':{c.name}' for c in table.c)})"
        for rows in sql(source, f"SELECT * FROM {name}").mappings().partitions(_BATCH):
            target.execute(text(insert), [dict(row) for row in rows])
            count += len(rows)
    for name, last in sql(source, "SELECT name, seq FROM sqlite_sequence WHERE seq > 0"):  # no id is used twice
        sql(target, "SELECT setval(pg_get_serial_sequence(:name, 'id'), :last)", name=name, last=last)
    return count
