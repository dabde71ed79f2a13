"""A cached bare clone that holds every commit and tree, and only the blobs that have been needed.

Git is told that the clone is partial only while it fetches, so no read can start a fetch of its own. Each fetch writes
refs of its own, so one that stalls holds up no other. All of this blocks.
"""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.github.errors import Unavailable
from bot.github.git_commands import FETCH, branch_ref, tips_in
from bot.github.git_remote import FETCH_SECONDS, PARTIAL_CLONE, GitFailed, NotServed, Remote, git_environment
from bot.github.retry import blocking_attempts
from checks.core.errors import CannotRun
from checks.core.git.objects import MISSING, NoBlob
from checks.core.git.repository import Repository
from checks.core.limits import MIB, Limit
from checks.core.text import decode, shortened

CACHE_BYTES = Limit("TRUEGREEN_MAX_CACHE_BYTES", 10_240 * MIB)

_HEAD_REFS = 32  # a head's ref only tells the next fetch what we have, so a few serve all pull requests
_STALLED_SECONDS = 3  # a first fetch that has brought nothing for so long is not waited for
_SHA256_DIGITS = 64
_COMPLAINT = re.compile(rb"^(error|fatal): .*", re.MULTILINE)


class Damaged(Unavailable):
    """The clone should be thrown away and made again."""


class _Reader(Repository):
    """All that is read from a clone has been fetched first, so whatever git cannot read there is damage."""

    def attempt(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        done = super().attempt(*arguments, stdin=stdin)
        if complaint := _COMPLAINT.search(done.stderr):
            raise Damaged(f"git cannot read the App's clone ({shortened(decode(complaint[0]), 300)}).")
        return done

    def blobs(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes | NoBlob]]:
        for blob, content in super().blobs(ids):
            if content == MISSING:
                raise Damaged(f"git cannot read the object {blob[:12]} in the App's clone.")
            yield blob, content


