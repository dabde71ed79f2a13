"""`truegreen check`: gate one change in a local repository."""

import argparse
import sys
from contextlib import ExitStack

from bot.cases import open_cases
from bot.cli.inputs import add_config, add_repo, config_file, read_file
from bot.cli.output import add_format, show
from bot.cli.result_files import add_results, results_given
from checks.core.change import Range
from checks.core.errors import CannotRun
from checks.core.git.local import commit_of, current_branch, default_branch, merging, open_checkout, uncommitted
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
        repository, incoming = checkout.repository, None
        if options.head is None:
            repository, tree = stack.enter_context(uncommitted(checkout, options.staged))
        stack.enter_context(repository.kept_open())
        if options.head is None:
            incoming = merging(repository)
            span, branch = _in_progress(repository, options.base, tree, incoming), current_branch(repository)
        else:
            head = commit_of(repository, options.head)
            span, branch = Range.of(repository, _tip(repository, options.base), head), options.head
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


def _tip(repository: Repository, base: str | None) -> str:
    return default_branch(repository) if base is None else commit_of(repository, base)


def _in_progress(repository: Repository, base: str | None, tree: str, incoming: str | None) -> Range:
    last = repository.resolve("HEAD")
    if last is None:  # before the first commit, everything is new
        empty = repository.empty_tree()
        return Range(empty if base is None or base == "HEAD" else commit_of(repository, base), empty, tree, None)
    tip = last if base == "HEAD" else _tip(repository, base)
    if incoming:  # the tree already holds what the merge brings
        found = repository.attempt("merge-base", tip, last, incoming)
        if found.returncode == 0:
            return Range(tip, found.stdout.decode().strip(), tree, last)
    return Range(tip, last if tip == last else repository.merge_base(tip, last), tree, last)


def _of_merge(verdict: Verdict, other: Verdict) -> Verdict:
    """A merge that is about to be committed answers only for what neither of its parents had."""
    new = {(finding.rule, finding.path, finding.subject) for finding in other.findings}
    return verdict._replace(findings=tuple(f for f in verdict.findings if (f.rule, f.path, f.subject) in new))
