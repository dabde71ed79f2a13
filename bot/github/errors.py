"""The ways in which GitHub fails us. Each message is plain text that a check run may show."""

import re

_LASTING_STATUSES = (410, 423, 451)  # gone, locked, taken down
_LASTING_WORDS = re.compile(r": .*\b(archived|read-only|b?locked|disabled)\b", re.IGNORECASE)


class GitHubError(Exception):
    pass


class Unavailable(GitHubError):
    """It may work later. A write that ended so may still have taken effect."""


class RateLimited(GitHubError):
    """The request had no effect, and must not be sent again for a while."""

    def __init__(self, until: float) -> None:
        super().__init__("GitHub's rate limit is used up.")
        self.until = until  # seconds since the epoch


class Rejected(GitHubError):
    """GitHub understood the request and refused it."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_lasting(self) -> bool:
        """Whether its owner has shut the thing: an archived repository, a locked thread, pull requests switched off.

        GitHub gives those the same 403 as a missing permission, so only its words tell them apart.
        """
        return self.status in _LASTING_STATUSES or (
            self.status in (403, 422) and bool(_LASTING_WORDS.search(str(self)))
        )


class NoAccess(Rejected):
    """The App is not installed there, or is suspended."""
