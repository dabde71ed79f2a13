"""Building a pull request's `Change` with its independent verdict, judging it, and placing its comments."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from bot.app.run import Anchor, Policy
from bot.app.worker.diff_hash import diff_hash
from bot.app.worker.texts import row_of
from bot.cases import open_cases
from bot.github.clone import Clone
from bot.github.model import PullRequest, Repo
from bot.waivers import decisions, signoff
from bot.waivers.authority import NOBODY, strictest_gate
from bot.waivers.decisions import Act, Decision
from checks.core.change import Change, Range
from checks.core.config.model import CONFIG_PATH, Config, Gate
from checks.core.config.source import ConfigFile, governing_config
from checks.core.errors import CannotRun
from checks.core.finding import Finding, Side
from checks.core.git.snapshot import Snapshot
from checks.core.pull import Pull, Venue
from checks.core.results import CiResults
from checks.core.verdict import Verdict
from checks.engine import CATALOGUE, judge, read_change

_ANCHORED = 200  # findings; far more than get a comment, as some will have been waived


class JudgeRequest(NamedTuple):
    """All that a worker needs to judge one pull request."""

    clone: Clone
    repo: Repo
    pull: PullRequest
    own: Range  # the pull request's own diff and commits
    owner_config: bytes | None
    decisions: tuple[Decision, ...]
    settled: frozenset[str]
    queued: Range | None = None  # its entry in a merge group, which is then what is judged
    first_sight: bool = False  # the App has never judged this pull request
    results: CiResults | None = None  # None until they have been looked for


class JudgeResponse(NamedTuple):
    """A worker's verdict on a pull request, before waivers; or the `error` that kept it from giving one."""

    policy: Policy
    verdict: Verdict = Verdict()
    anchors: tuple[Anchor, ...] = ()
    error: str = ""
    found: Decision | None = None  # for the ledger: an independent verdict that nobody was seen to write
    workflows: tuple[str, ...] = ()  # there is no verdict yet: ask again with the results of these


def judge_request(request: JudgeRequest) -> JudgeResponse:
    try:
        change, found = change_of(request)
        if change.config.result_workflows and request.results is None:
            return JudgeResponse(Policy(), workflows=change.config.result_workflows)
        cases = partial(open_cases, repository=request.repo.full_name, public=not request.pull.private)
        verdict = judge(change, cases)
    except CannotRun as error:
        return JudgeResponse(_policy_without_change(request), error=str(error))
    unsettled = (commit for commit in change.commits if commit.sha not in request.settled)
    verdict = verdict._replace(signoff_required=signoff.is_required(change.config, request.pull, unsettled))
    return JudgeResponse(_policy(change.config, change.files), verdict, tuple(_anchors(change, verdict)), found=found)


def change_of(request: JudgeRequest) -> tuple[Change, Decision | None]:
    """The change to judge, and for the ledger any independent verdict in it that nobody was seen to write."""
    repository, pull = request.clone.repository(), request.pull
    facts = Pull(
        pull.body, pull.title, pull.author, pull.branch, Venue.APP, settled=request.settled, results=request.results
    )
    change = read_change(repository, request.queued or request.own, facts, fallback=_fallback(request))
    if request.queued:  # the queue's own commits are squashed or rebased, and say nothing of how the work was done
        change = change._replace(commits=tuple(repository.commits(request.own.head, f"^{request.own.tip}")))
    present_diff = cache(lambda: diff_hash(request.clone, request.own.base, request.own.head))

    def is_stale(decision: Decision) -> bool:
        if decision.diff:
            return decision.diff != present_diff()
        return (decision.head, decision.base_ref) != (pull.head, pull.base_ref)

    gate, row = strictest_gate(change.config, change.files), row_of(pull.body)
    accounts = change.config.gate_accounts
    given, found = decisions.attestation(request.decisions, row, gate, is_stale, accounts), None
    if given and not (given.by or given.at_opening) and not decisions.found_row(request.decisions, row):
        # Under `filled` a nameless verdict counts. So it must go stale like any other, and if it was there before our
        # first look, it is taken to have come with the pull request, until we hear of the edit.
        act = Act.OPEN_ROW if request.first_sight and gate is Gate.FILLED else Act.FIND_ROW
        found = Decision(act, NOBODY, 0, text=given.value, diff=present_diff())
        given = decisions.attestation((found, *request.decisions), row, gate, is_stale, accounts)
    return change._replace(pull=facts._replace(attestation=given)), found


def _fallback(request: JudgeRequest) -> ConfigFile | None:
    name = f"{CONFIG_PATH} in {request.repo.owner}/.github"
    return None if request.owner_config is None else ConfigFile(name, request.owner_config)


def _policy(config: Config, paths: Iterable[str]) -> Policy:
    return Policy(config.self_waiver, strictest_gate(config, paths), config.gate_accounts, config.agents)


def _policy_without_change(request: JudgeRequest) -> Policy:
    try:
        tip = Snapshot(request.clone.repository(), request.own.tip)
        return _policy(governing_config(tip, None, None, _fallback(request), CATALOGUE), [])
    except CannotRun:
        return Policy()


def _anchors(change: Change, verdict: Verdict) -> Iterator[Anchor]:
    commented = [found for found in verdict.findings if found.deserves_comment and found.path in change.files]
    return (anchor for finding in commented[:_ANCHORED] if (anchor := _anchor(change, finding)))


def _anchor(change: Change, finding: Finding) -> Anchor | None:
    """The lines for a finding's comment. None where the diff does not show them, as GitHub would refuse it."""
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
