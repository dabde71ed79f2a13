"""The work that is done in a worker process: running the engine, and parsing what people wrote."""

import hashlib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from bot.app import decisions
from bot.app.authority import Access, Person
from bot.app.commands import Command, commands_in
from bot.app.decisions import Act, Decision
from bot.app.run import Anchor, Policy
from bot.cases import granted_cases
from bot.github.clone import Clone
from bot.github.model import PullRequest, Repo
from checks import isolation
from checks.change import Change, Range
from checks.config.model import CONFIG_PATH, Config, Gate
from checks.config.source import ConfigFile, governing_config
from checks.documents.report.parse import Field, gate_row, is_blank, reports_in
from checks.engine import judge
from checks.errors import CannotRun, Unreadable
from checks.finding import Finding, Severity, Side
from checks.git.repository import Repository
from checks.git.snapshot import Snapshot
from checks.pull import Pull, Venue
from checks.verdict import Verdict

_ANCHORED = 200  # errors; far more than get a comment, as some will have been waived
_STRICTNESS = (Gate.OFF, Gate.FILLED, Gate.SECOND_PERSON)


class Task(NamedTuple):
    clone: Clone
    repo: Repo
    pull: PullRequest
    own: Range  # the pull request's own diff and commits
    owner_config: bytes | None
    decisions: tuple[Decision, ...]
    settled: frozenset[str]
    queued: Range | None = None  # its step in a merge group, which is then what is judged
    first_sight: bool = False  # the App has never judged this pull request


class Judged(NamedTuple):
    policy: Policy
    verdict: Verdict = Verdict()
    anchors: tuple[Anchor, ...] = ()
    error: str = ""
    found: Decision | None = None  # for the ledger: an independent verdict that nobody was seen to write


def judge_task(task: Task) -> Judged:
    try:
        change, found = _change_of(task)
        verdict = judge(change)
    except CannotRun as error:
        return Judged(_policy_without_change(task), error=str(error))
    return Judged(_policy(change.config, list(change.files)), verdict, tuple(_anchors(change, verdict)), found=found)


def record_task(task: Task) -> list[dict[str, object]]:
    """Record how a merged pull request's cases ran, and give what came of each."""
    from bot.cases.merged import record_merge

    return [outcome._asdict() for outcome in record_merge(_change_of(task)[0], task.repo.full_name, task.pull.url)]


def _change_of(task: Task) -> tuple[Change, Decision | None]:
    repository, pull = task.clone.repository(), task.pull
    facts = Pull(pull.body, pull.title, pull.author, pull.branch, Venue.APP, settled=task.settled)
    cases = granted_cases(task.repo.full_name)
    change = Change(repository, task.queued or task.own, facts, fallback=_fallback(task), cases=cases)
    if task.queued:  # the queue's own commits are squashed or rebased, and say nothing of how the work was done
        change.commits = tuple(repository.commits(task.own.head, f"^{task.own.tip}"))
    present_diff = cache(lambda: _diff_mark(repository, task.own.base, task.own.head))

    def is_stale(decision: Decision) -> bool:
        if decision.diff:
            return decision.diff != present_diff()
        return (decision.head, decision.base_ref) != (pull.head, pull.base_ref)

    gate, row = _policy(change.config, list(change.files)).gate, row_of(pull.body)
    given, found = decisions.attestation(task.decisions, row, gate, is_stale), None
    if given and not (given.by or given.at_opening) and not decisions.found_row(task.decisions, row):
        # Under `filled` a nameless verdict counts. So it must go stale like any other, and if it was there before our
        # first look, it is taken to have come with the pull request, until we hear of the edit.
        act = Act.OPEN_ROW if task.first_sight and gate is Gate.FILLED else Act.FIND_ROW
        found = Decision(act, Person("", Access.NONE), 0, text=given.value, diff=present_diff())
        given = decisions.attestation((found, *task.decisions), row, gate, is_stale)
    change.pull = facts._replace(attestation=given)
    return change, found


