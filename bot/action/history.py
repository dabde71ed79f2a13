"""Fetching into the job's checkout what a verdict needs: the default one holds a single commit."""

import os
import re

from bot.action.job import WorkflowJob
from bot.github.git_commands import (
    END_STALLED_TRANSFERS,
    FETCH,
    basic_credentials,
    branch_ref,
    config_variables,
    tips_in,
)
from bot.github.hosts import serves_git
from checks.core.errors import CannotRun
from checks.core.git.local import open_checkout
from checks.core.git.repository import Repository
from checks.core.text import decode, shortened

_BASE, _HEAD = "refs/truegreen/base", "refs/truegreen/head"
_DEPTHS = ("--depth=50", "--depth=1000", "--unshallow")
_ON_A_SERVER = re.compile(r"(?!file:)[^/]+:")


def open_repository(job: WorkflowJob, folder: str) -> Repository:
    """The job's checkout, set up to fetch with the job's token and to run none of the repository's hooks."""
    advice = f"Check out {job.repository or 'the repository'} with actions/checkout before this step."
    try:
        repository = open_checkout(folder).repository
    except CannotRun:
        raise CannotRun(f"git finds no checkout in {os.path.abspath(folder)}. {advice}") from None
    origin = decode(repository.attempt("config", "remote.origin.url").stdout).strip()
    name = re.sub(r"(\.git)?/?$", "", origin.lower()).replace(":", "/")
    # The base branch holds the configuration, so it must not come from a fork.
    if not origin or (_ON_A_SERVER.match(origin) and not name.endswith(f"/{job.repository.lower()}")):
        raise CannotRun(f"The checkout's origin is not the repository that the change merges into. {advice}")

    settings = [("core.hooksPath", os.devnull), *END_STALLED_TRANSFERS.items()]
    if job.token and serves_git(job.api_url, origin):
        header, secret = f"http.{origin}.extraHeader", basic_credentials(job.token)
        # The empty value drops the header that actions/checkout may have stored: GitHub refuses two.
        settings += [(header, ""), (header, f"Authorization: Basic {secret}"), ("http.followRedirects", "false")]
    environment = repository.environment | {"GIT_TERMINAL_PROMPT": "0"}
    earlier = int(environment.get("GIT_CONFIG_COUNT") or 0)
    return Repository(repository.git_dir, environment | config_variables(settings, earlier))


def fetch(repository: Repository, base_ref: str, head: str) -> str:
    """Fetch the base branch and a commit, down to where they meet. Gives the branch's present tip."""
    wanted = ("--", "origin", f"+{branch_ref(base_ref)}:{_BASE}", f"+{head}:{_HEAD}")
    for depth in _DEPTHS:
        # A depth would cut a whole clone short.
        _remote(repository, *FETCH, *([depth] if _edge(repository) else []), *wanted)
        # A merge base can be found too early, past a gap. It is sure once neither side's own commits reach the edge.
        apart = repository.git("rev-list", f"{_BASE}...{_HEAD}", "--").decode().split()
        if _edge(repository).isdisjoint(apart):
            break
    return repository.git("rev-parse", "--verify", _BASE).decode().strip()


def queue_branches(repository: Repository, base_ref: str) -> dict[str, str]:
    """The merge queue's branches, with their tips."""
    listing = _remote(repository, "ls-remote", "--heads", "--", "origin", f"refs/heads/gh-readonly-queue/{base_ref}/*")
    return tips_in(decode(listing))


def _edge(repository: Repository) -> set[str]:
    """The commits whose parents a shallow clone lacks."""
    path = repository.git("rev-parse", "--path-format=absolute", "--git-path", "shallow").removesuffix(b"\n")
    try:
        with open(path) as file:
            return set(file.read().split())
    except FileNotFoundError:
        return set()


def _remote(repository: Repository, *arguments: str) -> bytes:
    done = repository.attempt(*arguments)
    if done.returncode:
        done = repository.attempt(*arguments)  # once more, as one lost connection should not fail a required check
    if done.returncode:
        cause = shortened(decode(done.stderr), 300)
        raise CannotRun(f"git cannot fetch from origin ({cause}). Give the job `contents: read`, and run it again.")
    return done.stdout
