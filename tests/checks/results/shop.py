"""A small project, and CI's results for it as plain values."""

from checks.core.pull import Pull, Venue
from checks.core.results import CiResults, JobEnding, JobResults, TestResult, TestStatus
from checks.engine import judge
from tests.memory import change_of

TESTS = "tests/test_fares.py"
BASE = {
    "fares.py": "def fare(age):\n    return 0 if age < 6 else 250\n",
    TESTS: (
        "from fares import fare\n\n\ndef test_child():\n    assert fare(5) == 0\n\n\n"
        "def test_adult():\n    assert fare(30) == 250\n"
    ),
    "requirements.txt": "pytest\n",
}
UPGRADE = {"requirements.txt": "pytest\nhouse-plugin\n"}
NEW_TEST = {TESTS: BASE[TESTS] + "\n\ndef test_baby():\n    assert fare(0) == 0\n"}


def job(name="tests", ending=JobEnding.GREEN, problem="", **statuses):
    """`job(child="passed")` holds the result of test_child."""
    tests = (TestResult("tests.test_fares", f"test_{test}", TestStatus(status)) for test, status in statuses.items())
    return JobResults(name, tuple(tests), ending, problem)


def green(name="tests", **others):
    return job(name, **{"child": "passed", "adult": "passed", **others})


def verdict_with(head_jobs, base_jobs=None, head=UPGRADE, base=BASE, body="", waiting=False, **options):
    results = CiResults(tuple(head_jobs), (green(),) if base_jobs is None else tuple(base_jobs), waiting)
    pull = Pull(body, venue=options.pop("venue", Venue.APP), results=results)
    return judge(change_of(base, head, config=options.pop("config", None))._replace(pull=pull, **options))
