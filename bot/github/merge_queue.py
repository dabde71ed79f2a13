"""A merge group: which pull request each of its commits belongs to, and one verdict from those of its pull requests.

GitHub does not say which pull requests a group holds, and a queue may be set to require only its last commit to pass.
So the entries are read from git, all the way down to the base branch.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bot.github.model import Json, PullRequest, sha_of
from checks.core.errors import CannotRun
from checks.core.finding import Table, TestCounts, Unchecked
from checks.core.git.repository import Commit, Repository
from checks.core.verdict import FamilyState, Verdict

_QUEUE_REF = re.compile(r"/pr-([0-9]{1,9})-[^/]*\Z")
_SUBJECT = re.compile(r"\AMerge pull request #([0-9]{1,9})\b|\(#([0-9]{1,9})\)\Z")


class MergeGroup(NamedTuple):
    """A commit of the merge queue's that waits for its check."""

    head: str
    head_ref: str
    base_sha: str  # its parent, which may be an earlier entry of the queue
    base_ref: str

    @classmethod
    def of(cls, data: Json) -> "MergeGroup":
        base_ref = data["base_ref"].removeprefix("refs/heads/")
        return cls(sha_of(data["head_sha"]), str(data["head_ref"]), sha_of(data["base_sha"]), base_ref)


class QueueEntry(NamedTuple):
    """The part of a merge group that one pull request brings: the commits after `base`, up to `head`."""

    number: int
    base: str
    head: str


class CommitMark(NamedTuple):
    """A commit, with a hash of its author and message, by which it is known after a rebase."""

    sha: str
    mark: str


def mark_of(commit: Commit) -> CommitMark:
    return CommitMark(commit.sha, hashlib.sha256(ascii((commit.author, commit.message)).encode()).hexdigest()[:16])


def chain_of(repository: Repository, tip: str, group: MergeGroup) -> list[Commit]:
    """The queue's commits, oldest first. Where the base's tip holds them all by now, the group's own."""
    chain = repository.commits("--first-parent", group.head, f"^{tip}")
    return chain or repository.commits("--first-parent", group.head, f"^{group.base_sha}")


def entries_of(
    chain: Sequence[Commit], refs: Mapping[str, str], pulls: Sequence[PullRequest], endings: Mapping[str, int | None]
) -> list[QueueEntry]:
    """Split the queue's commits by pull request. One that names none belongs to the next that does, as in a rebase.

    What GitHub made (the queue's branches, a merge's parent) outranks a message, which an author can write. So a
    subject such as `Fix it (#12)` is believed only if that is one of `pulls`, the open ones with this base.
    """
    by_ref = {sha: int(match[1]) for name, sha in refs.items() if (match := _QUEUE_REF.search(name))}
    by_head = {pull.head: pull.number for pull in pulls}
    sure = [by_ref.get(commit.sha) or by_head.get((commit.sha, *commit.parents[1:])[-1]) for commit in chain]
    taken, inside = set(sure), _accounted_for(chain, refs)
    if set(by_ref.values()) <= set(endings.values()):
        # A branch's name is no contract. Where its pull request's commits are known, no other commit is among them.
        inside &= {commit.sha for commit in chain if mark_of(commit).mark in endings}
    entries: list[QueueEntry] = []
    start = chain[0].parents[0] if chain and chain[0].parents else ""
    for commit, number in zip(chain, sure, strict=True):
        if number is None and commit.sha not in inside:
            match = _SUBJECT.search(commit.subject)
            told = endings.get(mark_of(commit).mark, int(match[1] or match[2]) if match else None)
            plausible = told not in taken and (not pulls or told in by_head.values())
            number = told if plausible else None
        if number is not None:
            entries.append(QueueEntry(number, start, commit.sha))
            taken.add(number)
            start = commit.sha
    if not entries or not entries[0].base or entries[-1].head != chain[-1].sha:
        raise CannotRun("It is not known which pull request this merge group is for. Queue the pull request again.")
    return entries


def _accounted_for(chain: Sequence[Commit], branches: Mapping[str, str]) -> set[str]:
    """The commits inside an entry whose branch, named `pr-<number>-<the commit that it was built on>`, is known."""
    starts = {commit.parents[0]: index for index, commit in enumerate(chain) if commit.parents}
    ends = {commit.sha: index for index, commit in enumerate(chain)}
    spans = ((starts.get(name.rpartition("-")[2]), ends.get(tip)) for name, tip in branches.items())
    return {commit.sha for start, end in spans if start is not None and end is not None for commit in chain[start:end]}


class QueuedPull(NamedTuple):
    number: int
    title: str
    verdict: Verdict  # with waivers applied
    passed_unchecked: str = ""  # why it could not be checked, and who passed it all the same


def combined(pulls: Sequence[QueuedPull]) -> Verdict:
    """A merge group's verdict, from those of its pull requests."""
    findings = [
        finding._replace(message=f"Pull request {pull.number}: {finding.message}")
        for pull in pulls
        for finding in pull.verdict.findings
    ]
    unchecked = [item for pull in pulls for item in pull.verdict.unchecked] + [
        Unchecked(None, f"Pull request {pull.number}: {pull.passed_unchecked}")
        for pull in pulls
        if pull.passed_unchecked
    ]
    families: dict[str, FamilyState] = {}
    for state in (state for pull in pulls for state in pull.verdict.families):
        if state.name not in families or state.idle is None:
            families[state.name] = state
    rows = tuple((str(pull.number), pull.title, pull.verdict.conclusion.value) for pull in pulls)
    table = Table("Pull requests in this merge group", ("Number", "Title", "Conclusion"), rows)
    checked = [pull.verdict for pull in pulls if not pull.passed_unchecked]
    counts = [verdict.counts for verdict in checked if verdict.counts]
    return Verdict(
        findings=tuple(sorted(findings, key=lambda finding: -finding.severity)),
        unchecked=tuple(dict.fromkeys(unchecked)),
        families=tuple(families.values()),
        tables=(table, *(each for verdict in checked for each in verdict.tables)),
        observing=bool(checked) and all(verdict.observing for verdict in checked),
        counts=TestCounts(*map(sum, zip(*counts, strict=True))) if counts else None,
        signoff_required=any(verdict.awaits_signoff for verdict in checked),
    )
