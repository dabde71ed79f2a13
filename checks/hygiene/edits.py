"""What the `hygiene` rules take: a change's test code, with the suite's page objects and reporters."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from checks.core.change import Change
from checks.core.conventions import is_known
from checks.core.roles import Role
from checks.hygiene.reporters.find_reporters import Reporters, reporters
from checks.specs.in_change import SpecReview
from checks.suite.suites import Suites

_PLACED = re.compile(r"(?i:(?:^|/)(?:pages|page[-_]?objects?|screens|poms?)/|[._-](?:page|po)\.\w+$)|[a-z]Page\.\w+$")
_CLASS = re.compile(r"\bclass \w|^export (?:const|default) ", re.MULTILINE)


@dataclass(frozen=True)
class SuiteEdits:
    change: Change
    suites: Suites
    reviews: Sequence[SpecReview]  # the specs that the change edits or implements

    @cached_property
    def page_objects(self) -> list[str]:
        """Their files at the head. A web application has a `pages` folder too, so they must be test code."""
        change, head = self.change, self.suites.head
        placed = [p for p in change.head.paths if _PLACED.search(p) and is_known(p) and change.role(p) is not Role.TEST]
        change.head.load(placed)
        return [path for path in placed if head.is_test_code(path) and _CLASS.search(head.text(path))]

    @cached_property
    def reporters(self) -> Reporters:
        return reporters(self.change, self.suites)
