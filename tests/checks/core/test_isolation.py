"""The jobs here are from the standard library, so that a started child can import them as a forked one can."""

import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import Context
from functools import partial
from operator import call

import psutil
import pytest

from checks.core import isolation
from checks.core.isolation import Failed, Parsers, run, run_each
from checks.core.limits import PARSE_SECONDS


@pytest.fixture(params=["forked", "started"])
def each(request, monkeypatch):
    """`run_each` with no child left over from another test. Beside a second thread it starts children anew."""
    if request.param == "forked":
        monkeypatch.setattr(threading, "active_count", lambda: 1)
    with Parsers() as parsers, ThreadPoolExecutor(1) as pool:
        yield run_each if request.param == "forked" else lambda *work: pool.submit(parsers.run_each, *work).result()


def test_calls_share_a_child_until_their_block_ends():
    with Parsers():
        pid = run(call, os.getpid)
        assert run(call, os.getpid) == pid
    assert not psutil.pid_exists(pid)


def test_outside_a_block_no_child_is_left():
    assert not psutil.pid_exists(Context().run(run, call, os.getpid))


def test_results_keep_their_order(each):
    assert each(len, ["a" * size for size in (3_000_000, 0, 2, 1)]) == [3_000_000, 0, 2, 1]


def test_a_crash_costs_only_its_own_item(each):
    crash = partial(signal.raise_signal, signal.SIGKILL)
    assert each(call, [int, crash, partial(os._exit, 0), str]) == [0, *[Failed("It crashes the parser.")] * 2, ""]


def test_a_job_that_spins_in_native_code_is_stopped(each, monkeypatch):
    monkeypatch.setenv(PARSE_SECONDS.variable, "1")
    stuck, after = each(call, [partial(re.match, "(a+)+b", "a" * 60), int])
    assert "more than 1 s" in stuck.reason and PARSE_SECONDS.variable in stuck.reason
    assert after == 0


def test_a_job_that_waits_for_ever_is_stopped(monkeypatch):
    monkeypatch.setenv(PARSE_SECONDS.variable, "1")
    monkeypatch.setattr(isolation, "_PATIENCE", 0.2)
    assert "more than 1 s" in run(call, signal.pause).reason


def test_an_exception_is_a_failure_with_its_cause(each):
    failed, number = each(int, ["x", "7"])
    assert "ValueError" in failed.reason and number == 7


def test_a_child_that_died_while_idle_is_replaced(each):
    (pid,) = each(call, [os.getpid])
    assert pid != os.getpid()
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert each(int, ["7"]) == [7]


def test_a_started_child_imports_nothing_from_the_working_directory(tmp_path):
    for name in ("signal.py", "pickle.py", "checks.py"):
        (tmp_path / name).write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    script = "from threading import Thread; from checks.core.isolation import run; Thread(target=lambda: print(run(len, 'ab'))).start()"  # noqa: E501
    done = subprocess.run([sys.executable, "-P", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "2\n"
    assert not (tmp_path / "ran").exists()
