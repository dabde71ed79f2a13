"""The command line. Each command is a module here with `arguments(parser)` and `run(options)`.

A larger command is a package, and has those in its `command` module. Only the chosen command is imported, so `check`
never pays for the server.
"""

import argparse
import importlib
import io
import os
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from checks.core.errors import CannotRun
from checks.core.isolation import Parsers
from checks.core.text import one_line, visible
from checks.core.version import version

COMMANDS = {
    "check": "Gate one change.",
    "prove": "Run the tests both ways: the base's on the change's code, and the change's on the base's.",
    "lint": "Lint plans, reports, specs and fixtures, without git.",
    "audit": "Classify and audit a whole test suite.",
    "tdd": "Prove a branch's red-green-refactor cycles on this machine.",
    "replay": "Show what the gate would have said of recent commits.",
    "serve": "Run the GitHub App.",
    "doctor": "Check the App's set-up.",
    "store": "Move the App's data to PostgreSQL, or to another App.",
    "init": "Write a configuration for this repository.",
    "schema": "Print the configuration's JSON Schema.",
    "rules": "List the rules.",
    "explain": "Explain one rule.",
    "prompt": "Print the active rules as instructions for a coding agent.",
    "case": "Show a source case, or record its result.",
    "action": "Gate a pull request from inside a GitHub Actions job.",
    "demo": "Gate a sample pull request.",
}


_EPILOG = """Start with `truegreen demo`. `truegreen COMMAND --help` gives a command's options.
Exit status: 0 nothing blocks, 1 something blocks, 2 it could not run."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status. No failure may end with status 0 or 1, which are verdicts."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # the terminal's encoding may lack a test name's letters
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except CannotRun as error:
        return _fail(visible(str(error)))
    except KeyboardInterrupt:
        return _fail("interrupted.", 128 + signal.SIGINT)
    except BrokenPipeError:
        _drop_unwritable_output()
        return 128 + signal.SIGPIPE
    except Exception as error:
        if os.environ.get("TRUEGREEN_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        return _fail(one_line(explained(error)))
    return status


def explained(error: Exception) -> str:
    """The cause and the next step, for an exception of any kind."""
    if isinstance(error, CannotRun):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}{f': {error.filename}' if error.filename else ''}. Fix that, then run it again."
    return (
        f"internal error ({type(error).__name__}: {error}). No verdict was reached. "
        "Run it again with TRUEGREEN_DEBUG=1, and report what that prints."
    )


def _run(words: list[str]) -> int:
    if not words or words[0] not in COMMANDS:
        return _overview(words)
    name = words[0]
    module = importlib.import_module(f"bot.cli.{name}")
    if hasattr(module, "__path__"):
        module = importlib.import_module(f"bot.cli.{name}.command")
    parser = argparse.ArgumentParser(prog=f"truegreen {name}", description=COMMANDS[name])
    module.arguments(parser)
    options = parser.parse_args(words[1:], argparse.Namespace(command=name))
    run: Callable[[argparse.Namespace], int] = module.run
    if name == "serve":  # it drains at SIGTERM, and leaves parsing to its workers
        return run(options)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # so that scratch folders are removed
    with Parsers():
        return run(options)


def _overview(words: list[str]) -> int:
    """What `truegreen` does without a command."""
    if words[:1] in (["--version"], ["-V"]):
        print(f"truegreen {version()}")
        return 0
    if words and words[0] not in ("--help", "-h", "help"):
        from difflib import get_close_matches

        guess = "".join(f" Did you mean {near!r}?" for near in get_close_matches(words[0], COMMANDS, 1))
        raise CannotRun(f"{words[0]!r} is not a command.{guess} `truegreen --help` lists them.")
    if words[1:] and words[1] in COMMANDS:
        return _run([words[1], "--help"])
    listing = "\n".join(f"  {name:<9}{summary}" for name, summary in COMMANDS.items())
    usage = "usage: truegreen [--help] [--version] COMMAND ..."
    page = f"{usage}\n\nKeeps a green check honest.\n\ncommands:\n{listing}\n\n{_EPILOG}"
    print(page, file=sys.stdout if words else sys.stderr)
    return 0 if words else 2


def _fail(message: str, status: int = 2) -> int:
    _drop_unwritable_output()
    with suppress(OSError):
        print(f"truegreen: {message}", file=sys.stderr)
    return status


def _drop_unwritable_output() -> None:
    """Discard output that cannot be written, or Python would complain of it again as it exits."""
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
