"""What `truegreen doctor` checks, in order. A check that an earlier failure rules out is skipped, and says so."""

from collections.abc import AsyncIterator

import aiohttp

from bot.app.credentials import FILE_NAME, read_credentials
from bot.app.settings import Settings, check_variables
from bot.app.setup import app_status, machine
from bot.app.setup.diagnosis import Diagnosis, State, ok, refused, skipped
from bot.app.setup.registration import can_sign_in
from bot.github.app_client import AppClient
from bot.github.transport import Transport
from checks.core.errors import CannotRun


async def examine(repository: str | None, branch: str | None) -> AsyncIterator[Diagnosis]:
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
