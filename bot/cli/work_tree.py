"""The temporary work tree in which `prove` and `tdd` run the user's command.

It is a repository of its own that borrows the user's objects. Unlike `git worktree`, that writes nothing to theirs,
runs none of their hooks, and leaves nothing there to prune after a kill.
"""

import argparse
import glob
import os
import re
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from checks.core.errors import CannotRun
from checks.core.git.local import Checkout
from checks.core.limits import MIB
from checks.core.text import decode, lines_of, shortened

_KEPT_OUTPUT_BYTES = MIB
_LAST_LINES = 15
_LONGEST_LINE = 500
_FRAME = re.compile(r"\s+at \S")  # in Node, Java and .NET
_GRACE_SECONDS = 3
_LONGEST_TIMEOUT = 1e9  # seconds; this also keeps out inf, which a wait cannot take
_NOT_STARTED = (126, 127)  # what a shell answers for a command that it cannot find or run


class Ended(NamedTuple):
    """How a command ended."""

    status: int | None  # None where it ran out of time
    output: str  # the end of what it printed, with paths as the repository has them

    @property
    def started(self) -> bool:
        return self.status not in _NOT_STARTED

    @property
    def last_lines(self) -> tuple[str, ...]:
        """Less the frames of stack traces, which would push the error itself out."""
        lines = [line for line in lines_of(self.output) if line.strip() and not _FRAME.match(line)][-_LAST_LINES:]
        return tuple(line if len(line) <= _LONGEST_LINE else shortened(line, _LONGEST_LINE) for line in lines)


def add_timeout(parser: argparse.ArgumentParser) -> None:
    said = "the longest that one run may take (default: 1800)"
    parser.add_argument("--timeout", type=float, default=1800, metavar="SECONDS", help=said)


def timeout_of(options: argparse.Namespace) -> float:
    if not 0 < options.timeout < _LONGEST_TIMEOUT:
        raise CannotRun("--timeout must be a number of seconds above zero.")
    return float(options.timeout)


class WorkTree:
    def __init__(self, scratch: str, checkout: Checkout, seconds: float) -> None:
        real = checkout.repository
        self.path = os.path.join(os.path.realpath(scratch), "tree")
        self.origin = checkout.work_tree or real.git_dir  # the user's own checkout
        self.seconds = seconds  # that one command may take
        self._scratch = scratch
        # Inside a hook, git's variables would point back at the user's own repository. And a bytecode cache outside
        # the tree goes by a file's size and second, so it could answer for the code of the run before.
        dropped = [*real.git("rev-parse", "--local-env-vars").decode().split(), "PYTHONPYCACHEPREFIX"]
        self._environment = {name: value for name, value in os.environ.items() if name not in dropped}
        self._environment["TRUEGREEN_REPO"] = self.origin
        self._format = real.git("rev-parse", "--show-object-format").decode().strip()
        self._objects, self._shallow = (
            real.git("rev-parse", "--path-format=absolute", "--git-path", name).removesuffix(b"\n")
            for name in ("objects", "shallow")
        )

    def check_out(self, commit: str, tree: str | None = None) -> None:
        """Start afresh, so that no cache or report of an earlier run can answer for this one.

        `tree` is work in progress on top of the commit.
        """
        if os.path.exists(self.path):
            used = tempfile.mkdtemp(dir=self._scratch)
            os.rename(self.path, os.path.join(used, "tree"))  # what cannot be removed now goes with the scratch folder
            shutil.rmtree(used, ignore_errors=True)
        os.mkdir(self.path)
        self._git("init", "--quiet", "--template=", f"--object-format={self._format}")
        with open(os.path.join(self.path, ".git/objects/info/alternates"), "wb") as alternates:
            alternates.write(self._objects + b"\n")
        if os.path.exists(self._shallow):
            shutil.copy(os.fsdecode(self._shallow), os.path.join(self.path, ".git/shallow"))
        self._git("checkout", "--quiet", "--detach", commit)
        if tree not in (None, commit):
            self._git("read-tree", "-u", "--reset", tree)

    def restore(self, tree: str, paths: Iterable[str]) -> None:
        """Make some paths what they are in another tree. Those that it lacks are removed."""
        if listing := b"\0".join(map(os.fsencode, paths)):
            options = ("--staged", "--worktree", "--pathspec-from-file=-", "--pathspec-file-nul")
            self._git("--literal-pathspecs", "restore", f"--source={tree}", *options, stdin=listing)

    def write(self, path: str, text: str) -> None:
        """Replace what a regular file of the tree holds."""
        with open(os.path.join(self.path, path), "w", encoding="utf-8") as file:
            file.write(text)

    def watch(self, *patterns: str) -> Callable[[], list[str]]:
        """Note the files that match some glob patterns. The function returned lists those that were written since."""

        def stamps() -> dict[str, int]:
            found = (glob.glob(each, root_dir=self.path, recursive=True, include_hidden=True) for each in patterns)
            files = (os.path.join(self.path, name) for names in found for name in sorted(names))
            return {file: os.stat(file).st_mtime_ns for file in files if os.path.isfile(file)}

        for file in stamps():
            if os.path.realpath(file).startswith(self.path + os.sep):
                os.utime(file, (0, 0))  # it is new, and the clock may be too coarse to show a rewrite
        before = stamps()
        return lambda: [file for file, stamp in stamps().items() if stamp != before.get(file)]

    def run(self, command: str) -> Ended:
        with tempfile.TemporaryFile(dir=self._scratch) as log:
            process = subprocess.Popen(
                command,
                shell=True,
                cwd=self.path,
                env={**self._environment, "PWD": self.path},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            try:
                status: int | None = process.wait(self.seconds)
            except subprocess.TimeoutExpired:
                status = None
            finally:
                _end(process)
            log.seek(max(os.fstat(log.fileno()).st_size - _KEPT_OUTPUT_BYTES, 0))
            return Ended(status, decode(log.read()).replace(self.path + os.sep, ""))

    def _git(self, *arguments: str, stdin: bytes = b"") -> None:
        command = ["git", "-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false", *arguments]
        done = subprocess.run(command, cwd=self.path, env=self._environment, capture_output=True, input=stdin)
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
def temporary_work_tree(checkout: Checkout, seconds: float) -> Iterator[WorkTree]:
    with tempfile.TemporaryDirectory(prefix="truegreen-run-", ignore_cleanup_errors=True) as scratch:
        yield WorkTree(scratch, checkout, seconds)
