"""Refusing to start on a store that is in use, or another App's, or empty while the data lies elsewhere.

With another App's credentials GitHub lists none of the stored installations, so they would all count as uninstalled.
"""

import fcntl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace

from bot.app.service import Service
from bot.app.settings import Settings
from bot.app.store import identity
from bot.app.store.database import FILE_NAME, Database
from bot.github.errors import GitHubError
from checks.core.errors import CannotRun


@contextmanager
def locked_data_folder(settings: Settings) -> Iterator[None]:
    """Make the data folder and, on SQLite, lock it: two servers would each run the same jobs."""
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = open(settings.data_dir / "lock", "a")  # noqa: SIM115
    except OSError as error:
        raise CannotRun(f"{settings.data_dir} cannot be written ({error.strerror}). Set TRUEGREEN_DATA_DIR.") from None
    with lock:
        try:
            if not settings.database_url:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CannotRun(
                f"Another truegreen is using {settings.data_dir}. Stop it, or give each its own TRUEGREEN_DATA_DIR. "
                "Replicas need TRUEGREEN_DATABASE_URL."
            ) from None
        yield


async def claim_store(service: Service) -> None:
    """Record the running App as the store's. Raises CannotRun."""
    own, stored = service.github.app_id, await service.db.run(identity.app_id)
    if own == stored:
        return
    if not (installations := await service.db.run(identity.installations)):
        await _check_nothing_is_left_behind(service.settings)
    else:
        surely_differ = own.isdigit() and stored.isdigit()  # an App may also be known by its client id
        is_own = False if surely_differ else await _has_any(service, installations)
        if is_own is None and not stored:  # the next start asks again
            return
        if not is_own:
            raise CannotRun(
                f"The stored data is of {f'App {stored}' if stored else 'other installations'}, and these credentials "
                f"are of App {own}. Nothing was changed. Start with the right credentials, or with another "
                f"TRUEGREEN_DATA_DIR or TRUEGREEN_DATABASE_URL. To hand the data to App {own}, run "
                "`truegreen store adopt`."
            )
    await service.db.run(identity.set_app_id, own)


async def _has_any(service: Service, installations: set[int]) -> bool | None:
    """Whether one of these installations is the running App's. None where GitHub does not say."""
    try:
        return not installations.isdisjoint(await service.github.installations())
    except GitHubError:
        return None


async def _check_nothing_is_left_behind(settings: Settings) -> None:
    file = settings.data_dir / FILE_NAME
    if not (settings.database_url and file.exists()):
        return
    with closing(Database(replace(settings, database_url=""))) as sqlite:
        await sqlite.open()
        if await sqlite.run(identity.installations):
            raise CannotRun(
                f"The PostgreSQL database is empty, and the waivers are still in {file}. "
                "Run `truegreen store copy` first, or move that file away to start without them."
            )
