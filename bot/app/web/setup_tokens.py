"""The secret tokens that open the set-up's pages.

They are files in the data folder, so they outlast a restart, and replicas that share the folder share them. Only a
token's hash is stored.
"""

import fcntl
import hashlib
import json
import secrets
import time
from enum import Enum
from pathlib import Path

HOUR = 3600


class Purpose(Enum):
    """What a token opens. The value is how many seconds it lasts."""

    LINK = 7 * 24 * HOUR  # printed by the server; only the newest is valid
    STATE = 3 * HOUR  # sent to GitHub and back; GitHub's own code lasts one hour from when the App is made
    NEXT_STEPS = 24 * HOUR


class SetupTokens:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "setup"

    def issue(self, purpose: Purpose, **facts: str) -> str:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        token = secrets.token_urlsafe(24)
        with open(self._folder / "lock", "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # replicas start together
            for path in self._all(purpose):
                if purpose is Purpose.LINK or _is_expired(path, purpose):
                    path.unlink(missing_ok=True)
            self._path(purpose, token).write_text(json.dumps(facts))
        return token

    def read(self, purpose: Purpose, token: str) -> dict[str, str] | None:
        """The facts that a token was issued with. None where it is unknown or has expired."""
        path = self._path(purpose, token)
        try:
            return None if _is_expired(path, purpose) else dict(json.loads(path.read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def revoke(self, *purposes: Purpose) -> None:
        for purpose in purposes:
            for path in self._all(purpose):
                path.unlink(missing_ok=True)

    def _all(self, purpose: Purpose) -> list[Path]:
        return list(self._folder.glob(f"{purpose.name.lower()}-*"))

    def _path(self, purpose: Purpose, token: str) -> Path:
        return self._folder / f"{purpose.name.lower()}-{hashlib.sha256(ascii(token).encode()).hexdigest()}"


def _is_expired(path: Path, purpose: Purpose) -> bool:
    try:
        return path.stat().st_mtime + purpose.value < time.time()
    except FileNotFoundError:
        return True
