"""`truegreen store`: move the App's stored data to PostgreSQL, or to another App."""

import argparse
from contextlib import closing
from dataclasses import replace

from bot.app.credentials import read_credentials
from bot.app.ownership import locked_data_folder
from bot.app.settings import Settings
from bot.app.store import identity
from bot.app.store.database import FILE_NAME, Database, DatabaseDown
from bot.app.store.identity import copy_store
from bot.app.store.schema import migrate
from checks.core.errors import CannotRun
from checks.core.text import counted

_ACTIONS = {
    "copy": "Copy the SQLite store in TRUEGREEN_DATA_DIR to the new database at TRUEGREEN_DATABASE_URL.",
    "adopt": "Hand the store, with its waivers, to the App whose credentials are set.",
}


def arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)
    for name, summary in _ACTIONS.items():
        actions.add_parser(name, help=summary, description=summary)


def run(options: argparse.Namespace) -> int:
    settings = Settings.read()
    try:
        print(_copy(settings) if options.action == "copy" else _adopt(settings))
    except DatabaseDown as error:
        advice = "Check TRUEGREEN_DATA_DIR and TRUEGREEN_DATABASE_URL."
        raise CannotRun(f"The database cannot be used ({error}), so nothing was changed. {advice}") from None
    return 0


def _copy(settings: Settings) -> str:
    file, local = settings.data_dir / FILE_NAME, replace(settings, database_url="")
    if not settings.database_url:
        raise CannotRun("There is nowhere to copy to. Set TRUEGREEN_DATABASE_URL to a new PostgreSQL database.")
    if not file.exists():
        raise CannotRun(f"There is no {file} to copy. Set TRUEGREEN_DATA_DIR as the server has it.")
    with (
        locked_data_folder(local),
        closing(Database(local)) as sqlite,
        closing(Database(settings)) as postgres,
        sqlite.transaction() as source,
        postgres.transaction() as target,
    ):
        rows = copy_store(source, target)
    return f"Copied {counted(rows, 'row')} from {file}. Start the server with TRUEGREEN_DATABASE_URL set."


def _adopt(settings: Settings) -> str:
    credentials = read_credentials(settings.data_dir)
    if credentials is None:
        raise CannotRun("There are no credentials. Set those of the App that is to have the data.")
    with locked_data_folder(settings), closing(Database(settings)) as database, database.transaction() as db:
        migrate(db)
        identity.set_app_id(db, credentials.app_id)
    return f"The data is now App {credentials.app_id}'s. Install that App on each repository whose waivers are to last."
