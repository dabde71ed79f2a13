"""The options and files that several commands take."""

import argparse
import sys

from checks.core.config.model import CONFIG_PATH
from checks.core.config.source import ConfigFile
from checks.core.errors import CannotRun
from checks.core.limits import FILE_BYTES


def add_repo(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repo", metavar="DIR", default=".", help="the repository, or a folder in it (default: here)")


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help=f"use this configuration in place of {CONFIG_PATH}")


def config_file(path: str | None) -> ConfigFile | None:
    return None if path is None else ConfigFile(path, read_file(path, "--config"))


def read_file(path: str, option: str) -> bytes:
    """The file that an option names; `-` is standard input."""
    most = FILE_BYTES.value
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise CannotRun(f"{path} cannot be read: {error.strerror}. Give {option} the path of a file.") from None
    if len(content) > most:
        raise CannotRun(f"{path} is larger than {FILE_BYTES.size}. Shorten it, or raise {FILE_BYTES.variable}.")
    return content
