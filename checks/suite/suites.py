"""The test suite before and after a change."""

from functools import cached_property

from checks.core.change import Change
from checks.core.finding import Side
from checks.suite.affected_tests import AffectedTests, find_affected, new_tests
from checks.suite.project import Project
from checks.suite.trees import Trees


class Suites:
    """The engine makes one for a change and hands it to every family, so that no file is parsed twice."""

    def __init__(self, change: Change) -> None:
        self._change = change
        trees = Trees()
        self.base = Project(change.base, change.role, trees)
        self.head = Project(change.head, change.role, trees)
        self.base.other, self.head.other = self.head, self.base
        self.base.checking_names = self.head.checking_names = change.config.assertions
        self.both = (self.base, self.head)

    def at(self, side: Side) -> Project:
        return self.head if side is Side.HEAD else self.base

    @cached_property
    def affected(self) -> AffectedTests:
        """The tests that the change may have affected, as they were and as they are."""
        return find_affected(self._change, self.base, self.head)

    @cached_property
    def new_tests(self) -> dict[str, set[str]]:
        """The titles of each file's new tests."""
        return new_tests(self._change, self.affected)
