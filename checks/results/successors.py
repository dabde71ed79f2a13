"""What became of each test of the base, as far as the text of a change tells."""

from checks.masking.comparison import Comparison
from checks.masking.terms import terms
from checks.results.locate import TestId
from checks.suite.model import Test


def id_of(test: Test) -> TestId:
    return TestId(test.path, test.title)


class Successors:
    """A successor is the same test at the head: renamed, moved, edited or untouched."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        affected = comparison.suites.affected
        self._edited = {id_of(test): test for test in affected.before}
        self._heirs: dict[TestId, list[Test]] = {key: [] for key in self._edited}
        for match in comparison.matching.matches:
            self._heirs[id_of(match.before.test)].append(match.after.test)

    def is_edited(self, test: TestId) -> bool:
        """Whether a test, or a helper that it is seen to call, means something else at the head."""
        return test in self._edited

    def edited_into(self, test: TestId) -> list[Test]:
        return self._heirs.get(test, [])

    def of(self, test: TestId) -> list[TestId]:
        """None where the test is gone."""
        return list(map(id_of, self._heirs[test])) if test in self._heirs else [test]

    def subject_gone(self, test: TestId) -> str:
        """A sentence on a definition that the test called and that is gone, or nothing."""
        old = self._edited.get(test)
        used = terms(old.node.body) if old else set()
        edits = self._comparison.sources.product.edits
        gone = (edit for edit in edits if edit.is_gone and edit.definition.name in used)
        return next((f"This change removes {edit.label}." for edit in gone), "")
