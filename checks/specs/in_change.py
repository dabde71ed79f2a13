"""What the `spec` rules take: the specs that one change is about, with their cases and their tests."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, partial
from typing import NamedTuple

from checks.core.cases import OpenCases
from checks.core.change import Change
from checks.core.finding import Finding
from checks.core.new_faults import unseen
from checks.core.rule import Faults
from checks.specs.cases.ids import id_key, ids_in
from checks.specs.clarifications import Clarification, described
from checks.specs.extension import Extension, extensions
from checks.specs.files import SpecFiles, SpecIndex, reported_keys
from checks.specs.model import Spec, SpecStatus
from checks.specs.tracing.code import ChangedTests, CodedTest, changed_tests, tests_for_specs
from checks.specs.tracing.implementation import implementation
from checks.specs.tracing.sources import SourceCases
from checks.suite.suites import Suites

_MOST_IDS = 5  # of one test that are looked up; its labels may hold any number of tickets


class SpecReview(NamedTuple):
    """A spec that a change edits or implements, with its tests, before and after."""

    spec: Spec
    before: Spec | None  # the same spec at the base
    tests: tuple[CodedTest, ...]  # at the head, all that stand for its case
    tests_before: tuple[CodedTest, ...]

    @property
    def implemented(self) -> bool:
        """Whether the change adds or edits a test of this spec."""
        return any(test.edited or test.gained & self.spec.links for test in self.tests)

    @property
    def is_first(self) -> bool:
        """Whether the change is the first to implement it, and so takes the spec on with all its faults."""
        return self.implemented and not self.tests_before

    def new_faults(self, faults: Faults[Spec]) -> Iterator[Finding]:
        """The spec's faults, less those that it had at the base."""
        old = () if self.before is None or self.is_first else faults(self.before)
        return unseen(faults(self.spec), old)

    def new_faults_in_code(
        self, faults: Callable[[Spec, tuple[CodedTest, ...]], Iterable[Finding]]
    ) -> Iterator[Finding]:
        """The faults of its tests against the spec, less those that they had at the base."""
        if self.tests and self.spec.is_implementable:
            old = faults(self.before, self.tests_before) if self.before and self.tests_before else ()
            yield from unseen(faults(self.spec, self.tests), old)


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
        """One for each spec that the change edits or implements.

        New tests that name no spec implement the change's only spec, if its Run Report names that.
        """
        change, files = self.change, self.files
        edited = [test for test in self.tests.after if test.edited or test.gained]
        keys = frozenset().union(*(test.links for test in edited))
        spelled = {case_id for test in edited for case_id in test.ids}
        extending = {found.spec.path: found for found in self.extensions}
        named = (*files.changed(), *files.head.of_cases(keys, spelled), *(found.spec for found in self.extensions))
        specs = {spec.path: spec for spec in named}
        after, before = tests_for_specs(change, self.suites, self.tests, specs.values())
        found = []
        for spec in specs.values():
            tests = [] if _is_superseded(spec, files.head) else _standing_for(spec, after, edited, extending)
            old = tuple(test for test in before if test.stands_for(spec))
            if not tests and files.changed() == [spec] and spec.links & reported_keys(change):
                tests = [test for test in edited if test.is_new and not any(map(test.stands_for, specs.values()))]
            review = SpecReview(spec, files.earlier(spec), tuple(dict.fromkeys(tests)), old)
            if review.implemented or spec.path in change.files:
                found.append(review)
        return tuple(found)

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


def _standing_for(
    spec: Spec, tests: Iterable[CodedTest], edited: list[CodedTest], extending: Mapping[str, Extension]
) -> list[CodedTest]:
    tagged = [test for test in tests if test.stands_for(spec)]
    if extension := extending.get(spec.path):
        written = (test for test in (*edited, *tagged) if test.edited)
        return [test for test in written if test.stands_for(spec) or test.path in extension.covering]
    if spec.status is SpecStatus.EXTEND:
        return tagged
    # A test that an extension adds to a group inherits the group's tags, but it implements only the extension.
    extended = {path for extension in extending.values() for path in extension.covering}
    return [test for test in tagged if not (test.is_new and test.path in extended and not test.owns(spec))]


def _is_superseded(spec: Spec, index: SpecIndex) -> bool:
    """Whether a spec may not be implemented and another of the same case may. The tests then belong to that."""
    return not spec.is_implementable and any(other.is_implementable for other in index.of_cases(spec.keys))
