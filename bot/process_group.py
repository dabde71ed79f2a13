"""A group of processes that cannot outlive the process that made it, even if that is killed."""

import os
import signal
import subprocess
from contextlib import suppress

_GUARD = ("/bin/sh", "-c", "read line; kill -s KILL 0")


class ProcessGroup:
    """Start a member with `process_group=group.id`. Its descendants are members too.

    The group's leader waits on a pipe that only we hold, and kills the group when that closes.
    """

    def __init__(self) -> None:
        nothing = subprocess.DEVNULL
        self._guard = subprocess.Popen(
            _GUARD, stdin=subprocess.PIPE, stdout=nothing, stderr=nothing, cwd="/", env={}, process_group=0
        )
        self.id = self._guard.pid

    def close(self) -> None:
        """Kill every member."""
        if self._guard.returncode is None:  # until we have waited for it, its id is nobody else's
            with suppress(ProcessLookupError, PermissionError):  # macOS gives the latter where all are dead
                os.killpg(self.id, signal.SIGKILL)
            self._guard.communicate()
