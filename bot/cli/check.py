"""`truegreen check`: gate one change in a local repository."""

import argparse
import os
import sys
from contextlib import ExitStack

from bot.cases import open_cases
from bot.cli.inputs import add_config, add_repo, config_file, read_file
from bot.cli.output import add_format, show
from bot.cli.result_files import add_results, results_given
from checks.core.change import Range
from checks.core.errors import CannotRun
from checks.core.git.local import (
    commit_of,
    current_branch,
    default_branch,
    merging,
    open_checkout,
    scratch_copy,
    uncommitted,
)
from checks.core.git.repository import Repository
from checks.core.pull import Pull
from checks.core.text import decode
from checks.core.verdict import Verdict
from checks.engine import judge, read_change


def arguments(parser: argparse.ArgumentParser) -> None:
    add_repo(parser)
    parser.add_argument("--base", metavar="REF", help="what the change merges into (default: the default branch)")
    head = parser.add_mutually_exclusive_group()
    head.add_argument("--head", metavar="REF", help="the change's last commit (default: the work tree)")
    head.add_argument("--staged", action="store_true", help="take the index as the head")
    parser.add_argument("--hook", action="store_true", help="choose the base and head from how pre-commit was started")
    parser.add_argument("--body", metavar="FILE", help="the pull request's description; - reads standard input")
    add_results(parser)
    add_config(parser)
    add_format(parser)


def run(options: argparse.Namespace) -> int:
    if options.body == options.config == "-":
        raise CannotRun("--body and --config cannot both read standard input. Put one of them in a file.")
    description = None if options.body is None else decode(read_file(options.body, "--body"))
    config = config_file(options.config)
    results = results_given(options)

    with ExitStack() as stack:
        checkout = open_checkout(options.repo)
        repository = checkout.repository
        stack.enter_context(repository.kept_open())
        if options.hook:
            _choose_for_hook(options, repository)
        if options.head is None:
            repository, tree = stack.enter_context(uncommitted(checkout, options.staged))
            stack.enter_context(repository.kept_open())
            incoming, branch = merging(repository), current_branch(repository)
            span = _in_progress(repository, options.base, tree, incoming)
        else:
            head, tip = commit_of(repository, options.head), _tip(repository, options.base)
            if len(repository.merge_bases(tip, head)) > 1:  # merging them writes objects
                repository = stack.enter_context(scratch_copy(repository))
            span, incoming, branch = Range.of(repository, tip, head), None, options.head
        pull = Pull(description, branch=branch, results=results)
        overview = options.format == "markdown"  # as a check run shows
        change = read_change(repository, span, pull, config)
        verdict = judge(change, open_cases, overview)
        if incoming and span.tip == span.last_commit:
            other = read_change(repository, span._replace(base=incoming), pull, change.config)
            verdict = _of_merge(verdict, judge(other, open_cases, overview=False))
    if not change.files and options.format == "text":
        print("No file that truegreen reads differs from the base. --base and --head choose others.", file=sys.stderr)
    return show(verdict, options.format)


def _choose_for_hook(options: argparse.Namespace, repository: Repository) -> None:
    """Fill in --base, --head and --staged. Only a commit that is being made answers for no more than what is staged."""
    first, last = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if first and last:
        options.base, options.head = options.base or first, options.head or last
    elif "GIT_INDEX_FILE" in os.environ or repository.resolve("HEAD") is None:  # git sets that for a commit's hooks
        options.base, options.staged = options.base or "HEAD", True
    elif options.base is None and _is_its_own_base(repository):
        options.base = "HEAD^"


def _is_its_own_base(repository: Repository) -> bool:
    """Whether HEAD is the default branch of a repository with no remote, so that nothing has gated its last commit."""
    at_tip = default_branch(repository) == repository.resolve("HEAD")
    return at_tip and not repository.git("remote") and repository.resolve("HEAD^") is not None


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


def _of_merge(verdict: Verdict, other: Verdict) -> Verdict:
    """The findings that hold against both parents. A merge answers only for what neither of them had."""
    new = {(finding.rule, finding.path, finding.subject) for finding in other.findings}
    return verdict._replace(findings=tuple(f for f in verdict.findings if (f.rule, f.path, f.subject) in new))
