"""`--base`, `--head` and `--staged`: which change of a local repository a command is about."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from checks.core.change import Range
from checks.core.git.local import Checkout, commit_of, default_branch, merging, scratch_copy, uncommitted
from checks.core.git.repository import Repository


def add_refs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--base", metavar="REF", help="what the change merges into (default: the default branch)")
    head = parser.add_mutually_exclusive_group()
    head.add_argument("--head", metavar="REF", help="the change's last commit (default: the work tree)")
    head.add_argument("--staged", action="store_true", help="take the index as the head")


@contextmanager
def open_range(checkout: Checkout, options: argparse.Namespace) -> Iterator[tuple[Repository, Range]]:
    """What to compare, with a repository that holds it. What the user's own lacks is written to a scratch copy."""
    with ExitStack() as stack:
        repository = checkout.repository
        stack.enter_context(repository.kept_open())
        if options.head is None:
            repository, tree = stack.enter_context(uncommitted(checkout, options.staged))
            stack.enter_context(repository.kept_open())
            yield repository, _in_progress(repository, options.base, tree, merging(repository))
        else:
            head, tip = commit_of(repository, options.head), _tip(repository, options.base)
            if len(repository.merge_bases(tip, head)) > 1:  # merging them writes objects
                repository = stack.enter_context(scratch_copy(repository))
            yield repository, Range.of(repository, tip, head)


def _tip(repository: Repository, base: str | None) -> str:
    return default_branch(repository) if base is None else commit_of(repository, base)


def _in_progress(repository: Repository, base: str | None, tree: str, incoming: str | None) -> Range:
    """What to compare for work that is not committed. `incoming` is the commit that is being merged, if any."""
    last = repository.resolve("HEAD")
    if last is None:  # before the first commit, everything is new
        empty = repository.empty_tree()
        return Range(empty if base is None or base == "HEAD" else commit_of(repository, base), empty, tree, None)
    tip = last if base == "HEAD" else _tip(repository, base)
    if incoming and (bases := repository.merge_bases(tip, last, incoming)):  # the tree already holds what it brings
        return Range(tip, repository.merged(bases, tip), tree, last)
    return Range(tip, last if tip == last else repository.merge_base(tip, last), tree, last)
