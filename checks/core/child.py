"""A child process, and the pair of pipes that carries messages to and from it."""

import fcntl
import os
import select
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress

_PIPE_BYTES = 1 << 19


class Line:
    """One end of a conversation. A message is its length, then its bytes."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming = incoming
        self.outgoing = outgoing

    def send(self, message: bytes) -> None:
        rest = memoryview(len(message).to_bytes(8) + message)
        while rest:
            rest = rest[os.write(self.outgoing, rest) :]

    def receive(self) -> bytes | None:
        """None once the other end has gone."""
        size = self._read(8)
        return None if size is None else self._read(int.from_bytes(size))

    def close(self) -> None:
        os.close(self.incoming)
        os.close(self.outgoing)

    def _read(self, size: int) -> bytes | None:
        parts = []
        while size:
            part = os.read(self.incoming, min(size, 1 << 20))
            if not part:
                return None
            parts.append(part)
            size -= len(part)
        return b"".join(parts)


class Child:
    def __init__(self, life: Callable[[Line], None]) -> None:
        """Run `life` in a new process. Unless `can_fork()`, it must be a module-level function."""
        their_incoming, outgoing = os.pipe()
        incoming, their_outgoing = os.pipe()
        if sys.platform == "linux":  # so that a file or a tree is usually written without waiting for its reader
            for pipe in (incoming, outgoing):
                with suppress(OSError):
                    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        self.line, theirs = Line(incoming, outgoing), Line(their_incoming, their_outgoing)
        self.pid = os.fork() if can_fork() else _start(life, theirs)
        if self.pid == 0:
            try:
                self.line.close()
                life(theirs)
            finally:
                os._exit(0)
        theirs.close()

    def kill(self) -> int:
        """End the child, and give the status that it ended with."""
        self.line.close()
        with suppress(ProcessLookupError, ChildProcessError):
            os.kill(self.pid, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return 0


def can_fork() -> bool:
    """A fork keeps the locks that other threads hold, and loses the threads that would let go of them."""
    return threading.active_count() == 1


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def stirred(children: Iterable[Child], seconds: float) -> list[Child]:
    """Wait so long for the first children to answer or to die."""
    listening = {child.line.incoming: child for child in children}
    poll = select.poll()
    for descriptor in listening:
        poll.register(descriptor, select.POLLIN)
    return [listening[descriptor] for descriptor, _ in poll.poll(max(seconds, 0) * 1000)]


def _start(life: Callable[[Line], None], line: Line) -> int:
    """With `-P` and in a neutral folder, so that the repository under review cannot stand in for any module."""
    path = [os.path.abspath(os.path.join(__file__, "../../..")), *filter(os.path.isabs, sys.path)]
    code = (
        f"import os, sys; os.chdir('/'); sys.path[:] = {path!r}; from {__name__} import Line; "
        f"from {life.__module__} import {life.__name__} as life\n"
        "try: life(Line(0, 1))\nfinally: os._exit(0)"
    )
    pipes = [(os.POSIX_SPAWN_DUP2, line.incoming, 0), (os.POSIX_SPAWN_DUP2, line.outgoing, 1)]
    environment = {name: value for name, value in os.environ.items() if name in ("LD_LIBRARY_PATH", "PYTHONHOME")}
    return os.posix_spawn(sys.executable, [sys.executable, "-P", "-c", code], environment, file_actions=pipes)
