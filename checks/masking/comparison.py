"""The steps of judging a change, in order: match the checks, find the losses, and weigh the evidence on each."""

from collections.abc import Collection
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from checks.core.change import Change
from checks.core.finding import Finding, Side, TestCounts
from checks.core.rule import Catalogue
from checks.masking.browser.find import with_browser_losses
from checks.masking.counts import count_tests
from checks.masking.losses.find import find_losses
from checks.masking.losses.loss import Loss
from checks.masking.matching.matcher import Matching, match
from checks.masking.policy import Judgement, decide
from checks.masking.snapshots import SnapshotChange, snapshot_changes
from checks.masking.unaccounted.find import UnmodelledEdits, unmodelled_edits
from checks.specs.paths import may_be_spec
from checks.suite.suites import Suites

if TYPE_CHECKING:
    from checks.masking.ci.environments import CiEnvironments, Environment
    from checks.masking.evidence.sources import Sources
    from checks.specs.clarifications import Clarification


class Comparison:
    """The tests of a change beside their old selves. Each part is worked out when it is first asked for."""

    def __init__(self, change: Change, suites: Suites) -> None:
        self.change = change
        self.suites = suites

    @cached_property
    def matching(self) -> Matching:
        return match(self.suites.affected.before, self.suites.affected.after)

    @cached_property
    def losses(self) -> list[Loss]:
        return find_losses(
            self.matching, lambda side, path: self.suites.at(side).partial_module(path), self._environments
        )

    @cached_property
    def judgements(self) -> list[Judgement]:
        losses = with_browser_losses(self.losses, self.matching, self.suites)
        return [decide(loss, partial(self.sources.find, loss)) for loss in losses]

    @cached_property
    def snapshots(self) -> list[SnapshotChange]:
        return list(snapshot_changes(self.change, self.suites.head, lambda path: self.sources.edit_in_reach(path)))

    @cached_property
    def unmodelled(self) -> UnmodelledEdits:
        return unmodelled_edits(self.change, self.suites, lambda: self.sources.product.vanished)

    @property
    def counts(self) -> TestCounts:
        return count_tests(self.matching, self.losses, self.change.files)

    @cached_property
    def sources(self) -> "Sources":
        from checks.masking.evidence.sources import Sources  # most changes lose nothing, and need not load it

        return Sources(self.change, self.suites, self._environments)

    @cached_property
    def clarifications(self) -> "tuple[Clarification, ...]":
        described = "clarification" in (self.change.pull.description or "").lower()
        if not (described or any(map(may_be_spec, self.change.files))):
            return ()
        from checks.specs.files import clarifications

        return clarifications(self.change)

    def _environments(self, side: Side, path: str, tags: Collection[str]) -> "list[Environment] | None":
        return self._ci.of(side, path, tags)

    @cached_property
    def _ci(self) -> "CiEnvironments":
        from checks.masking.ci.environments import CiEnvironments  # reading CI is slow to import

        return CiEnvironments(self.change)


class Masking(NamedTuple):
    """What the `masking` rules take."""

    change: Change
    comparison: Comparison
    fixture_losses: list[tuple[str, Finding]]  # each with the id of its rule
    catalogue: Catalogue
