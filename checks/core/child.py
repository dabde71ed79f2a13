"""A child process that can be killed, and the pipes that carry messages to and from it.

`multiprocessing` does not serve here: a child that it starts imports from the working directory, which may hold a
pull request's `signal.py`.
"""

import os
import select
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress

_LENGTH_BYTES = 8
_READ_BYTES = 1 << 20
_KEPT_VARIABLES = ("LD_LIBRARY_PATH", "PYTHONHOME")  # Python may need these to start; no secret goes along


class Channel:
    """One end of a pair of pipes. A message is its length, then its bytes."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming = incoming
        self.outgoing = outgoing

    def send(self, message: bytes) -> None:
        rest = memoryview(len(message).to_bytes(_LENGTH_BYTES) + message)
        while rest:
            rest = rest[os.write(self.outgoing, rest) :]

    def receive(self) -> bytes | None:
        """The next message, or None once the other end has gone."""
        size = self._read(_LENGTH_BYTES)
        return None if size is None else self._read(int.from_bytes(size))

    def close(self) -> None:
        os.close(self.incoming)
        os.close(self.outgoing)

    def _read(self, size: int) -> bytes | None:
        parts = []
        while size:
            part = os.read(self.incoming, min(size, _READ_BYTES))
            if not part:
                return None
            parts.append(part)
            size -= len(part)
        return b"".join(parts)


class Child:
    def __init__(self, target: Callable[[Channel], None]) -> None:
        """Run `target`, a module-level function, in a new process."""
        their_incoming, outgoing = os.pipe()
        incoming, their_outgoing = os.pipe()
        self.channel, theirs = Channel(incoming, outgoing), Channel(their_incoming, their_outgoing)
        self.pid = os.fork() if can_fork() else _start_python(target, theirs)
        if self.pid == 0:
            try:
                self.channel.close()
                target(theirs)
            finally:
                os._exit(0)
        theirs.close()

    def kill(self) -> int:
        """End the child, and give the status that it ended with."""
        self.channel.close()
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self.pid, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return 0


def can_fork() -> bool:
    """Whether this process has one thread. A fork keeps the locks that other threads hold, but not those threads."""
    return threading.active_count() == 1


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ready(children: Iterable[Child], seconds: float) -> list[Child]:
    """The children that have answered or died. It waits so many seconds for the first."""
    listening = {child.channel.incoming: child for child in children}
    poll = select.poll()
    for descriptor in listening:
        poll.register(descriptor, select.POLLIN)
    return [listening[descriptor] for descriptor, _ in poll.poll(max(seconds, 0) * 1000)]


def _start_python(target: Callable[[Channel], None], channel: Channel) -> int:
    """Start Python with `-P` and in a neutral folder, so that the repository under review stands in for no module."""
    path = [os.path.abspath(os.path.join(__file__, "../../..")), *filter(os.path.isabs, sys.path)]
    code = (
        f"import os, sys; os.chdir('/'); sys.path[:] = {path!r}; from {__name__} import Channel; "
        f"from {target.__module__} import {target.__name__} as target\n"
        "try: target(Channel(0, 1))\nfinally: os._exit(0)"
    )
    pipes = [(os.POSIX_SPAWN_DUP2, channel.incoming, 0), (os.POSIX_SPAWN_DUP2, channel.outgoing, 1)]
    environment = {name: value for name, value in os.environ.items() if name in _KEPT_VARIABLES}
    return os.posix_spawn(sys.executable, [sys.executable, "-P", "-c", code], environment, file_actions=pipes)
