"""The data folder, and the lock that keeps its SQLite store to one process."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from bot.app.settings import Settings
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
