"""A git object store, read through plumbing commands that no attribute or setting can bend."""

import os
import re
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from tempfile import TemporaryDirectory
from typing import NamedTuple

from checks.core.errors import CannotRun
from checks.core.git.objects import MISSING, NoBlob, ObjectReader
from checks.core.text import decode, shortened

_LONGEST_REF = 4000  # a question must fit the pipe to git
# Options for work on a scratch index, which must leave nothing in the repository and start none of its programs.
SCRATCH_SETTINGS = (
    *("-c", "core.splitIndex=false"),
    *("-c", "core.safecrlf=false"),
    *("-c", "core.fsmonitor=false"),
    *("-c", "core.looseCompression=0"),
    *("-c", "advice.addEmbeddedRepo=false"),
    *("-c", f"core.hooksPath={os.devnull}"),
)


class Entry(NamedTuple):
    mode: str
    blob: str

    @property
    def is_file(self) -> bool:
        """False for a symbolic link or a submodule."""
        return self.mode.startswith("100")

    @property
    def is_submodule(self) -> bool:
        return self.mode == "160000"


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
    """One repository, by its `.git` folder.

    `supply` is how a partial clone gets blobs: it is called with each batch of ids before they are read.
    """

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
        self._idle_readers: list[ObjectReader] | None = None

    @contextmanager
    def kept_open(self) -> Iterator[None]:
        """Within this, one git process serves every read of an object. Outside it, each batch starts its own."""
        if self._idle_readers is not None:
            yield
            return
        idle = self._idle_readers = []
        try:
            yield
        finally:
            self._idle_readers = None
            for reader in idle:
                reader.close()

    @contextmanager
    def _reader(self) -> Iterator[ObjectReader]:
        reader = self._idle_readers.pop() if self._idle_readers and self._idle_readers[-1].is_ready else None
        reader = reader or ObjectReader(self._command(["cat-file", "--batch"]), self.environment)
        try:
            yield reader
        finally:
            if self._idle_readers is not None and reader.is_ready:
                self._idle_readers.append(reader)
            else:
                reader.close()

    def git(self, *arguments: str, stdin: bytes = b"") -> bytes:
        """What a git command prints. Raises CannotRun if it fails; `attempt` leaves that to the caller."""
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
        with self._reader() as reader:
            return next((sha for sha, _ in reader.read([f"{ref}^{{commit}}"])), None)

    def first_parent(self, sha: str) -> str | None:
        """The first parent that a commit names. git's own commands hide it at the edge of a shallow clone."""
        with self._reader() as reader:
            content = next((content for _, content in reader.read([sha])), None)
        found = re.match(rb"tree \w+\nparent (\w+)\n", content) if isinstance(content, bytes) else None
        return found[1].decode() if found else None

    def merge_bases(self, one: str, *others: str) -> list[str]:
        """The newest commits that `one` shares with a merge of the others. Usually there is one."""
        if self.first_parent(others[0]) == one:
            return [one]
        return self.attempt("merge-base", "--all", one, *others).stdout.decode().split()

    def merge_base(self, one: str, other: str) -> str:
        """The commit that a merge of `other` into `one` starts from. It may write objects, as `merged` does."""
        if bases := self.merge_bases(one, other):
            return self.merged(bases, one)
        if self.git("rev-parse", "--is-shallow-repository").strip() == b"true":
            raise CannotRun(
                f"This clone is too shallow to hold the merge base of {one[:12]} and {other[:12]}. "
                "Run `git fetch --unshallow`, or check out with `fetch-depth: 0`."
            )
        raise CannotRun(f"{one[:12]} and {other[:12]} share no history. Choose a base that the change branched from.")

    def merged(self, bases: Sequence[str], tip: str) -> str:
        """One commit that stands for all the merge bases: where there are several, git merges them first, too.

        A branch that is built on two topics has two, once both have merged into `tip`. Against either alone, the
        branch could undo the other topic unseen. The commit is written to the object store, and no ref names it.
        """
        return reduce(lambda one, other: self._merge(one, other, tip), sorted(bases))

    def _merge(self, one: str, other: str, tip: str) -> str:
        edits = [file for start in (other, *self.merge_bases(one, other)) for file in self.differences(start, one)]
        self.supply([entry.blob for file in edits for entry in (file.base, file.head) if entry and entry.is_file])
        options = ("--write-tree", "--name-only", "--no-messages", "--allow-unrelated-histories", "-z")
        done = self.attempt("merge-tree", *options, one, other)
        if done.returncode not in (0, 1) or not done.stdout:  # 1 stands for conflicts
            raise CannotRun(
                f"The change has several merge bases, which git cannot merge ({shortened(decode(done.stderr), 200)}). "
                "That needs git 2.38 or newer. Or merge the base branch into the change, and check again."
            )
        tree, *conflicts = os.fsdecode(done.stdout).split("\0")[:-1]
        if conflicts:  # the change merges only where it settles these as the tip did
            tree = self._with_files_of(tip, conflicts, tree)
        nobody = "truegreen <> 0 +0000"  # so that the same bases always give the same commit
        commit = f"tree {tree}\nparent {one}\nparent {other}\nauthor {nobody}\ncommitter {nobody}\n\nMerge bases\n"
        return self.git("hash-object", "-t", "commit", "-w", "--stdin", stdin=commit.encode()).decode().strip()

    def _with_files_of(self, source: str, paths: Sequence[str], tree: str) -> str:
        """A tree like `tree`, but for `paths`, which are as in `source`."""
        removed = os.fsencode("".join(f"0 {'0' * len(tree)}\t{path}\0" for path in paths))
        added = self.git("ls-tree", "-r", "-z", "--full-tree", source, "--", *paths)
        with TemporaryDirectory(prefix="truegreen-") as folder:
            index = Repository(self.git_dir, self.environment | {"GIT_INDEX_FILE": f"{folder}/index"})
            index.git(*SCRATCH_SETTINGS, "read-tree", tree)
            index.git(*SCRATCH_SETTINGS, "update-index", "-z", "--index-info", stdin=removed + added)
            return index.git(*SCRATCH_SETTINGS, "write-tree", "--missing-ok").decode().strip()

    def empty_tree(self) -> str:
        return self.git("hash-object", "-t", "tree", "--stdin").decode().strip()

    def entries(self, tree: str, *paths: str) -> dict[str, Entry]:
        """Every file of a tree, or those at and under the given paths."""
        listing = _as_paths(self.git("ls-tree", "-r", "-z", "--full-tree", tree, "--", *paths))
        found = {}
        for row in listing.split("\0")[:-1]:
            facts, _, path = row.partition("\t")
            mode, _, blob = facts.split(" ")
            found[path] = Entry(mode, blob)
        return found

    def differences(self, base: str, head: str) -> list[FileChange]:
        """The paths that differ between two commits or trees."""
        options = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--no-relative", "--ignore-submodules=none")
        fields = _as_paths(self.git("diff-tree", *options, base, head, "--")).split("\0")
        changes = []
        for facts, path in zip(fields[::2], fields[1::2], strict=False):
            old_mode, new_mode, old_blob, new_blob, status = facts[1:].split(" ")
            old = None if status == "A" else Entry(old_mode, old_blob)
            new = None if status == "D" else Entry(new_mode, new_blob)
            changes.append(FileChange(path, old, new))
        return changes

    def commits(self, *revisions: str, paths: Sequence[str] = ()) -> list[Commit]:
        """The commits that `git rev-list` selects, oldest first."""
        options = ("--reverse", "--topo-order", "--no-commit-header", "--encoding=UTF-8")
        listing = self.git("rev-list", *options, "--format=%x00%H %P%n%an%n%B", *revisions, "--", *paths)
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
            with self._reader() as reader:
                for _, content in reader.read(pending):
                    yield pending[done], content
                    done += 1
            if done < len(pending):
                yield pending[done], MISSING
            pending = pending[done + 1 :]


def _as_paths(output: bytes) -> str:
    """git's listing as text. Bytes that are no UTF-8 become escapes, so that a path is safe to print and to store."""
    return output.decode(errors="backslashreplace")
