"""Warm processes in which the engine runs, so that a crash, a hang or a leak costs the server nothing."""

import asyncio
import os
import pickle
import sys
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TypeVar, TypeVarTuple, cast
from weakref import WeakValueDictionary

import structlog

import bot
from bot.app import credentials
from bot.app.settings import EVALUATION_SECONDS, WORKERS
from bot.app.worker.process import Reply, framed
from bot.process_group import ProcessGroup
from checks.core.errors import CannotRun

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

log = structlog.get_logger()

_WITHHELD = (credentials.KEY, credentials.KEY_FILE, credentials.SECRET, "TRUEGREEN_DATABASE_URL")
_CALLS = 500  # then a worker is replaced, so that memory stays level
_HEAVY_SECONDS = 10  # as it is after a call this long, which has probably grown it
QUICK_SECONDS = 5  # a call that takes longer must leave a worker for the quick ones
_GLANCE_SECONDS = 0.1  # how often a slow call on the last worker looks whether that is wanted
_SPARE_SECONDS = 60


class _GaveWay(Exception):
    """A slow call had the last worker, and another call needed it."""


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process, group: ProcessGroup) -> None:
        self.process = process
        self._group = group
        self.calls = 0
        self.used = time.monotonic()

    @classmethod
    async def start(cls) -> "_Worker":
        """With `-P`, in a neutral folder, so that no file of anyone's is imported in place of ours."""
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
        """With all that it started."""
        self._group.close()


class Workers:
    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._all_but_one = max(WORKERS.value - 1, 1)
        self._places = asyncio.Semaphore(WORKERS.value)
        self._slow_places = asyncio.Semaphore(self._all_but_one)
        self._shares: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()
        self._next_in_line: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._wanting_a_place = 0

    async def warm(self) -> None:
        self._idle.append(await _Worker.start())

    async def call(self, installation: int, function: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Call a module-level function in a worker. It must be safe to repeat.

        Neither one installation's quick calls, nor all the slow calls, can keep the last worker from the others. No
        call says in advance that it is slow, so one that is in the way is stopped, once, and starts again in its turn.
        """
        question = function, arguments
        try:
            reply = await self._ask_on_trial(installation, question)
        except _GaveWay:
            log.info("slow evaluation gives way")
            async with self._slow_place(installation), self._place():
                reply = await self._ask_twice(question)
        if reply is None:
            raise CannotRun("The evaluation crashed twice, perhaps for want of memory. Split the change.")
        if reply.trace:
            log.error("worker failed", exception=reply.trace)
        if reply.error:
            raise reply.error
        return cast(T, reply.value)

    async def _ask_on_trial(self, installation: int, question: object) -> Reply | None:
        """Raises _GaveWay."""
        share = self._shares.setdefault(installation, asyncio.Semaphore(self._all_but_one))
        async with AsyncExitStack() as while_quick:
            await while_quick.enter_async_context(share)
            async with self._place():
                asking = asyncio.create_task(self._ask_twice(question))
                try:
                    await asyncio.wait([asking], timeout=QUICK_SECONDS)
                    await while_quick.aclose()  # or its installation's quick calls would wait for it
                    return await self._go_on_slowly(asking)
                finally:
                    asking.cancel()  # which kills its worker

    async def _go_on_slowly(self, asking: asyncio.Task[Reply | None]) -> Reply | None:
        while not asking.done():
            if not self._slow_places.locked():
                async with self._slow_places:
                    return await asking
            if self._wanting_a_place:
                raise _GaveWay
            await asyncio.wait([asking], timeout=_GLANCE_SECONDS)
        return asking.result()

    @asynccontextmanager
    async def _place(self) -> AsyncIterator[None]:
        self._wanting_a_place += 1
        try:
            await self._places.acquire()
        finally:
            self._wanting_a_place -= 1
        try:
            yield
        finally:
            self._places.release()

    @asynccontextmanager
    async def _slow_place(self, installation: int) -> AsyncIterator[None]:
        """One call of each installation stands in line at a time, so that they take turns."""
        async with self._next_in_line.setdefault(installation, asyncio.Lock()):
            await self._slow_places.acquire()
        try:
            yield
        finally:
            self._slow_places.release()

    async def _ask_twice(self, question: object) -> Reply | None:
        """The first worker may have died of something else, and so may every idle one. So the second is a new one."""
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
