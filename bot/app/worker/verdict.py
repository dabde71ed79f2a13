"""Building a pull request's `Change`, with its independent verdict, and running the engine on it."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from bot.app.run import Anchor, Policy
from bot.app.worker.anchors import anchors_of
from bot.app.worker.diff_mark import diff_mark
from bot.app.worker.texts import row_of
from bot.cases import granted_cases
from bot.github.clone import Clone
from bot.github.model import PullRequest, Repo
from bot.waivers import decisions
from bot.waivers.authority import NOBODY
from bot.waivers.decisions import Act, Decision
from checks.core.change import Change, Range
from checks.core.config.model import CONFIG_PATH, Config, Gate
from checks.core.config.source import ConfigFile, governing_config
from checks.core.errors import CannotRun
from checks.core.git.snapshot import Snapshot
from checks.core.pull import Pull, Venue
from checks.core.verdict import Verdict
from checks.engine import CATALOGUE, judge, read_change

_STRICTNESS = tuple(Gate)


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
        verdict = judge(change, granted_cases(task.repo.full_name))
    except CannotRun as error:
        return Judged(_policy_without_change(task), error=str(error))
    return Judged(_policy(change.config, list(change.files)), verdict, tuple(anchors_of(change, verdict)), found=found)


def record_task(task: Task) -> list[dict[str, object]]:
    """Record how a merged pull request's cases ran, and give what came of each."""
    from bot.cases.merged import record_merge

    return [outcome._asdict() for outcome in record_merge(_change_of(task)[0], task.repo.full_name, task.pull.url)]


def _change_of(task: Task) -> tuple[Change, Decision | None]:
    repository, pull = task.clone.repository(), task.pull
    facts = Pull(pull.body, pull.title, pull.author, pull.branch, Venue.APP, settled=task.settled)
    change = read_change(repository, task.queued or task.own, facts, fallback=_fallback(task))
    if task.queued:  # the queue's own commits are squashed or rebased, and say nothing of how the work was done
        change = replace(change, commits=tuple(repository.commits(task.own.head, f"^{task.own.tip}")))
    present_diff = cache(lambda: diff_mark(task.clone, task.own.base, task.own.head))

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
        found = Decision(act, NOBODY, 0, text=given.value, diff=present_diff())
        given = decisions.attestation((found, *task.decisions), row, gate, is_stale)
    return replace(change, pull=facts._replace(attestation=given)), found


def _fallback(task: Task) -> ConfigFile | None:
    name = f"{CONFIG_PATH} in {task.repo.owner}/.github"
    return None if task.owner_config is None else ConfigFile(name, task.owner_config)


def _policy(config: Config, paths: list[str]) -> Policy:
    places = [None, *paths] if config.overrides else [None]
    return Policy(config.self_waiver, max((config.gate_at(path) for path in places), key=_STRICTNESS.index))


def _policy_without_change(task: Task) -> Policy:
    try:
        tip = Snapshot(task.clone.repository(), task.own.tip)
        return _policy(governing_config(tip, None, None, _fallback(task), CATALOGUE), [])
    except CannotRun:
        return Policy()
