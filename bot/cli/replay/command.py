"""`truegreen replay`: what the gate would have said of the last commits."""

import argparse
import os
import sys
import time
from functools import partial

from bot.cli import explained
from bot.cli.inputs import add_config, add_repo, config_file
from bot.cli.output import add_format, show, style_of, write, write_json
from bot.cli.progress import progress
from bot.cli.replay import report
from bot.cli.replay.report import Replayed
from checks.core.change import Change, Range
from checks.core.child import cores
from checks.core.config.source import ConfigFile, read_config
from checks.core.errors import CannotRun
from checks.core.finding import Finding, Severity
from checks.core.git.local import commit_of, open_checkout
from checks.core.git.repository import Commit, Repository
from checks.core.process_pool import map_in_forks
from checks.core.pull import Pull
from checks.core.verdict import Verdict
from checks.engine import CATALOGUE, judge, read_change


def arguments(parser: argparse.ArgumentParser) -> None:
    add_repo(parser)
    parser.add_argument("-n", type=_count, default=100, metavar="N", help="how many commits (default: 100)")
    parser.add_argument("--head", metavar="REF", default="HEAD", help="the newest commit (default: HEAD)")
    parser.add_argument("--jobs", type=_count, metavar="N", help="commits to check at once (default: one a core)")
    add_config(parser)
    add_format(parser)


def run(options: argparse.Namespace) -> int:
    config = config_file(options.config)
    if config:
        read_config(config, CATALOGUE)  # a bad one is refused once, not at every commit
    repository = open_checkout(options.repo).repository
    if options.head == "HEAD" and repository.resolve("HEAD") is None:
        raise CannotRun("HEAD has no commits to replay. Commit something, or name a branch with --head.")
    commits = repository.commits("--first-parent", f"--max-count={options.n}", commit_of(repository, options.head))
    commits.reverse()

    results = map_in_forks(partial(_replay, repository, config), commits, options.jobs or cores(), on_death=_died)
    replayed = list(progress(results, len(commits), "commits"))

    if options.format == "text":
        write(report.as_text(replayed, style_of(sys.stdout)))
    elif options.format == "json":
        write_json(report.as_json(replayed))
    elif options.format == "markdown":
        write(report.as_markdown(replayed))
    else:
        show(report.as_verdict(replayed), options.format)
    if all(each.verdict is None for each in replayed):
        raise CannotRun(f"No commit could be checked. {replayed[0].error}")
    return int(any(each.blocked for each in replayed))


def _replay(repository: Repository, config: ConfigFile | None, commit: Commit) -> Replayed:
    start = time.monotonic()
    try:
        replayed = _gate(repository, config, commit)
    except Exception as error:
        if os.environ.get("TRUEGREEN_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        replayed = Replayed(commit, None, explained(error))
    return replayed._replace(seconds=time.monotonic() - start)


def _died(commit: Commit) -> Replayed:
    return Replayed(commit, None, "The process that was checking it died, perhaps out of memory.")


def _gate(repository: Repository, config: ConfigFile | None, commit: Commit) -> Replayed:
    """Judge a commit against its first parent."""
    if not commit.parents and repository.first_parent(commit.sha):
        return Replayed(commit, None, "Its parent is not in this shallow clone. Run `git fetch --unshallow`.")
    parent = commit.parents[0] if commit.parents else repository.empty_tree()
    span = Range(parent, parent, commit.sha, commit.sha)
    change = read_change(repository, span, Pull(title=commit.subject, author=commit.author), config)
    verdict = judge(change, overview=False, excerpts=False)
    return Replayed(commit, verdict, undescribed=_left_to_the_description(change, verdict))


def _left_to_the_description(change: Change, verdict: Verdict) -> tuple[Finding, ...]:
    """The errors that an empty description adds to a verdict that was given without knowing the description."""

    def is_lowered(finding: Finding) -> bool:
        rule = CATALOGUE.find(finding.rule)
        return rule is not None and finding.severity < change.config.severity(rule, finding.path) == Severity.ERROR

    if not any(map(is_lowered, verdict.findings)) and all(item.path for item in verdict.unchecked):
        return ()  # nothing was held back, so a second look would only cost time
    strict = judge(change._replace(pull=change.pull._replace(description="")), overview=False, excerpts=False)
    known = {finding.fingerprint for finding in verdict.blocking}
    return tuple(finding for finding in strict.blocking if finding.fingerprint not in known)


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return min(int(text), 2**31 - 1)  # the most that git takes
