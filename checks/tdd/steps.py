"""The commits that name a phase of a TDD cycle."""

import re
from collections.abc import Iterable
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from checks.core.change import Change
from checks.core.finding import Finding
from checks.core.git.repository import Commit
from checks.core.reverts import named_as_reverted
from checks.core.rule import rules_about
from checks.core.text import shortened
from checks.tdd.task_plan.paths import TASK_ID


class TddPhase(StrEnum):
    RED = "RED"
    GREEN = "GREEN"
    REFACTOR = "REFACTOR"


class TddStep(NamedTuple):
    """A commit whose subject has a tag such as [TDD:RED]."""

    commit: Commit
    phases: tuple[TddPhase, ...]
    settled: bool = False  # it has already merged through a green pull request

    @property
    def phase(self) -> TddPhase | None:
        """The commit's phase, or None if it names several."""
        return self.phases[0] if len(self.phases) == 1 else None

    @property
    def task(self) -> str | None:
        found = re.search(TASK_ID, self.commit.subject)
        return f"TASK-{found[1]}" if found else None

    @property
    def name(self) -> str:
        return f'Commit {self.commit.sha[:7]} "{shortened(self.commit.subject, 72)}"'

    def finding(self, what: str, fix: str, *tokens: str) -> Finding:
        """A finding about this commit. `what` goes on from its name, as in "is RED, and adds no test"."""
        return Finding(f"{self.name} {what}.", fix, subject=self.commit.subject, tokens=tokens)


_ONE = "(?:RED|GREEN|REFACTOR)"
_SOME = rf"{_ONE}(?: ?(?:[+/,&>→-]{{1,2}}|and) ?(?:TDD[:-])?{_ONE}){{0,5}}"
_TAG = re.compile(rf"[\[(](?i:TDD ?[: -] ?({_SOME}))[\])]|\(({_SOME})\)")
# A tag opens the subject or its description, or ends it. Anywhere else the subject only talks about tags.
_OPENS = re.compile(r"(?:\w+(?:\([^()]*\))?!?: )?(?:\[[^\[\]]*\] ?)*")
_ENDS = re.compile(r"(?: ?(?:\[[^\[\]]*\]|\([^()]*\)|#\d+))*(?:\.?$| [-–—] )")
_ABOUT_ANOTHER = ('Revert "', 'Reapply "', "fixup! ", "squash! ", "amend! ")
_LONGEST = 1000


def phases_in(subject: str) -> tuple[TddPhase, ...]:
    subject = " ".join(subject.split())
    if len(subject) > _LONGEST:
        subject = subject[: _LONGEST // 2] + subject[-_LONGEST // 2 :]
    if subject.startswith(_ABOUT_ANOTHER):
        return ()
    placed = (
        tag[1] or tag[2]
        for tag in _TAG.finditer(subject)
        if _ENDS.match(subject, tag.end()) or _OPENS.fullmatch(subject, 0, tag.start())
    )
    return tuple(dict.fromkeys(TddPhase(word) for tag in placed for word in re.findall(_ONE, tag.upper())))


def steps_in(commits: Iterable[Commit], settled: frozenset[str] = frozenset()) -> tuple[TddStep, ...]:
    """The tagged commits, oldest first. Merges and commits that were reverted are left out."""
    reverted: set[str] = set()
    steps = []
    for commit in reversed(list(commits)):
        if commit.sha not in reverted and len(commit.parents) < 2:
            reverted.update(named_as_reverted([commit]) if commit.subject.startswith(_ABOUT_ANOTHER) else ())
            if phases := phases_in(commit.subject):
                steps.append(TddStep(commit, phases, commit.sha in settled))
    return tuple(reversed(steps))


class Branch(NamedTuple):
    """What the `tdd` rules take."""

    change: Change
    steps: tuple[TddStep, ...]  # oldest first

    @property
    def own_steps(self) -> list[TddStep]:
        """The tagged commits that this change answers for: those that have not merged already."""
        return [step for step in self.steps if not step.settled]


commit_rule = rules_about(TddStep, lambda branch, faults: chain.from_iterable(map(faults, branch.own_steps)))
