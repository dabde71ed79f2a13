"""One evaluation's result, as it is published and stored."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.github.merge_queue import CommitMark, Group
from bot.github.model import Repo
from checks.core.config.model import Gate, SelfWaiver
from checks.core.finding import Side, Table, Unchecked, Waiver
from checks.core.verdict import Conclusion, FamilyState, Verdict
from checks.render.wording import waiver_note

TOKEN_BYTES = 24


class Policy(NamedTuple):
    """What the configuration says of people's commands."""

    self_waiver: SelfWaiver = SelfWaiver.ADMIN
    gate: Gate = Gate.OFF


class Anchor(NamedTuple):
    """The lines of the diff on which a finding's comment may stand."""

    fingerprint: str
    side: Side
    first: int
    last: int
    near: int = 1  # the line of the head at which it stands, or after which it stood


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
    tip: str = ""
    merge_base: str = ""
    commits: tuple[CommitMark, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    policy: Policy = field(default_factory=Policy)
    group: Group | None = None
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


def combined(judged: Sequence[Run]) -> Verdict:
    """A merge group's verdict, from the runs of its pull requests."""
    findings = [
        finding._replace(message=f"Pull request {run.number}: {finding.message}")
        for run in judged
        for finding in run.verdict.findings
    ]
    unchecked = [item for run in judged for item in run.verdict.unchecked] + [
        Unchecked(None, f"Pull request {run.number}: {run.error} {waiver_note(run.error_waiver)}")
        for run in judged
        if run.error_waiver
    ]
    families: dict[str, FamilyState] = {}
    for state in (state for run in judged for state in run.verdict.families):
        if state.name not in families or state.idle is None:
            families[state.name] = state
    rows = tuple((str(run.number), run.title, run.conclusion.value) for run in judged)
    table = Table("Pull requests in this merge group", ("Number", "Title", "Conclusion"), rows)
    checked = [run.verdict for run in judged if not run.error]
    return Verdict(
        findings=tuple(sorted(findings, key=lambda finding: -finding.severity)),
        unchecked=tuple(dict.fromkeys(unchecked)),
        families=tuple(families.values()),
        tables=(table, *(each for verdict in checked for each in verdict.tables)),
        observing=bool(checked) and all(verdict.observing for verdict in checked),
    )
