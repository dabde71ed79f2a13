"""The two ways in which checking can fail."""


class CannotRun(Exception):
    """No verdict can be given. The message names the cause and the fix."""


class Unreadable(Exception):
    """Nothing can be known of one file. The rest of the change can still be checked."""

    def __init__(self, path: str, reason: str) -> None:
        super().__init__(path, reason)
        self.path = path
        self.reason = reason
