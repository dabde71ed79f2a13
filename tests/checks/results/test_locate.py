import pytest

from checks.core.results import TestResult as Result
from checks.core.results import TestStatus as Status
from checks.results.locate import Locator
from checks.suite.project import Project
from tests.checks.results.samples import SOURCES, results_of
from tests.memory import change_of

ADDS = "def test_adds():\n    assert 1 + 1 == 2\n"


def locator(files, among=()):
    return Locator(Project(change_of(files, {}).base), among)


def passed(group, name, file=""):
    return Result(group, name, Status.PASSED, file)


@pytest.mark.parametrize("runner", SOURCES)
def test_each_runner_s_results_are_tied_to_their_tests(runner):
    (path,) = SOURCES[runner]
    found = locator(SOURCES[runner], among=[path] if runner in ("jest", "node") else [])
    for result in results_of(runner):
        assert found.file_of(result) == path
        test, word = (
            found.test_of(result),
            next((w for w in ("child", "adult", "senior") if w in result.name.lower()), ""),
        )
        if runner == "gradle" and not word:
            assert test is None  # Gradle names a row by its values alone
        else:
            assert (word or "rows") in test.name.lower()


@pytest.mark.parametrize(
    ("result", "path"),
    [
        (passed("shop.tests.test_sum", "test_adds"), "shop/tests/test_sum.py"),
        (passed("tests.test_sum", "test_adds", "/home/ci/app/tests/test_sum.py"), "tests/test_sum.py"),
        (passed("", "test_adds", "D:\\a\\app\\shop\\tests\\test_sum.py"), "shop/tests/test_sum.py"),
        (passed("tests.test_sum", "test_adds[a.b/c]"), "tests/test_sum.py"),
        (passed("tests.test_other", "test_adds"), None),
    ],
)
def test_files_of_one_name_are_told_apart(result, path):
    files = {"shop/tests/test_sum.py": ADDS, "tests/test_sum.py": ADDS}
    test = locator(files, among=files).test_of(result)
    assert (test and test.path) == path


def test_tests_of_one_name_are_told_apart_by_their_groups():
    text = "".join(f"class {name}:\n    def test_adds(self):\n        assert 1\n" for name in ("TestA", "TestAB"))
    found = locator({"test_sum.py": text + ADDS})
    titles = [found.test_of(passed(f"test_sum{group}", "test_adds")).id.title for group in (".TestA", ".TestAB", "")]
    assert titles == ["TestA > test_adds", "TestAB > test_adds", "test_adds"]


def test_a_result_with_no_file_needs_its_whole_title():
    found = locator({"a.test.js": 'describe("cart", () => { it("adds", () => {}); });'}, among=["a.test.js"])
    assert found.test_of(passed("", "cart adds")).name == "adds"
    assert found.test_of(passed("", "till adds")) is found.test_of(passed("", "cart adds twice")) is None


def test_a_go_test_is_found_in_its_package_with_its_subtests():
    test = (
        'package p\nimport "testing"\nfunc TestA(t *testing.T) { t.Run("one two", func(t *testing.T) { t.Fail() }) }\n'
    )
    found = locator({"a_test.go": test, "b_test.go": "package p\n", "sub/a_test.go": test})
    paths = [found.test_of(passed(f"example.com/m{folder}", "TestA/one_two")).path for folder in ("", "/sub")]
    assert paths == ["a_test.go", "sub/a_test.go"]


def test_the_file_is_known_in_a_language_that_is_not_read():
    assert locator({"test/CartSpec.scala": ""}).file_of(passed("shop.CartSpec", "adds")) == "test/CartSpec.scala"
