"""A cached bare clone that holds every commit and tree, and only the blobs that have been needed.

Git is told that the clone is partial only while it fetches. So no read can start a fetch of its own, whatever the
version of git, and neither the address nor the token is ever written to disk. All of this blocks.
"""

import base64
import fcntl
import hashlib
import os
import shutil
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from bot.github.errors import Unavailable
from bot.process_group import ProcessGroup
from checks.core.errors import CannotRun
from checks.core.git.repository import Repository
from checks.core.limits import MIB, Limit
from checks.core.text import decode, shortened

CACHE_BYTES = Limit("TRUEGREEN_MAX_CACHE_BYTES", 10_240 * MIB)
FETCH_SECONDS = Limit("TRUEGREEN_MAX_FETCH_SECONDS", 600)

_INHERITED = ("PATH", "LD_LIBRARY_PATH", "GIT_EXEC_PATH", "GIT_SSL_CAINFO", "SSL_CERT_FILE", "SSL_CERT_DIR")
_PROXIES = ("http_proxy", "https_proxy", "HTTPS_PROXY", "no_proxy", "NO_PROXY")
_PARTIAL = {"remote.origin.promisor": "true", "remote.origin.partialCloneFilter": "blob:none"}
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc")
_PAUSES = (0.1, 0.3, 1.0)
_HEAD_REFS = 32  # a head's ref only tells the next fetch what we have, so a few serve all pull requests


class TokenRefused(Unavailable):
    pass


class Damaged(Unavailable):
    """The clone should be thrown away and made again."""


class NotServed(Unavailable):
    pass


_SIGNS: dict[type[Unavailable], tuple[str, ...]] = {
    TokenRefused: ("could not read Username", "Authentication failed", "error: 401", "HTTP 401"),
    NotServed: ("unadvertised object", "not our ref", "couldn't find remote ref"),
    Damaged: ("corrupt", "bad object", "not a git repository", "did not send all necessary", "bad config"),
}


