"""A git object store, read through plumbing commands that no attribute or setting can bend."""

import os
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import NamedTuple

from checks.core.errors import CannotRun
from checks.core.git.objects import MISSING, Objects
from checks.core.git.objects import NoBlob as NoBlob
from checks.core.text import decode

_LONGEST_REF = 4000  # a question must fit the pipe to git


class Entry(NamedTuple):
    mode: str
    blob: str

    @property
    def is_file(self) -> bool:
        """False for a symbolic link or a submodule."""
        return self.mode.startswith("100")


class FileChange(NamedTuple):
    """A path that differs. A rename is one of these for each name."""

    path: str
    base: Entry | None
    head: Entry | None


class Commit(NamedTuple):
    sha: str
    parents: tuple[str, ...]
    author: str
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


class Repository:
    """`supply` is how a partial clone gets blobs: it is called with each batch of ids before they are read."""

    def __init__(
        self,
        git_dir: str,
        environment: Mapping[str, str] | None = None,
        supply: Callable[[Sequence[str]], None] | None = None,
    ) -> None:
        self.git_dir = git_dir
        self.environment = dict(os.environ if environment is None else environment)
        self.environment.pop("GIT_DIFF_OPTS", None)
        self._supply = supply
        self._spare: list[Objects] | None = None

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Within this, one git process serves every read of an object. Outside it, each batch starts its own."""
        if self._spare is not None:
            yield
            return
        spare = self._spare = []
        try:
            yield
        finally:
            self._spare = None
            for objects in spare:
                objects.close()

    @contextmanager
    def _objects(self) -> Iterator[Objects]:
        objects = self._spare.pop() if self._spare and self._spare[-1].is_ready else None
        objects = objects or Objects(self._command(["cat-file", "--batch"]), self.environment)
        try:
            yield objects
        finally:
            if self._spare is not None and objects.is_ready:
                self._spare.append(objects)
            else:
                objects.close()

    def git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        done = self.attempt(*arguments, stdin=stdin)
        if done.returncode:
            raise CannotRun(f"git {arguments[0]} failed: {decode(done.stderr).strip()}")
        return done.stdout

    def attempt(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(self._command(arguments), input=stdin, capture_output=True, env=self.environment)

    def _command(self, arguments: Sequence[str]) -> list[str]:
        return ["git", f"--git-dir={self.git_dir}", "--no-replace-objects", "--literal-pathspecs", *arguments]

    def resolve(self, ref: str) -> str | None:
        """The commit that a name stands for."""
        if "\0" in ref or "\n" in ref or len(ref) > _LONGEST_REF:
            return None
        with self._objects() as objects:
            return next((sha for sha, _ in objects.read([f"{ref}^{{commit}}"])), None)

    def commit(self, sha: str) -> Commit | None:
        """One commit, without a further process. None where git itself must read it, as in another encoding."""
        with self._objects() as objects:
            content = next((content for _, content in objects.read([sha])), None)
        if not isinstance(content, bytes) or b"\0" in content:
            return None
        header, _, message = decode(content).partition("\n\n")
        fields = [line.partition(" ")[::2] for line in header.split("\n")]
        parents = tuple(value for _, value in takewhile(lambda field: field[0] == "parent", fields[1:]))
        authors = [value.partition("<")[0].strip() for key, value in fields if key == "author"]
        if fields[0][0] != "tree" or len(authors) != 1 or any(key == "encoding" for key, _ in fields):
            return None
        return Commit(sha, parents, authors[0], message.strip())

    def merge_base(self, one: str, other: str) -> str:
        commit = self.commit(other)
        if commit and commit.parents[:1] == (one,):
            return one
        done = self.attempt("merge-base", one, other)
        if done.returncode == 0:
            return done.stdout.decode().strip()
        if self.git("rev-parse", "--is-shallow-repository").strip() == b"true":
            raise CannotRun(
                f"This clone is too shallow to hold the merge base of {one[:12]} and {other[:12]}. "
                "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
            )
        raise CannotRun(f"{one[:12]} and {other[:12]} share no history. Choose a base that the change branched from.")

    def empty_tree(self) -> str:
        return self.git("hash-object", "-t", "tree", "--stdin").decode().strip()

    def entries(self, tree: str, *paths: str) -> dict[str, Entry]:
        """Every file of a tree, or those at and under the given paths."""
        listing = _as_paths(self.git("ls-tree", "-r", "-z", "--full-tree", tree, "--", *paths))
        found = {}
        for row in listing.split("\0")[:-1]:
            facts, _, path = row.partition("\t")
            found[path] = tuple.__new__(Entry, facts.split(" ")[::2])  # its mode and id, twice as fast as Entry(...)
        return found

    def differences(self, base: str, head: str) -> list[FileChange]:
        options = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-relative", "--ignore-submodules=none")
        fields = _as_paths(self.git("diff-tree", *options, base, head, "--")).split("\0")
        changes = []
        for facts, path in zip(fields[::2], fields[1::2], strict=False):
            old_mode, new_mode, old_blob, new_blob, status = facts[1:].split(" ")
            old = None if status == "A" else Entry(old_mode, old_blob)
            new = None if status == "D" else Entry(new_mode, new_blob)
            changes.append(FileChange(path, old, new))
        return changes

    def commits(self, *revisions: str) -> list[Commit]:
        """The commits that `git rev-list` selects, oldest first."""
        options = ("--reverse", "--topo-order", "--no-commit-header", "--encoding=UTF-8")
        listing = self.git("rev-list", *options, "--format=%x00%H %P%n%an%n%B", *revisions, "--")
        commits = []
        for record in listing.split(b"\0")[1:]:
            shas, author, message = decode(record).split("\n", 2)
            sha, *parents = shas.split()
            commits.append(Commit(sha, tuple(parents), author, message.strip()))
        return commits

    def patch(self, base_blob: str, head_blob: str, context: int) -> str:
        """The unified diff of two blobs. It names no path, so that neither attributes nor odd names affect it."""
        self.supply([base_blob, head_blob])
        options = ("--text", "--no-ext-diff", "--no-textconv", "--no-color", "--diff-algorithm=myers")
        layout = ("--src-prefix=a/", "--dst-prefix=b/", "--inter-hunk-context=0", f"-U{context}")
        output = self.git("-c", "diff.suppressBlankEmpty=false", "diff", *options, *layout, base_blob, head_blob)
        return output.decode(errors="replace")

    def supply(self, blobs: Sequence[str]) -> None:
        """Say which blobs are about to be read, so that a partial clone fetches them in one request."""
        if self._supply and blobs:
            self._supply(blobs)

    def blobs(self, ids: Iterable[str]) -> Iterator[tuple[str, bytes | NoBlob]]:
        """The content of each distinct blob, streamed."""
        pending = list(dict.fromkeys(ids))
        self.supply(pending)
        while pending:
            done = 0
            with self._objects() as objects:
                for _, content in objects.read(pending):
                    yield pending[done], content
                    done += 1
            if done < len(pending):
                yield pending[done], MISSING
            pending = pending[done + 1 :]


def _as_paths(output: bytes) -> str:
    """Bytes that are no UTF-8 become visible escapes, so that a path is always safe to print and to store."""
    return output.decode(errors="backslashreplace")
