"""The real `truegreen serve` process, pointed at a stand-in."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import tempfile
import urllib.error
from contextlib import closing
from pathlib import Path

import psutil

from tests.standin.server import LOOPBACK
from tests.standin.waiting import PATIENCE, eventually


class App:
    def __init__(self, github, data_dir, credentials=True, **variables):
        """`variables` are given without their `TRUEGREEN_`. With `credentials=False` it starts unconfigured."""
        self.github = github
        self.data_dir = Path(data_dir)
        identity = {"APP_ID": github.app_id, "PRIVATE_KEY": github.private_key, "WEBHOOK_SECRET": github.secret}
        common = {"GITHUB_API_URL": github.api_url, "DATA_DIR": data_dir, "PUBLIC_URL": "https://gate.example"}
        self.variables = {**common, **(identity if credentials else {}), **variables}
        self.process = self.url = None
        self._output = tempfile.TemporaryFile("a+b")  # noqa: SIM115

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
        self._output.close()

    def launch(self, port=0):
        variables = {f"TRUEGREEN_{name}": str(value) for name, value in self.variables.items() if value is not None}
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "bot", "serve", "--port", str(port)],
            env={**os.environ, **variables},
            stdin=subprocess.DEVNULL,
            stdout=self._output,
            stderr=self._output,
        )
        return self.process

    def start(self, port=0):
        """Start, or start again, and have the stand-in send its webhooks here."""
        before = len(self.output)
        self.launch(port)

        def address():
            assert self.process.poll() is None, self.output[before:]
            return re.search(r'"address": "(http://[^"]+)"', self.output[before:])

        try:
            self.url = eventually(address, "the App to listen")[1]
        except BaseException:
            self.kill()
            raise
        self.github.webhook_url = f"{self.url}/webhook"
        return self

    def kill(self, number=signal.SIGKILL):
        """Send a signal to the server alone, and give the status that it ends with."""
        if self.github.webhook_url == f"{self.url}/webhook":
            self.github.webhook_url = None
        self.process.send_signal(number)
        return self.process.wait(120)

    @property
    def output(self):
        descriptor = self._output.fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="replace")

    @property
    def logs(self):
        return [json.loads(line) for line in self.output.split("\n")[:-1]]

    def get(self, path):
        """The status and the text."""
        try:
            with LOOPBACK.open(self.url + path, timeout=30) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def metric(self, name):
        match = re.search(rf"^{re.escape(name)} (\S+)$", self.get("/metrics")[1], re.MULTILINE)
        return match and float(match[1])

    def settle(self, seconds=PATIENCE):
        """Wait until every event that has been accepted is dealt with."""
        eventually(lambda: self.metric("truegreen_queue_depth") == 0, "an empty queue", seconds)

    def rows(self, query):
        """Run SQL on its SQLite database."""
        with closing(sqlite3.connect(self.data_dir / "truegreen.sqlite", timeout=30)) as db, db:
            return db.execute(query).fetchall()

    def clone_of(self, repo):
        return self.data_dir / f"git/{repo.installation}/{repo.id}.git"

    def gits(self, repo):
        """The git processes that work on a repository's clone, whoever their parent is by now."""
        marks = {f"--git-dir={self.clone_of(repo)}", repo.clone_url}
        return [each for each in psutil.process_iter(["cmdline"]) if marks & set(each.info["cmdline"] or ())]

    def family(self):
        """The server and all its descendants."""
        server = psutil.Process(self.process.pid)
        return [server, *server.children(recursive=True)]
