"""Opening the database, and running a transaction without holding up the event loop."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy
from sqlalchemy import Connection, CursorResult, Engine, ExceptionContext, TextClause, event, exc

from bot.app.settings import Settings
from bot.app.store.schema import migrate
from bot.github.model import Repo
from checks.core.errors import CannotRun
from checks.core.text import shortened

P = ParamSpec("P")
T = TypeVar("T")

FILE_NAME = "truegreen.sqlite"
_CONNECTIONS = 4
_STATEMENT_SECONDS = 30
_READ_ONLY = "25006"  # PostgreSQL's read_only_sql_transaction


class DatabaseDown(Exception):
    pass


class Database:
    def __init__(self, settings: Settings) -> None:
        self.shared = bool(settings.database_url)
        self._engine = _postgres(settings.database_url) if self.shared else _sqlite(settings)
        # SQLite has one writer at a time, and a queue of our own is quicker than its lock's back-off.
        self._threads = ThreadPoolExecutor(_CONNECTIONS if self.shared else 1, "database")

    async def open(self) -> None:
        try:
            await self.run(migrate)
        except DatabaseDown as error:
            variable = "TRUEGREEN_DATABASE_URL" if self.shared else "TRUEGREEN_DATA_DIR"
            raise CannotRun(f"The database cannot be opened ({error}). Check {variable}.") from None

    async def run(self, work: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        def in_transaction() -> T:
            with self.transaction() as connection:
                return work(connection, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._threads, in_transaction)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """It blocks, so the server calls `run` instead. Raises DatabaseDown."""
        try:
            with self._engine.begin() as connection:
                yield connection
        except (exc.IntegrityError, exc.DataError):
            raise
        except (exc.DBAPIError, exc.TimeoutError) as error:
            raise DatabaseDown(shortened(str(getattr(error, "orig", error)), 200)) from None

    async def scrub(self) -> None:
        """Leave no copy of deleted rows in SQLite's write-ahead log."""

        def checkpoint() -> None:
            with self._engine.raw_connection() as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

        if not self.shared:
            await asyncio.get_running_loop().run_in_executor(self._threads, checkpoint)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._engine.dispose()


def sql(db: Connection, statement: str, /, **values: object) -> CursorResult[*tuple[Any, ...]]:
    """Run SQL that both databases speak. A list stands for the values of an `IN`."""
    lists = tuple(name for name, value in values.items() if isinstance(value, list))
    return db.execute(_statement(statement, lists), values)


def insert(db: Connection, table: str, repo: Repo, replacing: str = "", /, **columns: object) -> bool:
    """Add a row of a repository's. False where one with the same key is there already, and stays.

    `replacing` lists the key's columns, as in `"repo, number"`. A row with that key then gets the new values instead.
    """
    row = {"installation": repo.installation, "repo": repo.id, **columns}
    updates = ", ".join(f"{name} = excluded.{name}" for name in row)
    on_conflict = f"({replacing}) DO UPDATE SET {updates}" if replacing else "DO NOTHING"
    values = ", ".join(f":{name}" for name in row)
    statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({values}) ON CONFLICT {on_conflict} RETURNING 1"
    return sql(db, statement, **row).first() is not None


def ping(db: Connection) -> None:
    """Fails unless the database takes writes. Only a real write meets a full disk."""
    sql(db, "INSERT INTO schema_version VALUES (0)")
    sql(db, "DELETE FROM schema_version WHERE version = 0")


@event.listens_for(Engine, "handle_error")  # every engine, as DBOS makes its own
def _reconnect_if_read_only(context: ExceptionContext) -> None:
    """After a failover, an open connection still leads to the server that no longer takes writes."""
    if getattr(context.original_exception, "sqlstate", None) == _READ_ONLY:
        context.is_disconnect = True


@cache
def _statement(statement: str, lists: tuple[str, ...]) -> TextClause:
    return sqlalchemy.text(statement).bindparams(*(sqlalchemy.bindparam(name, expanding=True) for name in lists))


def _postgres(url: str) -> Engine:
    milliseconds = _STATEMENT_SECONDS * 1000
    try:
        engine = sqlalchemy.create_engine(
            url.replace("postgresql://", "postgresql+psycopg://", 1),
            pool_size=_CONNECTIONS,
            pool_pre_ping=True,
            hide_parameters=True,
            connect_args={"connect_timeout": 3, "tcp_user_timeout": milliseconds},
        )
    except (exc.ArgumentError, ValueError):
        raise CannotRun("TRUEGREEN_DATABASE_URL cannot be read. Write postgresql://user:password@host/name.") from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute(f"SET statement_timeout = {milliseconds}")
        connection.execute(f"SET idle_in_transaction_session_timeout = {milliseconds}")  # a frozen replica's locks
        connection.commit()

    return engine


def _sqlite(settings: Settings) -> Engine:
    url = sqlalchemy.URL.create("sqlite", database=str(settings.data_dir / FILE_NAME))
    engine = sqlalchemy.create_engine(url, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # the driver's own transactions leave out changes to the schema
        for pragma in ("busy_timeout=3000", "journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine
