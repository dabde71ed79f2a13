"""What the `hygiene` rules take: a change's test code, with the suite's page objects and reporters."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from checks.core.change import Change
from checks.hygiene.page_objects import page_objects
from checks.hygiene.reporters.find_reporters import Reporters, reporters
from checks.specs.tracing.review import SpecReview
from checks.suite.suites import Suites


@dataclass(frozen=True)
class SuiteEdits:
    change: Change
    suites: Suites
    reviews: Sequence[SpecReview]  # the specs that the change edits or implements

    @cached_property
    def page_objects(self) -> list[str]:
        return page_objects(self.change, self.suites.head)

    @cached_property
    def reporters(self) -> Reporters:
        return reporters(self.change, self.suites)
