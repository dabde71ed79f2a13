"""What to expect of each workflow under `results.workflows`, read from its file."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from bot.app.worker.verdict import JudgeRequest
from checks.ci.files.parsed import ParsedFiles
from checks.ci.files.setting import MISSING, Setting
from checks.ci.runs.services.triggers import passes, starts, triggers_of
from checks.core import isolation
from checks.core.git.repository import Repository
from checks.core.git.snapshot import Snapshot

FOLDER = ".github/workflows"

_MOST_LATER_COMMITS = 1_000
_MOST_EARLIER_COMMITS = 100


class ExpectedWorkflow(NamedTuple):
    file: str
    base_commits: tuple[str, ...]  # those whose run can stand for the base, newest first
    starts: bool = True  # on the commit that is judged
    is_silenced: bool = False  # it would start, but for the change's own edit of it
    exists: bool = True


class _Question(NamedTuple):
    at_tip: Setting
    merged: Setting  # the head's version, if the change edits the file
    events: tuple[tuple[str, str], ...]  # each with the branch that its filter is held against
    files: list[str]
    earlier: dict[str, list[str]]  # the merge base and its ancestors, each with the files that it changed


def expected_workflows(request: JudgeRequest, names: Sequence[str]) -> list[ExpectedWorkflow]:
    repository, pull, span = request.clone.repository(), request.pull, request.queued or request.own
    tip, base, head = (ParsedFiles(Snapshot(repository, commit)) for commit in (span.tip, span.base, span.head))
    events = [("pull_request", pull.base_ref), ("pull_request_target", pull.base_ref)]
    if request.queued:
        events = [("merge_group", pull.base_ref)]
    elif not pull.from_fork:
        events.append(("push", pull.branch))
    files = _names(repository.git("diff-tree", "-r", "-z", "--name-only", "--no-renames", span.base, span.head))
    # In a merge queue, the base is made of the entries ahead, which the branch does not have yet.
    newest, oldest = (
        (span.base, repository.merge_base(span.tip, span.base)) if request.queued else (span.tip, span.base)
    )
    listing = repository.git("rev-list", "--first-parent", f"-{_MOST_LATER_COMMITS}", newest, f"^{oldest}", "--")
    later, earlier = listing.decode().split(), _changes_up_to(repository, oldest)
    expected = []
    for file in dict.fromkeys(name.rpartition("/")[2] for name in names):
        path = f"{FOLDER}/{file}"
        merged = head if path in files else tip
        question = _Question(tip.values(path), merged.values(path), tuple(events), files, earlier)
        answer = isolation.run(_answer, question)  # the change's patterns may never finish
        if isinstance(answer, isolation.Failed) or not any(path in side for side in (tip, base, head)):
            expected.append(ExpectedWorkflow(file, (*later, oldest), exists=path in merged))
        else:
            expected.append(answer._replace(file=file, base_commits=(*later, *answer.base_commits)))
    return expected


def _answer(question: _Question) -> ExpectedWorkflow:
    def is_started(workflow: Setting) -> bool:
        return any(starts(workflow, event, branch, question.files) for event, branch in question.events)

    # A commit that the filter leaves out has no run, so the last one that it let through speaks for it.
    on_push, alike = triggers_of(question.at_tip).get("push", MISSING), []
    for commit, files in question.earlier.items():
        alike.append(commit)
        if passes(on_push, "paths", files):
            break
    will_start = is_started(question.merged)
    return ExpectedWorkflow("", tuple(alike), will_start, not will_start and is_started(question.at_tip))


def _changes_up_to(repository: Repository, commit: str) -> dict[str, list[str]]:
    options = ("--first-parent", "-m", "--name-only", "--no-renames", "-z", "--format=%x00%x00%H")
    log = repository.git("log", *options, f"-{_MOST_EARLIER_COMMITS}", commit, "--")
    entries = (_names(entry.replace(b"\0\n", b"\0", 1)) for entry in log.split(b"\0\0"))
    return {sha: files for sha, *files in filter(None, entries)}


def _names(output: bytes) -> list[str]:
    return [os.fsdecode(name) for name in output.split(b"\0") if name]
