"""One evaluation's result, as it is published and stored."""

import secrets
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.github.merge_queue import CommitMark, MergeGroup, QueuedPull
from bot.github.model import Repo, WorkflowRun
from bot.waivers.decisions import Decision
from checks.core.config.model import Gate, SelfWaiver
from checks.core.finding import Side, Waiver
from checks.core.verdict import Conclusion, Verdict
from checks.render.wording import waiver_note

TOKEN_BYTES = 24
CONFIRM = "confirm"  # the identifier of the button for an admin's own waivers
ACCEPT = "accept"  # and of the one for sign-off
_CLEARED_BY_RESULTS = "additive"  # the family that asks for a green run of some tests


class Policy(NamedTuple):
    """What the configuration says of people's commands."""

    self_waiver: SelfWaiver = SelfWaiver.CONFIRM
    gate: Gate = Gate.OFF
    gate_accounts: tuple[str, ...] = ()
    agents: tuple[str, ...] = ()


class Anchor(NamedTuple):
    """The lines of the diff on which a finding's comment may stand."""

    fingerprint: str
    side: Side
    first: int
    last: int
    near: int = 1  # the line of the head at which it stands, or after which it stood


class Button(NamedTuple):
    """A button of a check run, with the decisions that pressing it puts in force on a pull request."""

    identifier: str
    number: int
    decisions: tuple[Decision, ...]


class Watch(NamedTuple):
    """The workflow runs on which a verdict rests, or for which it waits."""

    since: float  # when the App first looked for them
    commits: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  # the workflows'
    seen: tuple[WorkflowRun, ...] = ()
    awaited: tuple[str, ...] = ()  # as the check names them
    due: float = 0  # when the first of the waits is over
    is_refused: bool = False  # the App may not read them

    def joined(self, other: "Watch") -> "Watch":
        return Watch(
            min(self.since, other.since),
            tuple(dict.fromkeys(self.commits + other.commits)),
            tuple(dict.fromkeys(self.files + other.files)),
            tuple(dict.fromkeys(self.seen + other.seen)),
            tuple(dict.fromkeys(self.awaited + other.awaited)),
            min(filter(None, (self.due, other.due)), default=0),
            self.is_refused or other.is_refused,
        )


@dataclass(frozen=True)
class Run:
    repo: Repo
    number: int  # 0 for a merge group
    head: str
    base_ref: str = ""
    title: str = ""
    url: str = ""  # the pull request's page
    draft: bool = False
    verdict: Verdict = field(default_factory=Verdict)  # with waivers applied; empty where there is an `error`
    error: str = ""  # why the commit could not be checked
    error_waiver: Waiver | None = None  # an admin's `/waive unchecked`
    buttons: tuple[Button, ...] = ()
    tip: str = ""
    merge_base: str = ""
    commits: tuple[CommitMark, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    policy: Policy = field(default_factory=Policy)
    group: MergeGroup | None = None
    watch: Watch | None = None  # None where `results.workflows` is not set
    inputs: str = ""  # a hash of what was judged; empty where the same may be judged otherwise next time
    config_mark: str = ""  # a hash of the configuration that judged it
    token: str = field(default_factory=lambda: secrets.token_urlsafe(TOKEN_BYTES), repr=False)
    published: float = 0

    @property
    def is_temporary_fault(self) -> bool:
        """It could not be checked, for a reason that may go away by itself."""
        return bool(self.error) and not self.inputs

    @property
    def awaited(self) -> tuple[str, ...]:
        """The workflows whose results the verdict does not have yet."""
        return self.watch.awaited if self.watch and not self.error else ()

    @property
    def is_waiting(self) -> bool:
        """Its check stays in progress: results are awaited, and could still change whether it may merge."""
        fails_anyway = any(not found.waiting and found.family != _CLEARED_BY_RESULTS for found in self.verdict.blocking)
        return bool(self.awaited) and not self.verdict.observing and not fails_anyway

    @property
    def conclusion(self) -> Conclusion:
        if self.error:
            return Conclusion.SUCCESS if self.error_waiver else Conclusion.FAILURE
        return Conclusion.ACTION_REQUIRED if self.is_waiting else self.verdict.conclusion

    @property
    def queued(self) -> QueuedPull:
        excuse = f"{self.error} {waiver_note(self.error_waiver)}" if self.error_waiver else ""
        return QueuedPull(self.number, self.title, self.verdict, excuse)
