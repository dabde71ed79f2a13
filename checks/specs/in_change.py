"""What the `spec` rules take: the specs that one change is about, with their cases and their tests."""

from functools import cache, cached_property, partial

from checks.core.cases import OpenCases
from checks.core.change import Change
from checks.specs.cases.ids import id_key, ids_in
from checks.specs.clarifications import Clarification, described
from checks.specs.extension import Extension, extensions
from checks.specs.files import SpecFiles
from checks.specs.model import Spec
from checks.specs.tracing.code import ChangedTests, CodedTest, changed_tests
from checks.specs.tracing.implementation import implementation
from checks.specs.tracing.review import SpecReview, reviews
from checks.specs.tracing.sources import SourceCases
from checks.suite.suites import Suites

_MOST_IDS = 5  # of one test that are looked up; its labels may hold any number of tickets


class Specs:
    """Each part is read when it is first asked for."""

    def __init__(self, change: Change, suites: Suites, cases: OpenCases | None = None) -> None:
        self.change = change
        self.suites = suites
        self.files = SpecFiles(change)
        self.sources = SourceCases(change, cases)
        self.implementation = cache(partial(implementation, suites))  # a rule and the table ask for the same tests

    @cached_property
    def tests(self) -> ChangedTests:
        return changed_tests(self.change, self.suites)

    @cached_property
    def extensions(self) -> tuple[Extension, ...]:
        return extensions(self.change, self.files)

    @property
    def covering(self) -> dict[str, str]:
        """Each test file that this change may only add to, with the path of the spec that extends it."""
        return {path: found.spec.path for found in self.extensions for path in found.covering}

    @cached_property
    def reviews(self) -> tuple[SpecReview, ...]:
        return reviews(self.change, self.suites, self.files, self.tests, self.extensions)

    @cached_property
    def described(self) -> tuple[Clarification, ...]:
        return described(self.change.pull.description)

    def clarifications_for(self, spec: Spec) -> list[Clarification]:
        """A spec's own clarifications, and those of the description that are about no other case of the change."""
        found = list(spec.clarifications)
        for each in self.described:
            named = set(map(id_key, ids_in(each.text)))
            if named & spec.keys or not any(named & review.spec.keys for review in self.reviews):
                found.append(each)
        return found

    def without_spec(self) -> list[CodedTest]:
        """The new tests that no spec stands behind."""
        specified = {test for review in self.reviews for test in review.tests}
        return [test for test in self.tests.after if test.is_new and test not in specified]

    def cases_of(self, test: CodedTest) -> list[str]:
        """The case ids that a test carries, less those that the source is known not to have."""
        return [case_id for case_id in test.ids[:_MOST_IDS] if not self.sources.lacks(case_id)]
