"""`truegreen doctor`: check the App's set-up, and name the fix for each fault."""

import argparse
import asyncio
import re
import sys
from collections import Counter
from collections.abc import AsyncIterator, Sequence

import aiohttp

from bot.app.credentials import FILE_NAME, read_credentials
from bot.app.settings import Settings, check_variables
from bot.app.setup import app_status, machine
from bot.app.setup.diagnosis import Diagnosis, State, ok, refused, skipped
from bot.app.setup.protection import ruleset
from bot.app.setup.registration import can_sign_in
from bot.cli.output import add_format, style_of, write, write_json
from bot.github.app_client import AppClient
from bot.github.transport import Transport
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
        async for diagnosis in _examine(repository, options.branch):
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


async def _examine(repository: str | None, branch: str | None) -> AsyncIterator[Diagnosis]:
    """The checks in order. One that an earlier failure rules out is skipped, and says so."""
    yield (git := machine.git())
    try:
        settings = Settings.read()
        check_variables()
    except CannotRun as error:
        yield refused("settings", error)
        yield skipped("github", "Nothing more can be checked until the settings are valid.")
        return
    yield ok("settings", "The TRUEGREEN_ variables are valid.")
    yield machine.data_folder(settings)
    yield await machine.database(settings)

    unasked = skipped("github", "Permissions, events, deliveries and branches need a key that GitHub takes.")
    try:
        if not (credentials := read_credentials(settings.data_dir)):
            raise CannotRun(
                f"There are no credentials in the environment or in {settings.data_dir / FILE_NAME}. "
                "Run `truegreen serve`, and open the link that it prints."
            )
    except CannotRun as error:
        yield refused("key", error)
        yield unasked
        return
    settings = settings.with_addresses(credentials.api_url, credentials.public_url)
    async with aiohttp.ClientSession() as session:
        github = AppClient(Transport(session, settings.api_url), credentials.app_id, credentials.private_key)
        key, app = await app_status.identify(github, settings.public_url)
        yield key
        if app is None:
            yield unasked
            return
        async for diagnosis in app.of_app():
            yield diagnosis
        yield can_sign_in(credentials, settings.public_url, app.app)
        yield skipped("fetch", "It needs git.") if git.state is State.FAILED else await app.fetch(repository)
        if repository:
            yield await app.of_repository(repository, branch)
        else:
            yield skipped("required", "Name a repository to ask this: truegreen doctor OWNER/REPO")
