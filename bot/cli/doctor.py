"""`truegreen doctor`: check the App's set-up, and name the fix for each fault."""

import argparse
import asyncio
import re
import sys
from collections import Counter
from collections.abc import Sequence

from bot.app.credentials import read_credentials
from bot.app.settings import Settings
from bot.app.setup.diagnosis import Diagnosis, State
from bot.app.setup.doctor import examine
from bot.app.setup.protection import ruleset
from bot.cli.output import add_format, style_of, write, write_json
from checks.core.errors import CannotRun
from checks.core.text import counted
from checks.render.text import BOLD, DIM, GREEN, RED, YELLOW, Style

_COLOURS = {State.OK: GREEN, State.WARNING: YELLOW, State.FAILED: RED, State.SKIPPED: DIM}
_REPOSITORY = re.compile(r"(?:https?://[^/]+/)?(\w[\w-]*/(?!\.+/?$)[\w.-]+?)(?:\.git)?/?", re.ASCII)


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("repository", nargs="?", metavar="OWNER/REPO", help="also ask whether it requires the check")
    parser.add_argument("--repo", metavar="OWNER/REPO", help="the same")
    parser.add_argument("--branch", metavar="NAME", help="the branch to ask about (default: its default branch)")
    parser.add_argument("--ruleset", action="store_true", help="only print a ruleset that requires the check")
    add_format(parser, ("text", "json"))
    parser.epilog = "Run it as the server's user, with the server's variables. Exit status: 1 if a check failed."


def run(options: argparse.Namespace) -> int:
    if options.ruleset:
        write_json(_ruleset())
        return 0
    repository = _repository(options)
    style = style_of(sys.stdout)

    async def report() -> list[Diagnosis]:
        found = []
        async for diagnosis in examine(repository, options.branch):
            found.append(diagnosis)
            if options.format == "text":
                write(_lines(diagnosis, style))
        return found

    found = asyncio.run(report())
    if options.format == "text":
        write(f"\n{style.paint(_closing(found), BOLD)}\n")
    else:
        write_json({"version": 1, "checks": [each._asdict() for each in found]})
    return int(any(each.state is State.FAILED for each in found))


def _repository(options: argparse.Namespace) -> str | None:
    named = options.repository or options.repo
    if named is None:
        if options.branch:
            raise CannotRun("--branch needs a repository. Write: truegreen doctor OWNER/REPO --branch NAME")
        return None
    if not (match := _REPOSITORY.fullmatch(named)):
        raise CannotRun(f"{named!r} is not a repository's name on GitHub. Write it as OWNER/REPO.")
    return match[1]


def _ruleset() -> dict[str, object]:
    credentials = read_credentials(Settings.read().data_dir)
    if not (credentials and credentials.app_id.isdecimal()):
        raise CannotRun("The ruleset needs the App's numeric id. Finish the set-up, or set the App's variables.")
    return ruleset(int(credentials.app_id))


def _lines(diagnosis: Diagnosis, style: Style) -> str:
    head = f"{diagnosis.state:<9}{diagnosis.check:<15}"
    text = style.wrap(diagnosis.message, head)
    if diagnosis.fix:
        text += "\n" + style.wrap(f"Fix: {diagnosis.fix}", " " * len(head))
    return style.paint(diagnosis.state, BOLD, _COLOURS[diagnosis.state]) + text[len(diagnosis.state) :] + "\n"


def _closing(found: Sequence[Diagnosis]) -> str:
    counts = Counter(each.state for each in found)
    outcome = f"{counted(counts[State.FAILED], 'check')} failed" if counts[State.FAILED] else "Nothing failed"
    return outcome + (f", with {counted(counts[State.WARNING], 'warning')}." if counts[State.WARNING] else ".")
