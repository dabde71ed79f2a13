"""Warm processes in which the engine runs, so that a crash, a hang or a leak costs the server nothing."""

import asyncio
import os
import pickle
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar, TypeVarTuple, cast

import bot
from bot.app import credentials
from bot.app.logs import log
from bot.app.settings import EVALUATION_SECONDS, WORKERS
from bot.app.worker.process import Reply, framed
from bot.process_group import ProcessGroup
from checks.core.errors import CannotRun

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


_WITHHELD = (
    credentials.KEY,
    credentials.KEY_FILE,
    credentials.SECRET,
    credentials.CLIENT_SECRET,
    "TRUEGREEN_DATABASE_URL",
    "TRUEGREEN_METRICS_TOKEN",
)
_CALLS = 500  # then a worker is replaced, so that memory stays level
_HEAVY_SECONDS = 10  # as it is after a call this long, which has probably grown it
QUICK_SECONDS = 5  # a call that takes longer must leave a worker for the quick ones
_SPARE_SECONDS = 60


@dataclass(eq=False)
class _Call:
    installation: int
    question: object
    reply: asyncio.Future[Reply | None] = field(default_factory=asyncio.Future)
    slow: bool = False  # it has run for QUICK_SECONDS
    stopped: bool = False  # it has once had to give its worker up


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process, group: ProcessGroup) -> None:
        self.process = process
        self._group = group
        self.calls = 0
        self.used = time.monotonic()

    @classmethod
    async def start(cls) -> "_Worker":
        """Start a worker with `-P`, in a neutral folder, so that no file of anyone's is imported in place of ours."""
        path = [str(Path(bot.__file__).parents[1]), *filter(os.path.isabs, sys.path)]
        code = f"import sys; sys.path[:] = {path!r}; from bot.app.worker.process import main; main()"
        environment = {name: value for name, value in os.environ.items() if name not in _WITHHELD}
        pipe, group = asyncio.subprocess.PIPE, ProcessGroup()
        try:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-c", code),
                stdin=pipe,
                stdout=pipe,
                stderr=asyncio.subprocess.DEVNULL,
                cwd="/",
                env=environment,
                process_group=group.id,
            )
        except BaseException:
            group.close()
            raise
        return cls(process, group)

    async def ask(self, question: object) -> Reply:
        stdin, stdout = self.process.stdin, self.process.stdout
        assert stdin and stdout
        stdin.write(framed(question))
        await stdin.drain()
        reply: Reply = pickle.loads(await stdout.readexactly(int.from_bytes(await stdout.readexactly(8))))
        self.calls += 1
        self.used = time.monotonic()
        return reply

    def kill(self) -> None:
        """Kill the worker, and every process that it started."""
        self._group.close()


class Workers:
    """Shares the workers out, so that some evaluations cannot keep all the others waiting.

    One installation's quick calls may use all the workers but one, and so may all the slow calls together. No call says
    in advance that it is slow, so one that turns out slow on the last worker is stopped when another call needs that.
    """

    def __init__(self) -> None:
        self._all_but_one = max(WORKERS.value - 1, 1)
        self._idle: list[_Worker] = []
        self._waiting: list[_Call] = []
        self._running: dict[_Call, asyncio.Task[None]] = {}

    async def warm(self) -> None:
        self._idle.append(await _Worker.start())

    async def call(self, installation: int, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Call a module-level function, which must be safe to repeat, in a worker. Cancelling kills that worker."""
        call = _Call(installation, (function, arguments))
        self._waiting.append(call)
        self._schedule()
        try:
            reply = await call.reply
        finally:
            if call in self._running:
                self._running.pop(call).cancel()
            else:
                self._waiting.remove(call)
            self._schedule()
        if reply is None:
            raise CannotRun("The evaluation crashed twice, perhaps for want of memory. Split the change.")
        if reply.trace:
            log.error("worker failed", exception=reply.trace)
        if reply.error:
            raise reply.error
        return cast(T, reply.value)

    def _schedule(self) -> None:
        """Start each waiting call that has room. Those of its installation and kind then go to the end of the line."""
        while (call := next(filter(self._is_within_share, self._waiting), None)) and self._free_a_worker():
            self._waiting.remove(call)
            self._running[call] = asyncio.create_task(self._run(call))
            kind = call.installation, call.slow
            self._waiting.sort(key=lambda other: (other.installation, other.slow) == kind)

    def _is_within_share(self, call: _Call) -> bool:
        alike = [other for other in self._running if other.slow == call.slow]
        sharing = alike if call.slow else [other for other in alike if other.installation == call.installation]
        return len(sharing) < self._all_but_one

    def _free_a_worker(self) -> bool:
        """Whether a worker is free, if need be by stopping the slow call that has the last one."""
        if len(self._running) < WORKERS.value:
            return True
        slow = [call for call in self._running if call.slow]
        stoppable = [call for call in slow if not (call.stopped or call.reply.done())]
        if len(slow) <= self._all_but_one or not stoppable:
            return False
        log.info("slow evaluation gives way")
        youngest = stoppable[-1]
        youngest.stopped = True
        self._running.pop(youngest).cancel()
        self._waiting.append(youngest)
        return True

    async def _run(self, call: _Call) -> None:
        def turn_slow() -> None:
            call.slow = True
            self._schedule()

        timer = asyncio.get_running_loop().call_later(QUICK_SECONDS, turn_slow)
        try:
            reply = await self._ask_twice(call.question)
        except Exception as error:
            reply = Reply(error=error)
        finally:
            timer.cancel()
        if not call.reply.done():
            call.reply.set_result(reply)

    async def _ask_twice(self, question: object) -> Reply | None:
        """Ask an idle worker and, if that one dies, a new one. None where both die."""
        reply = await self._ask(self._idle.pop() if self._idle else await _Worker.start(), question)
        return reply or await self._ask(await _Worker.start(), question)

    async def _ask(self, worker: _Worker, question: object) -> Reply | None:
        started, fit = time.monotonic(), False
        try:
            async with asyncio.timeout(EVALUATION_SECONDS.value):
                reply = await worker.ask(question)
            fit = worker.calls < _CALLS and worker.used - started < _HEAVY_SECONDS and not reply.trace
            return reply
        except TimeoutError:
            raise CannotRun(
                f"The evaluation took more than {EVALUATION_SECONDS.value} s. "
                f"Split the change, or ask whoever runs truegreen to raise {EVALUATION_SECONDS.variable}."
            ) from None
        except (asyncio.IncompleteReadError, ConnectionError):
            log.warning("worker died")
            return None
        finally:
            if fit:
                self._idle.append(worker)
            else:
                worker.kill()

    def retire_spares(self) -> None:
        while len(self._idle) > 1 and self._idle[0].used < time.monotonic() - _SPARE_SECONDS:
            self._idle.pop(0).kill()

    async def close(self) -> None:
        while self._idle:
            (worker := self._idle.pop()).kill()
            await worker.process.wait()
