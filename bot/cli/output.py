"""How a command takes `--format` and prints a verdict."""

import argparse
import importlib
import json
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, TextIO

from checks.core.verdict import Conclusion, Verdict

if TYPE_CHECKING:
    from checks.render.text import Style

FORMATS = ("text", "json", "markdown", "sarif", "github")

_WIDEST = 120


def add_format(parser: argparse.ArgumentParser, formats: Sequence[str] = FORMATS) -> None:
    parser.add_argument("--format", choices=formats, default="text", help="how to print the result (default: text)")


def show(verdict: Verdict, form: str) -> int:
    """Print a verdict in one of FORMATS, and give the exit status that goes with it."""
    render = importlib.import_module(f"checks.render.{form}").render
    write(render(verdict, style_of(sys.stdout)) if form == "text" else render(verdict))
    return 0 if verdict.conclusion is Conclusion.SUCCESS else 1


def write(output: str) -> None:
    """Print a result. A reader that leaves early, as `head` does, must not change the exit status."""
    try:
        sys.stdout.write(output)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def write_json(value: object) -> None:
    write(json.dumps(value, indent=2) + "\n")


def style_of(stream: TextIO) -> "Style":
    """Colour and wrapping on a terminal. NO_COLOR takes the colour away, and FORCE_COLOR gives it to a pipe."""
    from checks.render.text import Style  # only the chosen format is loaded

    terminal = stream.isatty()
    wanted = (terminal and os.environ.get("TERM") != "dumb") or os.environ.get("FORCE_COLOR", "") not in ("", "0")
    width = min(os.get_terminal_size(stream.fileno()).columns or 80, _WIDEST) if terminal else None
    return Style(wanted and not os.environ.get("NO_COLOR"), width)
