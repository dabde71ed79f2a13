"""What became of each test of the base, as far as the text of a change tells."""

from collections import defaultdict
from functools import cached_property

from checks.core.grouping import grouped_by
from checks.masking.comparison import Comparison
from checks.masking.evidence.evidence import Excuse
from checks.masking.losses.loss import Loss
from checks.masking.matching.implication import Pool
from checks.results.locate import TestId
from checks.suite.model import Test


def id_of(test: Test) -> TestId:
    return TestId(test.path, test.title)


class SuccessorIndex:
    """A successor is the same test at the head: untouched, edited, renamed, moved, or merged into others."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        edited, matching = comparison.suites.affected.before, comparison.matching
        self._successors: dict[TestId, list[Test]] = {id_of(test): [] for test in edited}
        self._by_file = grouped_by(edited, lambda test: test.path)
        for match in matching.matches:
            self._successors[id_of(match.before.test)].append(match.after.test)
        after = [*(match.after for match in matching.matches), *matching.born] if matching.merged else []
        checks = Pool(claim for profile in after for claim in profile.claims)
        for old in matching.merged:
            merged_into = {new.profile: None for claim in old.own_claims for new in checks.cover(claim, lambda _: True)}
            self._successors[id_of(old.test)] += (profile.test for profile in merged_into)

    def is_edited(self, test: TestId) -> bool:
        """Whether a test, or a helper that it is seen to call, means something else at the head."""
        return test in self._successors

    def edited_in(self, path: str) -> list[Test]:
        """The edited tests of one file, as they were."""
        return self._by_file.get(path, [])

    def of(self, test: TestId) -> list[Test]:
        """The successors of an edited test. It has none where it is gone."""
        return self._successors.get(test, [])

    def evidence(self, test: TestId, excuse: Excuse) -> str:
        """A sentence on why a test lost what it lost, such as "This change removes deposit", or nothing."""
        found = (self._comparison.sources.find(loss, excuse) for loss in self._losses.get(test, ()))
        return next((evidence.text for evidence in found if evidence), "")

    def may_be_rewritten(self, test: TestId) -> bool:
        """Whether a test is gone, and new tests do much the same."""
        return any(loss.doubt and loss.after is None for loss in self._losses.get(test, ()))

    @cached_property
    def _losses(self) -> dict[TestId, list[Loss]]:
        losses = defaultdict(list)
        for loss in self._comparison.losses:
            if loss.before:
                losses[id_of(loss.before.test)].append(loss)
        return losses
