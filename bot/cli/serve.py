"""`truegreen serve`: run the GitHub App."""

import argparse
import asyncio
import os
import sys
from typing import NoReturn

from bot.app.credentials import read_credentials
from bot.app.logs import start_logging
from bot.app.server import serve
from bot.app.settings import Settings, check_variables
from checks.core.errors import CannotRun

PORT = 8000


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=int, default=PORT, help="0 takes any free port (default: %(default)s)")


def run(options: argparse.Namespace) -> NoReturn:
    settings = Settings.read()
    credentials = read_credentials(settings.data_dir)
    check_variables()
    start_logging()

    status = 0
    try:
        asyncio.new_event_loop().run_until_complete(serve(settings, credentials, options.host, options.port))
    except CannotRun as error:
        print(f"truegreen: {error}", file=sys.stderr)
        status = 2
    # Threads that wait on git or on a database that is down must not hold up the exit. All state is stored.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