def read_commands(body: str) -> list[Command]:
    found = isolation.run(commands_in, body)
    if isinstance(found, isolation.Failed):
        raise CannotRun("The comment cannot be read. Write the command in a comment of its own.")
    return found


def row_of(description: str) -> str | None:
    """The independent verdict that a description holds. The report rules speak of one that cannot be read."""
    try:
        return gate_row(description) if "gate" in description.lower() else None
    except Unreadable:
        return None


def keeps_a_verdict(before: str, after: str) -> bool:
    """Whether an edit left one of several Run Reports' verdicts as it was. The whole is then not the editor's word."""
    try:
        old, new = ([report.value(Field.GATE) for report in reports_in(text)] for text in (before, after))
    except Unreadable:
        return False
    return len(new) > 1 and any(value in old and not is_blank(value) for value in new)


def diff_mark(clone: Clone, base: str, head: str) -> str:
    return _diff_mark(clone.repository(), base, head)


def _diff_mark(repository: Repository, base: str, head: str) -> str:
    """A hash of a diff without its line numbers, so that it survives a clean rebase or base merge.

    Git merges cleanly only where an untouched line parts the two sides' edits, so one line of context stays the same.
    Unlike `git patch-id` this counts white space, which can change what code does.
    """
    files = repository.differences(base, head)
    edited = [(f.base.blob, f.head.blob) for f in files if f.base and f.head and f.base.is_file and f.head.is_file]
    repository.supply([blob for pair in edited for blob in pair])
    mark = hashlib.sha256()
    for file in files:
        old, new = file.base, file.head
        if old and new and old.is_file and new.is_file:
            options = ("--text", "--no-ext-diff", "--no-textconv", "--diff-algorithm=myers", "-U1")
            lines = repository.git("diff", *options, old.blob, new.blob).split(b"\n")[4:]
            content: object = [b"@@" if line.startswith(b"@@") else line for line in lines], old.mode == new.mode
        else:
            content = old is None, new
        mark.update(ascii((file.path, content)).encode())
    return mark.hexdigest()


def _fallback(task: Task) -> ConfigFile | None:
    name = f"{CONFIG_PATH} in {task.repo.owner}/.github"
    return None if task.owner_config is None else ConfigFile(name, task.owner_config)


def _policy(config: Config, paths: list[str]) -> Policy:
    places = [None, *paths] if config.overrides else [None]
    return Policy(config.self_waiver, max((config.gate_at(path) for path in places), key=_STRICTNESS.index))


def _policy_without_change(task: Task) -> Policy:
    try:
        tip = Snapshot(task.clone.repository(), task.own.tip)
        return _policy(governing_config(tip, None, None, _fallback(task)), [])
    except CannotRun:
        return Policy()


def _anchors(change: Change, verdict: Verdict) -> Iterator[Anchor]:
    errors = [found for found in verdict.findings if found.severity is Severity.ERROR and found.path in change.files]
    return (anchor for finding in errors[:_ANCHORED] if (anchor := _anchor(change, finding)))


def _anchor(change: Change, finding: Finding) -> Anchor | None:
    """GitHub takes a comment only on a line that its diff shows."""
    if finding.path is None or finding.line is None:
        return None
    hunks, line, fix = change.hunks(finding.path), finding.line, finding.suggestion
    if finding.side is Side.BASE:
        kept = line - sum(removed <= line for removed in hunks.removed)
        for added in sorted(hunks.added):
            kept += added <= kept
        if line in hunks.removed:
            return Anchor(finding.fingerprint, Side.BASE, line, line, max(kept, 1))
        line = kept
    shown = hunks.added | hunks.context
    if fix and fix.first <= line <= fix.last and shown.issuperset(range(fix.first, fix.last + 1)):
        return Anchor(finding.fingerprint, Side.HEAD, fix.first, fix.last, line)
    return Anchor(finding.fingerprint, Side.HEAD, line, line, line) if line in shown else None
