"""Secrets that open the set-up's pages. They are files in the data folder, so they outlast a restart and replicas
that share the folder share them. Only a ticket's hash is stored.
"""

import hashlib
import json
import secrets
import time
from contextlib import suppress
from enum import Enum
from pathlib import Path

HOUR = 3600


class Kind(Enum):
    """Each with how long it lasts."""

    LINK = 7 * 24 * HOUR  # printed by the server
    STATE = 3 * HOUR  # sent to GitHub and back; GitHub's own code lasts one hour from when the App is made
    NEXT_STEPS = 24 * HOUR


class Tickets:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "setup"

    def issue(self, kind: Kind, **facts: str) -> str:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        for path in self._all(kind):
            with suppress(FileNotFoundError):
                if _expired(path, kind):
                    path.unlink()
        ticket = secrets.token_urlsafe(24)
        self._path(kind, ticket).write_text(json.dumps(facts))
        return ticket

    def read(self, kind: Kind, ticket: str) -> dict[str, str] | None:
        """The facts that it was issued with. None where it is unknown or has expired."""
        path = self._path(kind, ticket)
        try:
            return None if _expired(path, kind) else dict(json.loads(path.read_bytes()))
        except (FileNotFoundError, ValueError):
            return None

    def revoke(self, *kinds: Kind) -> None:
        for kind in kinds:
            for path in self._all(kind):
                path.unlink(missing_ok=True)

    def _all(self, kind: Kind) -> list[Path]:
        return list(self._folder.glob(f"{kind.name.lower()}-*"))

    def _path(self, kind: Kind, ticket: str) -> Path:
        return self._folder / f"{kind.name.lower()}-{hashlib.sha256(ascii(ticket).encode()).hexdigest()}"


def _expired(path: Path, kind: Kind) -> bool:
    return path.stat().st_mtime + kind.value < time.time()
