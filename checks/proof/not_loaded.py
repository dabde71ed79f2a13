"""Which test files a run could not compile or load. Few runners say that in their results, so their output is read."""

import re
from collections.abc import Collection, Sequence

from checks.core.results import TestResult
from checks.core.roles import is_code
from checks.core.text import lines_of, shortened
from checks.results.locate import Locator

# `a_test.go:12:3`, `ATest.java:[12,3]`, `ATests.cs(12,3)`, `"conftest.py", line 12`, `FAIL a.test.js`
_PLACE = re.compile(r'([^\s"\'(\[]+\.\w+)(?::\[?\d|\(\d|", line \d| on line \d)|\bFAIL +(\S+\.\w+)')
_ERROR = re.compile(r"^E   \S|\b\w*(Error|Exception)( \[\w+\])?: |Cannot find module|^error(\[\w+\])?: ")
_LONGEST_LINE = 1000
_LONGEST_MESSAGE = 300


def is_load_error(result: TestResult) -> bool:
    """Whether a result stands for a file or package that did not load, as pytest, Vitest, node and gotestsum write."""
    names_a_file = is_code(result.name) and " " not in result.name
    return result.failed and (names_a_file or result.message == "collection failure" or result.name == "TestMain")


def not_loaded(results: Sequence[TestResult], output: str, suspects: Collection[str], tests: Locator) -> dict[str, str]:
    """The files that did not load in a failed run, each with its error.

    `suspects` are the files that came from the other side. One is blamed if the output points into it and none of its
    tests has a result.
    """
    errors = [result for result in results if is_load_error(result)]
    named = {path: _error_in(result.trace, output) for result in errors if (path := tests.file_of(result))}
    if named := {path: error for path, error in named.items() if "_test.go" not in path}:
        return named
    others = [result for result in results if not is_load_error(result)]
    ran = tests.by_file(others, suspects)
    traces = "\n".join(result.trace for result in others)
    blamed: dict[str, str] = {}
    for line in lines_of(output):
        for place in () if "warn" in line.lower() else _PLACE.finditer(line[:_LONGEST_LINE]):
            given = "/" + (place[1] or place[2]).removeprefix("./")
            for path in suspects:
                is_meant = given.endswith(f"/{path}") or f"/{path}".endswith(given)
                if is_meant and path not in ran and path.rpartition("/")[2] not in traces:
                    blamed.setdefault(path, _error_in(output) or shortened(line, _LONGEST_MESSAGE))
    return blamed


def _error_in(*texts: str) -> str:
    """The first line that states an exception."""
    lines = (line[:_LONGEST_LINE] for text in texts for line in lines_of(text))
    return shortened(next(filter(_ERROR.search, lines), "").removeprefix("E "), _LONGEST_MESSAGE)
