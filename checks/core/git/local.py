"""A repository on the user's own machine, whose head may be the index or the work tree."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import NamedTuple

from checks.core.errors import CannotRun
from checks.core.git.repository import SCRATCH_SETTINGS, Repository
from checks.core.text import decode

_USUAL_NAMES = ("main", "master", "trunk", "develop")
# Git sets these for a hook. They describe the hook's own repository, and no other.
_LOCATORS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX")


class Checkout(NamedTuple):
    repository: Repository
    work_tree: str | None  # None in a bare repository


def open_checkout(folder: str) -> Checkout:
    if not os.path.isdir(folder):
        raise CannotRun(f"{folder} is not a folder. Give --repo the path of a git repository.")
    here = os.path.samefile(folder, os.curdir)
    environment = {name: value for name, value in os.environ.items() if here or name not in _LOCATORS}
    environment["LC_ALL"] = "C"  # some of git's messages are read
    query = ["git", "-C", folder, "rev-parse", "--is-inside-work-tree", "--show-cdup", "--absolute-git-dir"]
    try:
        done = subprocess.run(query, capture_output=True, stdin=subprocess.DEVNULL, env=environment)
    except FileNotFoundError:
        raise CannotRun("git is not on PATH. Install git 2.33 or newer.") from None
    if b"not a git repository" in done.stderr:
        raise CannotRun(f"{os.path.abspath(folder)} is not a git repository. Run in one, or name one with --repo.")
    if done.returncode:
        raise CannotRun(f"git cannot open {os.path.abspath(folder)}: {_cause(done.stderr)}")
    inside, _, rest = os.fsdecode(done.stdout).removesuffix("\n").partition("\n")
    if inside != "true":
        return Checkout(Repository(rest.rpartition("\n")[2], environment), None)
    up, _, git_dir = rest.partition("\n")
    return Checkout(Repository(git_dir, environment), os.path.realpath(os.path.join(folder, up)))


def commit_of(repository: Repository, ref: str) -> str:
    """The commit that a user names. A branch wins over a tag of the same name, although git prefers the tag."""
    name = re.split(r"[~^]", ref)[0]
    is_tag = name != "HEAD" and repository.resolve(f"refs/tags/{name}")
    prefixes = ("refs/heads/", "refs/remotes/", "refs/remotes/origin/") if is_tag else ()
    prefix = next((prefix for prefix in prefixes if repository.resolve(prefix + name)), "")
    sha = repository.resolve(prefix + ref)
    if sha is None:
        raise CannotRun(f"This repository has no commit named {ref!r}. {_advice_on(repository, ref)}")
    return sha


def _advice_on(repository: Repository, missing: str) -> str:
    if ".." in missing:
        return "Give a range's ends apart, with --base and --head."
    if repository.resolve(f"refs/remotes/origin/{missing}"):
        return f"Did you mean origin/{missing}?"
    return "Check the spelling, or fetch it first. In CI, check out with `fetch-depth: 0`."


def default_branch(repository: Repository) -> str:
    """The tip of the branch that changes merge into."""
    listing = repository.git("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes")
    tips = dict(line.split(" ") for line in os.fsdecode(listing).split("\n") if line)
    names = [f"refs/remotes/origin/{name}" for name in ("HEAD", "main", "master")]
    names += [name for name in tips if name.startswith("refs/remotes/") and name.endswith("/HEAD")]
    names += [f"refs/heads/{name}" for name in _USUAL_NAMES]
    if found := next((name for name in names if name in tips), None):
        return tips[found]
    # A lone branch is the default, unless it came from a remote: a clone for CI holds only the branch under review.
    lone = len(tips) == 1 and next(iter(tips)).startswith("refs/heads/") and not repository.git("remote")
    if lone:
        return next(iter(tips.values()))
    if repository.git("rev-parse", "--is-bare-repository").strip() == b"true" and (head := repository.resolve("HEAD")):
        return head
    raise CannotRun(
        "The default branch is not known: there is no origin/HEAD, main or master. "
        "Name it with --base. In CI, check out with `fetch-depth: 0`."
    )


def current_branch(repository: Repository) -> str:
    """The name of the branch that is checked out. Empty on a detached head."""
    return decode(repository.attempt("symbolic-ref", "--quiet", "HEAD").stdout).strip().removeprefix("refs/heads/")


def merging(repository: Repository) -> str | None:
    """The commit that is being merged into HEAD, while a merge waits to be committed."""
    return repository.resolve("MERGE_HEAD") if os.path.exists(f"{repository.git_dir}/MERGE_HEAD") else None


@contextmanager
def scratch_copy(real: Repository) -> Iterator[Repository]:
    """The same repository, but new objects and changes to the index go to a temporary folder."""
    paths = real.git("rev-parse", "--path-format=absolute", "--git-path", "index", "--git-path", "objects")
    index, objects = os.fsdecode(paths).split("\n")[:2]
    with TemporaryDirectory(prefix="truegreen-") as scratch:
        os.makedirs(f"{scratch}/objects/info")
        with open(f"{scratch}/objects/info/alternates", "wb") as alternates:
            alternates.write(os.fsencode(objects) + b"\n")
        if os.path.exists(index):
            shutil.copy2(index, f"{scratch}/index")  # its time tells git which entries to look at again
        overlay = {"GIT_INDEX_FILE": f"{scratch}/index", "GIT_OBJECT_DIRECTORY": f"{scratch}/objects"}
        yield Repository(real.git_dir, real.environment | overlay)


@contextmanager
def uncommitted(checkout: Checkout, staged: bool) -> Iterator[tuple[Repository, str]]:
    """The index, or the work tree with its untracked files, as a tree in a `scratch_copy` of the repository."""
    real, work_tree = checkout
    if work_tree is None:
        raise CannotRun("A bare repository has no work tree or index. Name a commit with --head.")
    with scratch_copy(real) as repository:
        inside = ["-C", work_tree, f"--work-tree={work_tree}", *SCRATCH_SETTINGS]
        if not staged:
            _add_everything(repository, inside)
        tree = repository.attempt(*inside, "write-tree")
        if b"unmerged" in tree.stderr:
            raise CannotRun("The index has unresolved conflicts. Resolve and stage them, then check again.")
        if tree.returncode:
            raise CannotRun(f"git cannot read the index ({_cause(tree.stderr)}). Fix that, or use --head.")
        yield repository, tree.stdout.decode().strip()


def _add_everything(repository: Repository, inside: list[str]) -> None:
    """Stage the work tree. Only a nested repository with no commit may be left out, as it could not be committed."""
    is_sparse = os.path.exists(f"{repository.git_dir}/info/sparse-checkout")
    outside_the_cone_too = ["--sparse"] if is_sparse else []
    added = repository.attempt(*inside, "add", "--all", "--ignore-errors", *outside_the_cone_too)
    failures = [line for line in added.stderr.split(b"\n") if line.startswith((b"error:", b"fatal:"))]
    nested = (b"/' does not have a commit checked out", b"/'")
    if added.returncode and not (failures and all(line.endswith(nested) for line in failures)):
        raise CannotRun(f"git cannot read the work tree ({_cause(added.stderr)}). Fix that, or use --staged or --head.")


def _cause(stderr: bytes) -> str:
    return " ".join(decode(stderr).removeprefix("fatal:").split())
