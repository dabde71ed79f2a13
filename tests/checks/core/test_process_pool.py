"""Forking needs a process with one thread, which pytest's is not, so these run in one of their own."""

import signal
import subprocess
import sys

import pytest

START = "import os, time\nfrom checks.core.process_pool import map_in_forks\n"


def printed(expression):
    command = [sys.executable, "-c", f"{START}print({expression})"]
    return subprocess.run(command, capture_output=True, text=True, timeout=60).stdout.strip()


def test_a_process_that_dies_costs_only_its_item():
    results = printed("list(map_in_forks(lambda n: os._exit(1) if n in (1, 4) else n, range(6), 2, on_death=str))")
    assert results == "[0, '1', 2, 3, '4', 5]"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_process_outlives_its_parent(number):
    code = "import signal; signal.signal(2, signal.default_int_handler)\n"
    code += "list(map_in_forks(lambda n: os.write(1, b'.') and time.sleep(600), range(4), 2, str))"
    command = [sys.executable, "-c", START + code]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        assert parent.stdout.read(2) == b".."
        parent.send_signal(number)
        assert parent.communicate(timeout=60)[0] == b""  # the pipe closes once all that hold it have ended
