import asyncio
import os
from contextlib import suppress
from pathlib import Path

import pytest
from structlog.testing import capture_logs

from bot.app.worker import pool
from tests.standin.waiting import PATIENCE


@pytest.fixture
async def workers(monkeypatch):
    monkeypatch.setattr(pool, "QUICK_SECONDS", 0.2)
    yield (workers := pool.Workers())
    await workers.close()


async def answer(pipe, call):
    """Let a call that reads a named pipe end, whenever it comes to do so."""
    while not call.done():
        with suppress(OSError):  # nobody reads it just now
            os.close(os.open(pipe, os.O_WRONLY | os.O_NONBLOCK))
        await asyncio.sleep(0.02)
    return call.result()


async def test_slow_calls_of_two_installations_leave_a_worker_for_a_third_and_all_end(workers, tmp_path):
    pipes = [tmp_path / name for name in "abcd"]
    for pipe in pipes:
        os.mkfifo(pipe)
    async with asyncio.timeout(PATIENCE), asyncio.TaskGroup() as tasks:
        with capture_logs() as logs:
            slow = [tasks.create_task(workers.call(n % 2, Path.read_text, pipe)) for n, pipe in enumerate(pipes)]
            while not logs:  # the third gives way to the fourth
                await asyncio.sleep(0.02)
        assert await workers.call(2, len, "quick") == 5
        assert not any(call.done() for call in slow)
        assert await asyncio.gather(*map(answer, pipes, slow)) == [""] * 4


async def test_the_slow_calls_of_two_installations_take_turns(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "QUICK_SECONDS", 0.2)
    monkeypatch.setenv("TRUEGREEN_WORKERS", "2")
    workers, pipes = pool.Workers(), {name: tmp_path / name for name in ("a1", "a2", "a3", "b1")}
    calls = {}
    async with asyncio.timeout(PATIENCE), asyncio.TaskGroup() as tasks:
        with capture_logs() as logs:
            for name, pipe in pipes.items():
                os.mkfifo(pipe)
                calls[name] = tasks.create_task(workers.call(ord(name[0]), Path.read_text, pipe))
                await asyncio.sleep(0.3)
            while len(logs) < 3:  # all but the first have given way
                await workers.call(0, len, "quick")
        for name in ("a1", "a2", "b1", "a3"):  # only one can run at a time, so no other order would end
            assert await answer(pipes[name], calls[name]) == ""
    await workers.close()