class Clone:
    def __init__(self, path: Path, url: str, token: str) -> None:
        """`token` is empty for a repository on this machine."""
        self.path = path
        self._remote = Remote(url, token)
        self._closed = threading.Event()

    def __reduce__(self) -> tuple[object, ...]:
        """A worker gets a copy without the event, which cannot be pickled. It is stopped by being killed."""
        return Clone, (self.path, self._remote.url, self._remote.token)

    def close(self) -> None:
        """Stop the fetches that other threads are running through this object."""
        self._closed.set()

    def repository(self) -> Repository:
        """A reader that fetches the blobs that it lacks."""
        present: set[str] = set()

        def supply(blobs: Sequence[str]) -> None:
            if missing := self._missing([blob for blob in blobs if blob not in present]):
                self._fetch_blobs(missing)
            present.update(blobs)

        return _Reader(str(self.path), git_environment({}), supply)

    def fetch(self, base_ref: str, head: str | None = None, head_ref: str = "") -> str:
        """Bring a branch up to date, and a commit with it. Gives the branch's tip.

        `head_ref` may lead to the commit, for a server that will not send one by its id.
        """
        base = f"base/{hashlib.sha256(base_ref.encode(errors='replace')).hexdigest()[:16]}"
        with self._own_refs() as refs:
            wanted = [f"+{branch_ref(base_ref)}:{refs}/{base}"]
            if head is None:
                self._fetch(["--", "origin", *wanted])
            else:
                self._fetch_commit(head, head_ref, wanted, refs)
            tip = self.repository().resolve(f"{refs}/{base}")
        if tip is None:
            raise Damaged(f"git fetched the branch {base_ref}, and then could not read it.")
        return tip

    def fetch_commit(self, sha: str, ref: str = "") -> None:
        """Fetch a commit, unless it is there already."""
        if self.repository().resolve(sha) is None:
            with self._own_refs() as refs:
                self._fetch_commit(sha, ref, [], refs)

    def branches(self, prefix: str = "") -> dict[str, str]:
        """The server's branches under a prefix, with their tips. The clone is not read, and need not exist."""
        listing = self._git(Path(os.devnull), ["ls-remote", "--heads", "--", "origin", f"refs/heads/{prefix}*"])
        return tips_in(listing)

    def try_fetch(self) -> None:
        """Fetch one commit into an empty repository, to learn whether the server, the network and the token work."""
        if branches := self.branches():
            with self._scratch() as scratch:
                _init(scratch, branches.values())
                self._git(scratch, [*FETCH, "--depth=1", "--filter=blob:none", "--", "origin", min(branches)])

    def _fetch_commit(self, sha: str, ref: str, others: list[str], refs: str) -> None:
        local = f"{refs}/head/{int(sha[:8], 16) % _HEAD_REFS}"
        try:
            self._fetch(["--", "origin", *others, f"+{sha}:{local}"])
        except NotServed:
            if not ref:
                raise
            try:
                self._fetch(["--", "origin", *others, f"+{ref}:{local}"])
            except NotServed:  # nor has it such a ref, so a branch must lead there
                self._fetch(["--", "origin", *others, f"+refs/heads/*:{refs}/all/*"])
            if self.repository().resolve(sha) is None:
                raise Unavailable(f"GitHub does not serve the commit {sha[:12]}.") from None

    def _missing(self, blobs: Sequence[str]) -> list[str]:
        if not blobs:
            return []
        question = "\n".join(blobs).encode()
        listing = self.repository().git("cat-file", "--batch-check=%(objectname)", "--buffer", stdin=question)
        return [line.split()[0] for line in listing.decode().split("\n") if line.endswith(" missing")]

    def _fetch_blobs(self, blobs: Sequence[str]) -> None:
        try:
            self._fetch(["--stdin", "origin"], "\n".join(blobs), ("-c", "fetch.negotiationAlgorithm=noop"))
        except NotServed:  # this server filters, but will not fill the gaps
            self._whole_mark.touch()
            raise Damaged("The git server sends no single blobs, so the whole repository is needed.") from None

    @property
    def _whole_mark(self) -> Path:
        return self.path.with_suffix(".whole")

    def _fetch(self, arguments: list[str], stdin: str = "", settings: Sequence[str] = ()) -> None:
        """Where it keeps failing although an empty repository can fetch, the fault is this clone's."""
        shape = "--no-filter" if self._whole_mark.exists() else "--filter=blob:none"
        try:
            self._git(self.path, [*settings, *FETCH, shape, *arguments], stdin)
        except GitFailed as error:
            self.try_fetch()
            raise Damaged(str(error)) from None

    def _git(self, git_dir: Path, arguments: Sequence[str], stdin: str = "") -> str:
        attempts = blocking_attempts(lambda error: isinstance(error, GitFailed) and not self._closed.is_set())
        return attempts(self._remote.run, git_dir, arguments, stdin, self._watch)

    def _watch(self) -> None:
        if self._closed.is_set():
            raise Unavailable("The fetch is no longer needed.")
        check_size(self.path)

    @contextmanager
    def _own_refs(self) -> Iterator[str]:
        """A prefix for one fetch's refs. Its base and head are kept afterwards, to tell later fetches what we have."""
        with self._after_first_fetch():
            if not self.path.exists():
                self._create()
            self._drop_leftovers()
            try:
                (self.path / "refs/fetching").mkdir(exist_ok=True)
                with TemporaryDirectory(prefix="f", dir=self.path / "refs/fetching") as folder:
                    yield f"refs/fetching/{Path(folder).name}"
                    for ref in [*Path(folder).glob("base/*"), *Path(folder).glob("head/*")]:
                        kept = self.path / "refs/remotes" / ref.relative_to(folder)
                        kept.parent.mkdir(parents=True, exist_ok=True)
                        ref.replace(kept)
            except OSError as error:
                raise Damaged(f"The App's clone cannot be written ({error.strerror}).") from None

    @contextmanager
    def _after_first_fetch(self) -> Iterator[None]:
        """The first fetch brings the whole history. Others wait for it, but only while the clone grows."""
        with open(self.path.with_suffix(".fetch"), "w") as lock:
            size, grew = 0, time.monotonic()
            while not ((self.path / "refs/remotes").exists() or try_lock(lock.fileno(), fcntl.LOCK_EX)):
                if (new_size := size_of(self.path)) != size:
                    size, grew = new_size, time.monotonic()
                if self._closed.wait(0.1) or time.monotonic() > grew + _STALLED_SECONDS:
                    break
            yield

    def _create(self) -> None:
        with self._scratch() as draft:
            _init(draft, self.branches().values())
            with suppress(OSError):  # another fetch was quicker
                draft.rename(self.path)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        with TemporaryDirectory(".tmp", f"{self.path.stem}.", self.path.parent) as folder:
            yield Path(folder, "scratch.git")

    def _drop_leftovers(self) -> None:
        """Delete what killed fetches left. Only its age tells it from what a running fetch is writing."""
        inside = [*self.path.glob("objects/pack/tmp_*"), *self.path.glob("refs/fetching/*")]
        for path in [*inside, *self.path.parent.glob(f"{self.path.stem}.*.tmp")]:
            with suppress(FileNotFoundError):
                if path.stat().st_mtime < time.time() - 2 * FETCH_SECONDS.value:
                    delete(path)


def _init(path: Path, commits: Iterable[str]) -> None:
    """Make an empty repository with the hash function that these commit ids are of."""
    hashing = "sha256" if any(len(commit) == _SHA256_DIGITS for commit in commits) else "sha1"
    command = ["git", "init", "--quiet", "--bare", "--template=", f"--object-format={hashing}", str(path)]
    subprocess.run(command, env=git_environment({}), check=True, capture_output=True)


def repack(path: Path) -> None:
    """Put a clone's packs into one. Each fetch adds a pack, and git slows down with their number."""
    environment = git_environment({**PARTIAL_CLONE, "pack.threads": "1", "pack.windowMemory": "32m"})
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


def delete(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def try_lock(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
