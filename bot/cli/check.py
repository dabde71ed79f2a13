"""`truegreen check`: gate one change in a local repository."""

import argparse
import os
import sys

from bot.cases import open_cases
from bot.cli.inputs import (
    add_config,
    add_refs,
    add_repo,
    add_results,
    config_file,
    open_range,
    read_file,
    results_given,
)
from bot.cli.output import add_format, show
from checks.core.errors import CannotRun
from checks.core.git.local import current_branch, default_branch, merging, open_checkout
from checks.core.git.repository import Repository
from checks.core.pull import Pull
from checks.core.text import decode
from checks.core.verdict import Verdict
from checks.engine import judge, read_change


def arguments(parser: argparse.ArgumentParser) -> None:
    add_repo(parser)
    add_refs(parser)
    parser.add_argument("--hook", action="store_true", help="choose the base and head from how pre-commit was started")
    parser.add_argument("--body", metavar="FILE", help="the pull request's description; - reads standard input")
    add_results(parser)
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings and behaviour changes too")
    add_config(parser)
    add_format(parser)


def run(options: argparse.Namespace) -> int:
    if options.body == options.config == "-":
        raise CannotRun("--body and --config cannot both read standard input. Put one of them in a file.")
    description = None if options.body is None else decode(read_file(options.body, "--body"))
    config = config_file(options.config)
    results = results_given(options)

    checkout = open_checkout(options.repo)
    if options.hook:
        _choose_for_hook(options, checkout.repository)
    with open_range(checkout, options) as (repository, span):
        incoming, branch = (None, options.head) if options.head else (merging(repository), current_branch(repository))
        pull = Pull(description, branch=branch, results=results)
        overview = options.format == "markdown"  # as a check run shows
        change = read_change(repository, span, pull, config)
        verdict = judge(change, open_cases, overview, excerpts=options.format in ("text", "markdown"))
        if incoming and span.tip == span.last_commit:
            other = read_change(repository, span._replace(base=incoming), pull, change.config)
            verdict = _of_merge(verdict, judge(other, open_cases, overview=False, excerpts=False))
    if not change.files and options.format == "text":
        print("No file that truegreen reads differs from the base. --base and --head choose others.", file=sys.stderr)
    return show(verdict._replace(strict=options.strict), options.format)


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


def _of_merge(verdict: Verdict, other: Verdict) -> Verdict:
    """The findings that hold against both parents. A merge answers only for what neither of them had."""
    new = {(finding.rule, finding.path, finding.subject) for finding in other.findings}
    return verdict._replace(findings=tuple(f for f in verdict.findings if (f.rule, f.path, f.subject) in new))
