import pytest

from checks.core.results import TestResult as Result
from checks.core.results import TestStatus as Status
from checks.proof.not_loaded import not_loaded
from checks.results.locate import Locator
from checks.suite.project import Project
from tests.memory import change_of

SUSPECTS = ["fares/fares_test.go", "src/test/java/FaresTest.java", "test/fares.js", "web/a.test.js", "src/fares.rs"]


def blamed(output, *results):
    files = dict.fromkeys([*SUSPECTS, "tests/test_a.py"], "")
    return not_loaded(results, output, SUSPECTS, Locator(Project(change_of(files, {}).base)))


@pytest.mark.parametrize(
    ("output", "path", "words"),
    [
        ("# shop/fares\n./fares_test.go:7:2: undefined: Bond\nFAIL", SUSPECTS[0], "undefined: Bond"),
        ("[ERROR] /t/src/test/java/FaresTest.java:[9,3] cannot find symbol", SUSPECTS[1], "cannot find symbol"),
        ("Error: Cannot find module '../bond'\n    at Object.<anonymous> (/t/test/fares.js:3:9)", SUSPECTS[2], "bond"),
        ("FAIL web/a.test.js\n    Cannot find module './bond' from 'web/a.test.js'", SUSPECTS[3], "Cannot find"),
        ("error[E0425]: cannot find function `bond`\n --> src/fares.rs:9:5", SUSPECTS[4], "cannot find function"),
    ],
)
def test_a_file_is_blamed_where_the_output_points_into_it(output, path, words):
    ((found, error),) = blamed(output).items()
    assert found == path and words in error


def test_a_warning_an_echo_and_a_file_that_ran_are_not_blamed():
    assert blamed("[WARNING] src/test/java/FaresTest.java:[9,3] deprecated\nmocha --nope test/fares.js") == {}
    assert blamed("at test/fares.js:3:9", Result("fares", "adds", Status.FAILED, "test/fares.js")) == {}


def test_a_result_that_stands_for_a_file_is_enough():
    error = Result("", "tests.test_a", Status.FAILED, "", "collection failure", "a.py:1\nE   ImportError: no bond")
    assert blamed("test/fares.js:3", error) == {"tests/test_a.py": "ImportError: no bond"}
