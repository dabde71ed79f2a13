import subprocess
import sys


def test_a_worker_loads_none_of_the_servers_libraries():
    """Each worker would pay for them in memory, and one that starts a thread keeps the engine from forking."""
    script = "import sys, bot.app.worker.process, bot.app.worker.verdict; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"aiohttp", "dbos", "sqlalchemy", "structlog"}.isdisjoint(loaded.split())
