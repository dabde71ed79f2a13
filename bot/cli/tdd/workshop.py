"""A temporary work tree in which the user's command runs.

It is a repository of its own that borrows the user's objects. Unlike `git worktree`, that writes nothing to theirs,
runs none of their hooks, and leaves nothing there to prune after a kill.
"""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from checks.core.errors import CannotRun
from checks.core.git.local import Checkout
from checks.core.text import decode, lines_of

_TAIL_BYTES = 8192
_TAIL_LINES = 15
_GRACE_SECONDS = 3


class Run(NamedTuple):
    status: int | None  # None where it ran out of time
    output: tuple[str, ...]  # its last lines


class Workshop:
    def __init__(self, scratch: str, checkout: Checkout) -> None:
        real = checkout.repository
        self.tree = os.path.join(scratch, "tree")
        self._log = os.path.join(scratch, "output")
        # Inside a hook, these variables would point git back at the user's own repository.
        locators = real.git("rev-parse", "--local-env-vars").decode().split()
        self._environment = {name: value for name, value in os.environ.items() if name not in locators}
        self._environment["TRUEGREEN_REPO"] = checkout.work_tree or real.git_dir
        self._format = real.git("rev-parse", "--show-object-format").decode().strip()
        self._objects, self._shallow = (
            real.git("rev-parse", "--path-format=absolute", "--git-path", name).removesuffix(b"\n")
            for name in ("objects", "shallow")
        )

    def check_out(self, sha: str) -> None:
        """Start afresh, so that no cache or report of an earlier run can answer for this commit."""
        if os.path.exists(self.tree):
            os.rename(self.tree, f"{self.tree}-{sha}")  # what cannot be removed now goes with the scratch folder
            shutil.rmtree(f"{self.tree}-{sha}", ignore_errors=True)
        os.mkdir(self.tree)
        self._git("init", "--quiet", "--template=", f"--object-format={self._format}")
        with open(os.path.join(self.tree, ".git/objects/info/alternates"), "wb") as alternates:
            alternates.write(self._objects + b"\n")
        if os.path.exists(self._shallow):
            shutil.copy(os.fsdecode(self._shallow), os.path.join(self.tree, ".git/shallow"))
        self._git("checkout", "--quiet", "--detach", sha)

    def run(self, command: str, seconds: float) -> Run:
        with open(self._log, "w+b") as log:
            process = subprocess.Popen(
                command,
                shell=True,
                cwd=self.tree,
                env={**self._environment, "PWD": self.tree},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            try:
                status: int | None = process.wait(seconds)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                _end(process)
            log.seek(max(os.fstat(log.fileno()).st_size - _TAIL_BYTES, 0))
            lines = [line for line in lines_of(decode(log.read())) if line.strip()]
        return Run(status, tuple(lines[-_TAIL_LINES:]))

    def _git(self, *arguments: str) -> None:
        command = ["git", "-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false", *arguments]
        done = subprocess.run(
            command, cwd=self.tree, env=self._environment, capture_output=True, stdin=subprocess.DEVNULL
        )
        if done.returncode or b"error:" in done.stderr:
            cause = " ".join(decode(done.stderr).split())
            raise CannotRun(f"git cannot make a temporary work tree ({cause}). In a partial clone, fetch the rest.")


def _end(process: subprocess.Popen[bytes]) -> None:
    """End the command and whatever it started, such as a server that would hold its port for the next run."""
    try:
        with suppress(ProcessLookupError, PermissionError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(_GRACE_SECONDS)
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def workshop(checkout: Checkout) -> Iterator[Workshop]:
    with tempfile.TemporaryDirectory(prefix="truegreen-tdd-", ignore_cleanup_errors=True) as scratch:
        yield Workshop(scratch, checkout)
