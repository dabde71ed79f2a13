"""The new tests that no spec stands behind."""

from checks.core.change import Change
from checks.specs.cases.ids import ids_in
from checks.specs.tracing.code import CodedTest, changed_tests
from checks.specs.tracing.review import reviews
from checks.specs.tracing.sources import sources

_MOST_IDS = 5  # of one test that are looked up; its labels may hold any number of tickets


def without_spec(change: Change) -> list[CodedTest]:
    specified = {test for review in change.derive(reviews) for test in review.tests}
    return [test for test in change.derive(changed_tests) if test.is_new and test not in specified]


def cases_of(change: Change, test: CodedTest) -> list[str]:
    """The ids that a test carries, less those that the source is known not to have."""
    ids = list(dict.fromkeys(case_id for label in test.labels for case_id in ids_in(label)))[:_MOST_IDS]
    return [case_id for case_id in ids if not change.derive(sources).lacks(case_id)]
