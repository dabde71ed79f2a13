"""Is this machine fit to run the App? Nothing here creates or migrates anything."""

import os
import re
import stat
import subprocess

from sqlalchemy import Connection

from bot.app.credentials import FILE_NAME as CREDENTIALS_FILE
from bot.app.settings import Settings
from bot.app.setup.diagnosis import Diagnosis, failed, ok, refused, warning
from bot.app.store import database as store
from bot.app.store.schema import MIGRATIONS, version_of
from checks.core.errors import CannotRun

_OLDEST_GIT = (2, 33)
_OLDEST_POSTGRESQL = 14


def git() -> Diagnosis:
    fix = "Install git {}.{} or newer, on the server's PATH.".format(*_OLDEST_GIT)
    try:
        said = subprocess.run(["git", "--version"], capture_output=True, text=True, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired):
        said = ""
    if not (match := re.search(r"(\d+)\.(\d+)\S*", said)):
        return failed("git", "git is not on PATH, or does not run.", fix)
    if (int(match[1]), int(match[2])) < _OLDEST_GIT:
        return failed("git", f"git {match[0]} is too old.", fix)
    return ok("git", f"git {match[0]}.")


def data_folder(settings: Settings) -> Diagnosis:
    folder = settings.data_dir
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        fix = "Run this as the server's user, or set TRUEGREEN_DATA_DIR to a folder that it may write."
        return failed("data", f"{folder} cannot be written.", fix)
    key = folder / CREDENTIALS_FILE
    if key.exists() and key.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        return warning("data", f"{key} is open to other users.", f"Run `chmod 600 {key}`")
    return ok("data", f"{folder} can be {'written' if nearest == folder else 'made'}.")


async def database(settings: Settings) -> Diagnosis:
    file = settings.data_dir / store.FILE_NAME
    if not (settings.database_url or os.path.exists(file)):
        return ok("database", "SQLite. `truegreen serve` makes it when it first starts.")
    try:
        db = store.Database(settings)
    except CannotRun as error:
        return failed("database", "The database's address is not valid.", str(error))
    try:
        return await db.run(_examine)
    except CannotRun as error:
        return refused("database", error)
    except store.DatabaseDown as error:
        fix = (
            "See that PostgreSQL is running and takes writes, and that TRUEGREEN_DATABASE_URL names it."
            if db.shared
            else f"See that the disk has room and that the server's user owns {file}. If it is damaged, restore it."
        )
        return failed("database", f"The database cannot be used ({error}).", fix)
    finally:
        db.close()


def _examine(db: Connection) -> Diagnosis:
    release = db.dialect.server_version_info or (0,)
    postgres = db.dialect.name == "postgresql"
    name = f"{'PostgreSQL' if postgres else 'SQLite'} {'.'.join(map(str, release))}"
    if postgres and release < (_OLDEST_POSTGRESQL,):
        return failed("database", f"{name} is too old.", f"Upgrade it to {_OLDEST_POSTGRESQL} or newer.")
    version = version_of(db)
    if version < len(MIGRATIONS):
        return ok("database", f"{name}. `truegreen serve` brings its schema up to date when it starts.")
    store.ping(db)
    return ok("database", f"{name} takes writes, at schema version {version}.")
