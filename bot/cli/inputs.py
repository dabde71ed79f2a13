"""The options that several commands take: the repository, the change, the configuration and CI's results."""

import argparse
import glob
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import IO

from checks.core.change import Range
from checks.core.config.model import CONFIG_PATH
from checks.core.config.source import ConfigFile
from checks.core.errors import CannotRun
from checks.core.git.local import Checkout, commit_of, default_branch, merging, scratch_copy, uncommitted
from checks.core.git.repository import Repository
from checks.core.limits import FILE_BYTES
from checks.core.results import CiResults, JobResults


def add_repo(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repo", metavar="DIR", default=".", help="the repository, or a folder in it (default: here)")


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help=f"use this configuration in place of {CONFIG_PATH}")


def config_file(path: str | None) -> ConfigFile | None:
    return None if path is None else ConfigFile(path, read_file(path, "--config"))


def read_file(path: str, option: str) -> bytes:
    """The file that an option names; `-` is standard input."""
    most = FILE_BYTES.value
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            content = file.read(most + 1)
    except OSError as error:
        raise CannotRun(f"{path} cannot be read: {error.strerror}. Give {option} the path of a file.") from None
    if len(content) > most:
        raise CannotRun(f"{path} is larger than {FILE_BYTES.size}. Shorten it, or raise {FILE_BYTES.variable}.")
    return content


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


def add_results(parser: argparse.ArgumentParser) -> None:
    for option, side in (("--results", "head"), ("--base-results", "base")):
        parser.add_argument(option, metavar="PATH", help=f"JUnit XML of the {side}'s test run: a file, or a folder")


def results_given(options: argparse.Namespace) -> CiResults | None:
    """An empty option is none, since that is how the Action passes an input that is not set."""
    if options.base_results and not options.results:
        raise CannotRun("--base-results has nothing to be compared with. Give --results too.")
    if not options.results:
        return None
    base = (_job(options.base_results, "--base-results"),) if options.base_results else ()
    return CiResults((_job(options.results, "--results"),), base)


def opened(paths: Iterable[str]) -> Iterator[tuple[str, IO[bytes]]]:
    """Each file with its name, open until the next is asked for."""
    for path in paths:
        with open(path, "rb") as stream:
            yield path, stream


def _job(path: str, option: str) -> JobResults:
    from checks.results.junit import read_job  # the XML parser brings urllib with it, and most checks need neither

    if not os.path.exists(path):
        raise CannotRun(f"{path} does not exist. Give {option} a JUnit XML file, or a folder that holds some.")
    inside = glob.glob(os.path.join(glob.escape(path), "**", "*.[xX][mM][lL]"), recursive=True, include_hidden=True)
    job = read_job(path, opened(sorted(filter(os.path.isfile, inside)) if os.path.isdir(path) else [path]))
    if job.problem:
        raise CannotRun(job.problem)
    return job
