"""Running one side's tests on one side's code. Each of the four runs is made when it is first needed, and once."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from checks.core.errors import CannotRun
from checks.core.finding import Side
from checks.core.grouping import grouped_by
from checks.core.results import TestResult, TestStatus
from checks.proof.not_loaded import is_load_error, not_loaded
from checks.proof.split import Split
from checks.results.locate import Locator, TestId, table_of


class RunRequest(NamedTuple):
    code: Side
    tests: Side
    files: tuple[str, ...] = ()  # none for the whole suite
    left_out: frozenset[str] = frozenset()  # test files that did not load, and would keep the others from running


class RunOutput(NamedTuple):
    results: tuple[TestResult, ...]
    succeeded: bool  # the command's exit status was zero
    output: str
    problem: str  # the error to give if this run turns out to be of no use, with the command's last lines
    wrote_results: bool = True  # sound JUnit XML, even if it holds no test


RunTests = Callable[[RunRequest], RunOutput]


class TestRun:
    """The results of one side's tests on one side's code."""

    def __init__(self, output: RunOutput | None, unloaded: Mapping[str, str], tests: Locator) -> None:
        """`output` is None where every file to run is among those that do not load."""
        self.succeeded = output is not None and output.succeeded
        self.unloaded = unloaded  # the test files that do not compile or load, each with its error
        self._tests = tests
        results = [result for result in (output.results if output else ()) if not (unloaded and is_load_error(result))]
        # The other side's version of such a file may have run in its place.
        stand_ins = tests.by_file(results, unloaded) if unloaded else {}
        dropped = {result for each in stand_ins.values() for result in each}
        self.results = [result for result in results if result not in dropped]
        self._by_test: dict[str, dict[TestId, list[TestResult]]] = {}

    def of_test(self, test: TestId) -> list[TestResult]:
        if test.path not in self._by_test:
            self._by_test[test.path] = self._tests.by_test(self.results, {test.path})
        return self._by_test[test.path].get(test, [])

    def of_file(self, path: str) -> list[TestResult]:
        return self._tests.by_file(self.results, {path}).get(path, [])

    def namesakes(self, results: Iterable[TestResult]) -> list[TestResult]:
        """The results of the same tests as some results of another run, in all their rows."""
        return [result for table in dict.fromkeys(map(table_of, results)) for result in self._tables.get(table, ())]

    @cached_property
    def _tables(self) -> dict[tuple[str, ...], list[TestResult]]:
        return grouped_by(self.results, table_of)


class TestRuns:
    def __init__(
        self, run: RunTests, parts: Split, files: Mapping[Side, tuple[str, ...] | None], tests: Mapping[Side, Locator]
    ) -> None:
        """`files` are each side's test files to run, or None for the whole suite."""
        self._run = run
        self._parts = parts
        self._files = files
        self._tests = tests
        self._outputs: dict[tuple[RunRequest, bool], RunOutput] = {}
        self._runs: dict[tuple[Side, Side, bool], TestRun] = {}

    def of(self, code: Side, tests: Side, again: bool = False) -> TestRun:
        """`again` gives a second run of the same, to confirm the first."""
        key = (code if self._parts.code_changed else tests, tests, again)
        if key not in self._runs:
            self._runs[key] = self._complete(*key)
        return self._runs[key]

    def until_a_file_fails_to_load(self, code: Side, tests: Side) -> TestRun:
        """Like `of`, with no further run for the files that one which does not load kept from running."""
        return self._complete(code, tests, again=False, is_load_error_enough=True)

    def require_a_pass(self) -> None:
        """Where no test passed, the command may be broken in a way that would make every change look clean."""
        if self._outputs and not self._has_passed:
            self.of(Side.HEAD, Side.HEAD)
        if self._outputs and not self._has_passed:
            output = self._output(RunRequest(Side.BASE, Side.BASE), again=False)
            if not self._has_passed:
                raise CannotRun(output.problem)

    @property
    def _has_passed(self) -> bool:
        results = (result for output in self._outputs.values() for result in output.results)
        return any(result.status is TestStatus.PASSED for result in results)

    def _complete(self, code: Side, tests: Side, again: bool, is_load_error_enough: bool = False) -> TestRun:
        """Run, and while some file does not load, run again without it."""
        locator, files = self._tests[tests], self._files[tests]
        unloaded: dict[str, str] = {}
        while files is None or not unloaded.keys() >= set(files):
            remaining = tuple(path for path in files or () if path not in unloaded)
            output = self._output(RunRequest(code, tests, remaining, frozenset(unloaded)), again)
            suspects = [path for path in self._parts.paths if code is not tests and path not in unloaded]
            found = {} if output.succeeded else not_loaded(output.results, output.output, suspects, locator)
            is_usable = any(result.ran and not is_load_error(result) for result in output.results)
            if found.keys() - unloaded.keys():
                unloaded = found | unloaded
                if is_load_error_enough:
                    break
            elif is_usable or (output.wrote_results and self._has_passed):
                return TestRun(output, unloaded, locator)
            elif files:
                files = None  # the command may not take these files, or run nothing of them
            elif output.results:
                return TestRun(output, unloaded, locator)
            else:
                raise CannotRun(output.problem)
        return TestRun(None, unloaded, locator)

    def _output(self, request: RunRequest, again: bool) -> RunOutput:
        if (request, again) not in self._outputs:
            self._outputs[request, again] = self._run(request)
        return self._outputs[request, again]
