"""`truegreen demo`: gate a sample pull request."""

import argparse
import shlex
import sys
from pathlib import Path

from bot import sample
from bot.cli.output import add_format, show, style_of, write
from checks.core.errors import CannotRun
from checks.render.text import DIM

_DESCRIPTION_FILE = "description.md"


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--keep", metavar="DIR", help="build the repository in this new folder, and leave it there")
    add_format(parser)


def run(options: argparse.Namespace) -> int:
    if options.keep is None:
        verdict = sample.sample_verdict()
    else:
        folder = Path(options.keep)
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise CannotRun(f"{folder} exists already. Give --keep a new or empty folder.")
        folder.mkdir(parents=True, exist_ok=True)
        verdict = sample.verdict_in(folder)
        (folder / _DESCRIPTION_FILE).write_bytes(sample.DESCRIPTION.encode())

    if options.format == "text":
        style = style_of(sys.stdout)
        write(style.paint(f'A sample pull request, "{sample.TITLE}", gated by the real engine.', DIM) + "\n\n")
    status = show(verdict, options.format)
    if options.keep is not None:
        again = f"cd {shlex.quote(options.keep)} && truegreen check --body {_DESCRIPTION_FILE}"
        print(f"\nMend something, then gate it again: {again}", file=sys.stderr)
    return status
