"""Gating each commit of a history against its first parent, on all cores."""

import pickle
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from checks.core.child import Child, Line, stirred
from checks.core.git.repository import Commit
from checks.core.verdict import Verdict

_POLL_SECONDS = 60


class Outcome(NamedTuple):
    commit: Commit
    verdict: Verdict | None  # None where it could not be checked
    error: str = ""
    seconds: float = 0.0

    @property
    def blocked(self) -> bool:
        """Observe mode makes no difference: the question is what enforcing would cost."""
        return self.verdict is not None and bool(self.verdict.blocking)


Gate = Callable[[Commit], Verdict | str]  # a verdict, or why there is none; it must pickle


def replay(commits: Sequence[Commit], gate: Gate, jobs: int) -> Iterator[Outcome]:
    """Outcomes in the order in which they finish. A worker that dies costs only the commit that it held."""
    pending = list(reversed(commits))
    idle: list[Child] = []
    busy: dict[Child, Commit] = {}
    try:
        while pending or busy:
            while pending and len(busy) < jobs:
                worker = idle.pop() if idle else Child(_work)
                busy[worker] = pending.pop()
                with suppress(BrokenPipeError):  # its death shows when the answer is read
                    worker.line.send(pickle.dumps((gate, busy[worker])))
            for worker in stirred(busy, _POLL_SECONDS):
                answer = worker.line.receive()
                commit = busy.pop(worker)
                if answer is None:
                    worker.kill()
                    yield Outcome(commit, None, "The process that was checking it died, perhaps out of memory.")
                else:
                    idle.append(worker)
                    yield pickle.loads(answer)
    finally:
        for worker in (*idle, *busy):
            worker.kill()


def _work(line: Line) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    while (question := line.receive()) is not None:
        gate, commit = pickle.loads(question)
        start = time.monotonic()
        answer = gate(commit)
        verdict, error = (None, answer) if isinstance(answer, str) else (answer, "")
        line.send(pickle.dumps(Outcome(commit, verdict, error, time.monotonic() - start)))
