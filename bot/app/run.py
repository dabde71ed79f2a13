"""One evaluation's result, as it is published and stored."""

import secrets
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.github.merge_queue import CommitMark, MergeGroup
from bot.github.model import Repo
from bot.merge_group import QueuedPull
from bot.waivers.decisions import Decision
from checks.core.config.model import Gate, SelfWaiver
from checks.core.finding import Side, Waiver
from checks.core.verdict import Conclusion, Verdict
from checks.render.wording import waiver_note

TOKEN_BYTES = 24
CONFIRM = "confirm"  # the identifier of the button for an admin's own waivers
ACCEPT = "accept"  # and of the one for sign-off


class Policy(NamedTuple):
    """What the configuration says of people's commands."""

    self_waiver: SelfWaiver = SelfWaiver.CONFIRM
    gate: Gate = Gate.OFF
    gate_accounts: tuple[str, ...] = ()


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
    inputs: str = ""  # a hash of what was judged; empty where the same may be judged otherwise next time
    config_mark: str = ""  # a hash of the configuration that judged it
    token: str = field(default_factory=lambda: secrets.token_urlsafe(TOKEN_BYTES), repr=False)
    published: float = 0

    @property
    def is_passing_fault(self) -> bool:
        """It could not be checked, for a reason that may go away by itself."""
        return bool(self.error) and not self.inputs

    @property
    def conclusion(self) -> Conclusion:
        if self.error:
            return Conclusion.SUCCESS if self.error_waiver else Conclusion.FAILURE
        return self.verdict.conclusion

    @property
    def queued(self) -> QueuedPull:
        excuse = f"{self.error} {waiver_note(self.error_waiver)}" if self.error_waiver else ""
        return QueuedPull(self.number, self.title, self.verdict, excuse)