@dataclass(frozen=True)
class Clone:
    path: Path
    url: str
    token: str = field(repr=False)  # empty for a repository on this machine

    def repository(self) -> Repository:
        """A reader that fetches the blobs that it lacks."""
        present: set[str] = set()

        def supply(blobs: Sequence[str]) -> None:
            if missing := self._missing([blob for blob in blobs if blob not in present]):
                self._fetch_blobs(missing)
            present.update(blobs)

        return Repository(str(self.path), git_environment({}), supply)

    def fetch(self, base_ref: str, head: str | None = None, head_ref: str = "") -> str:
        """Bring a branch up to date, and a commit with it. Gives the branch's tip.

        `head_ref` may lead to the commit, for a server that will not send one by its id.
        """
        base = f"refs/remotes/base/{hashlib.sha256(base_ref.encode(errors='replace')).hexdigest()[:16]}"
        if any(odd in base_ref for odd in "*:\0"):
            raise CannotRun(f"{base_ref!r} is no branch name. Choose another base branch.")
        wanted = [f"+refs/heads/{base_ref}:{base}"]
        with self._writing() as lock:
            if head is None:
                self._fetch(["--", "origin", *wanted], lock=lock)
            else:
                self._fetch_commit(head, head_ref, wanted, lock)
            tip = self.repository().resolve(base)
        if tip is None:
            raise Damaged(f"git fetched the branch {base_ref}, and then could not read it.")
        return tip

    def fetch_commit(self, sha: str, ref: str = "") -> None:
        with self._writing() as lock:
            self._fetch_commit(sha, ref, [], lock)

    def branches(self, prefix: str) -> dict[str, str]:
        """The server's branches under a prefix, with their tips."""
        listing = self._remote(["ls-remote", "--heads", "--", "origin", f"refs/heads/{prefix}*"])
        return {name: sha for sha, name in (line.split("\t", 1) for line in decode(listing).split("\n") if line)}

    def _fetch_commit(self, sha: str, ref: str, others: list[str], lock: int) -> None:
        local = f"refs/remotes/head/{int(sha[:8], 16) % _HEAD_REFS}"
        try:
            self._fetch(["--", "origin", *others, f"+{sha}:{local}"], lock=lock)
        except NotServed:
            if not ref:
                raise
            try:
                self._fetch(["--", "origin", *others, f"+{ref}:{local}"], lock=lock)
            except NotServed:  # nor has it such a ref, so a branch must lead there
                self._fetch(["--prune", "--", "origin", *others, "+refs/heads/*:refs/remotes/all/*"], lock=lock)
            if self.repository().resolve(sha) is None:
                raise Unavailable(f"GitHub does not serve the commit {sha[:12]}.") from None

    def _missing(self, blobs: Sequence[str]) -> list[str]:
        if not blobs:
            return []
        reader = Repository(str(self.path), git_environment({}))
        listing = reader.git("cat-file", "--batch-check=%(objectname)", "--buffer", stdin="\n".join(blobs).encode())
        return [line.split()[0] for line in listing.decode().split("\n") if line.endswith(" missing")]

    def _fetch_blobs(self, blobs: Sequence[str]) -> None:
        try:
            self._fetch(["--stdin", "origin"], "\n".join(blobs), {"fetch.negotiationAlgorithm": "noop"})
        except NotServed:  # this server filters, but will not fill the gaps
            self._whole_mark.touch()
            raise Damaged("The git server sends no single blobs, so the whole repository is needed.") from None

    @property
    def _whole_mark(self) -> Path:
        return self.path.with_suffix(".whole")

    def _fetch(
        self, arguments: list[str], stdin: str = "", settings: dict[str, str] | None = None, lock: int | None = None
    ) -> None:
        shape = "--no-filter" if self._whole_mark.exists() else "--filter=blob:none"
        self._remote([*_FETCH, shape, *arguments], stdin, settings, lock)

    def _remote(
        self, arguments: list[str], stdin: str = "", settings: dict[str, str] | None = None, lock: int | None = None
    ) -> bytes:
        secret = base64.b64encode(f"x-access-token:{self.token}".encode()).decode()
        environment = git_environment(
            {
                **_PARTIAL,
                **(settings or {}),
                "remote.origin.url": self.url,
                "http.extraHeader": f"Authorization: Basic {secret}" if self.token else "",
                "http.followRedirects": "false",  # the header would go along
                "http.lowSpeedLimit": "1",
                "http.lowSpeedTime": "60",
            }
        )
        environment |= {} if self.token else {"GIT_ALLOW_PROTOCOL": "http:https:file"}
        pauses = list(_PAUSES)
        while True:
            status, output, errors = self._run(arguments, stdin.encode(), environment, lock)
            if status == 0:
                return output
            failure = _failure(decode(errors).replace(secret, "***").replace(self.token or secret, "***"))
            if type(failure) is not Unavailable or not pauses:
                raise failure
            time.sleep(pauses.pop(0))

    def _run(
        self, arguments: list[str], stdin: bytes | None, environment: dict[str, str], lock: int | None
    ) -> tuple[int, bytes, bytes]:
        """Git inherits the lock, so that it stays held for the moment by which git outlives a killed server."""
        deadline = time.monotonic() + FETCH_SECONDS.value
        pipe = subprocess.PIPE
        with (
            closing(ProcessGroup()) as group,
            subprocess.Popen(
                ["git", f"--git-dir={self.path}", *arguments],
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                env=environment,
                pass_fds=() if lock is None else (lock,),
                process_group=group.id,
            ) as git,
        ):
            try:
                while True:
                    with suppress(subprocess.TimeoutExpired):
                        output, errors = git.communicate(stdin, timeout=1)
                        return git.returncode, output, errors
                    stdin = None
                    check_size(self.path)
                    if time.monotonic() > deadline:
                        limit = FETCH_SECONDS
                        raise Unavailable(f"git took more than {limit.value} s to fetch. Raise {limit.variable}.")
            finally:
                group.close()  # now, as leaving the block waits for git

    @contextmanager
    def _writing(self) -> Iterator[int]:
        """One at a time may move refs. So any lock file of git's that is found then was left by a kill."""
        with open(self.path.with_suffix(".fetch"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self.path.exists():
                self._create()
            for stale in [*self.path.glob("*.lock"), *self.path.glob("refs/remotes/*/*.lock")]:
                stale.unlink(missing_ok=True)
            self._drop_half_packs()
            yield lock.fileno()

    def _drop_half_packs(self) -> None:
        """A killed fetch leaves what it had received. Blobs are fetched without the lock, so only age tells."""
        for path in self.path.glob("objects/pack/tmp_*"):
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - FETCH_SECONDS.value:
                    path.unlink()

    def _create(self) -> None:
        draft = self.path.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        command = ["git", "init", "--quiet", "--bare", "--template=", str(draft)]
        subprocess.run(command, env=git_environment({}), check=True, capture_output=True)
        draft.rename(self.path)


def repack(path: Path) -> None:
    """Each fetch adds a pack, and git slows down with their number."""
    environment = git_environment({**_PARTIAL, "pack.threads": "1", "pack.windowMemory": "32m"})
    command = ["git", f"--git-dir={path}", "repack", "-a", "-d", "-k", "-q", "-n", "--no-write-bitmap-index"]
    subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)


def size_of(path: Path) -> int:
    total = 0
    for folder, _, names in os.walk(path):
        for name in names:
            with suppress(FileNotFoundError):
                total += os.stat(os.path.join(folder, name)).st_size
    return total


def check_size(path: Path) -> None:
    if size_of(path) > CACHE_BYTES.value:
        raise CannotRun(
            f"The repository does not fit the git cache of {CACHE_BYTES.size}. "
            f"Ask whoever runs truegreen to raise {CACHE_BYTES.variable}."
        )


def git_environment(settings: dict[str, str]) -> dict[str, str]:
    """Built from nothing, so that no setting of the host's can bend a diff or trace a token."""
    environment = {name: os.environ[name] for name in _INHERITED + _PROXIES if name in os.environ}
    environment |= {
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_ALLOW_PROTOCOL": "http:https",
        "GIT_NO_LAZY_FETCH": "1",
        "LC_ALL": "C",
        "GIT_CONFIG_COUNT": str(len(settings)),
    }
    for index, (key, value) in enumerate(settings.items()):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment


def _failure(errors: str) -> Unavailable:
    cause = shortened(" ".join(line for line in errors.split("\n") if not line.startswith(("warning:", "hint:"))), 400)
    for kind, signs in _SIGNS.items():
        if any(sign in cause for sign in signs):
            refused = "GitHub refused the App's token. Check that the App may read contents."
            return kind(f"git cannot fetch: {refused if kind is TokenRefused else cause}")
    return Unavailable(f"git cannot fetch: {cause}")
