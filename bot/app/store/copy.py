"""Copying the whole store from SQLite to PostgreSQL."""

from sqlalchemy import Connection, MetaData, text

from bot.app.store import identity
from bot.app.store.database import sql
from bot.app.store.schema import migrate
from checks.core.errors import CannotRun

_BATCH = 200  # rows; a run's can be large


def copy_store(source: Connection, target: Connection) -> int:
    """Gives the number of rows. The caller's transaction makes it all or nothing."""
    migrate(source)
    migrate(target)
    if identity.installations(target):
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
