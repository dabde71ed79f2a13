"""The ways in which GitHub fails us. Each message is plain text that a check run may show."""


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


class NoAccess(Rejected):
    """The App is not installed there, or is suspended."""
