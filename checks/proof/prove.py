"""What the runs prove of each test of the base that fails on the change's code.

| at the base | its successor on the base's code      | finding                                                      |
|-------------|---------------------------------------|--------------------------------------------------------------|
| passed      | fails                                 | `behaviour.changed`                                          |
| passed      | passes, does not run or does not exist| `proof.regression-hidden`, unless what it called is gone     |
| failed      | passes, as it does in the change      | `proof.made-green`                                           |

Every run is asked for only when the answer hangs on it, so a change whose old tests all pass costs two at most.
"""

import re
from collections.abc import Iterator, Sequence

from checks.core.finding import Finding, Side, Unchecked
from checks.core.results import ProofFindings, TestResult, TestStatus
from checks.core.roles import Role
from checks.core.text import counted, first_of
from checks.masking.comparison import Comparison
from checks.masking.evidence.evidence import Excuse
from checks.proof.findings import Hiding, ProofKind, ProvedTest, findings_of, proves_nothing
from checks.proof.old_tests import OldTest, failing_tests, is_red
from checks.proof.runs import RunTests, TestRun, TestRuns
from checks.proof.split import Split, files_to_run
from checks.results.locate import Locator, TestId, files_quoting
from checks.results.successors import SuccessorIndex, id_of

BASE, HEAD = Side.BASE, Side.HEAD

_VARYING = re.compile(r"0x[0-9a-f]+|\d*([:/-]\d+){2}|:\d+|[\d.]+ ?m?s\b")  # addresses, line numbers and times
_DEPRECATED = re.compile(r"[\w.]*DeprecationWarning: ")  # where a runner makes errors of warnings
_MOST_NAMED = 3


def prove(comparison: Comparison, parts: Split, run: RunTests, takes_files: bool) -> ProofFindings:
    """`takes_files` says whether `run` can keep to some test files. Raises CannotRun."""
    reports = list(_Prover(comparison, parts, run, takes_files).reports()) if parts.paths else []
    findings = tuple(report for report in reports if isinstance(report, Finding))
    return ProofFindings(findings, tuple(report for report in reports if isinstance(report, Unchecked)))


class _Prover:
    def __init__(self, comparison: Comparison, parts: Split, run: RunTests, takes_files: bool) -> None:
        change, suites = self._change, self._suites = comparison.change, comparison.suites
        self._parts = parts
        self._successors = SuccessorIndex(comparison)
        files = {side: files_to_run(change, suites, parts, side) for side in Side}
        if not takes_files:  # a new test file can act on the old ones only in a run that holds them all
            files = {side: None if parts.code_changed or files[BASE] != () else files[side] for side in Side}
        self._known = [*parts.paths, *(test.path for test in (*suites.affected.before, *suites.affected.after))]
        self._runs = TestRuns(run, parts, files, {side: Locator(suites.at(side), self._known) for side in Side})
        self._helpers_changed = any(change.role(path) is not Role.TEST for path in parts.paths)

    def reports(self) -> Iterator[Finding | Unchecked]:
        if self._suites.affected.before or any(map(self._is_test_file, self._change.base.paths)):
            crossed = self._runs.of(HEAD, BASE)
            proved = [each for test in self._failing(crossed) if (each := self._judge(test))]
            yield from findings_of(proved, self._change, self._parts, self._successors)
            yield from self._not_run(crossed)
        yield from self._of_new_tests()
        self._runs.require_a_pass()

    def _failing(self, crossed: TestRun) -> list[OldTest]:
        base = self._suites.base
        quoting = files_quoting(filter(is_red, crossed.results), self._change.base, base)
        found = failing_tests(crossed, Locator(base, [*self._known, *quoting]), self._successors)
        return [test for test in found if not (test.is_unloaded and self._is_helper(test.id.path))]

    def _judge(self, test: OldTest) -> ProvedTest | None:
        if not self._parts.code_changed:
            return self._if_made_green(test)
        gone = self._successors.evidence(test.id, Excuse.SUBJECT_GONE)
        if test.is_edited and all(_DEPRECATED.match(failure.message) for failure in test.failures):
            return ProvedTest(test, ProofKind.CHANGED, "What it called is now deprecated.")
        if gone and not test.successors:
            return ProvedTest(test, ProofKind.CHANGED, gone)
        # A successor that fails on the base's code as well mostly settles it, with no run of either side as it is.
        reds = list(filter(is_red, self._successors_results(test, BASE)))
        other = _other_failure(reds, test.failures)
        may_expect_more = test.is_edited or self._helpers_changed
        if other and may_expect_more:
            return ProvedTest(test, ProofKind.CHANGED, now=other.message)
        if reds and not other and not may_expect_more and not test.is_unloaded:
            return ProvedTest(test, ProofKind.NOTHING)

        before = test.own_results(self._runs.of(BASE, BASE))
        red_before = {result.key for result in before if is_red(result)}
        failures = tuple(failure for failure in test.failures if failure.key not in red_before)
        if not failures:
            return self._if_made_green(test) or ProvedTest(test, ProofKind.NOTHING)
        if not any(map(_passed, before)):
            return ProvedTest(test, ProofKind.NOTHING)
        test = test._replace(failures=failures)
        if expecting_more := [result for result in reds if result.key not in red_before]:
            return ProvedTest(test, ProofKind.CHANGED, now=expecting_more[0].message)
        return self._if_hidden(test, gone, red_before)

    def _if_hidden(self, test: OldTest, gone: str, red_before: set[tuple[str, str, str]]) -> ProvedTest | None:
        """A test passed before and fails on the change's code, and no successor asks for the new behaviour."""
        if not self._fails_again(test):
            return ProvedTest(test, ProofKind.FLAKY)
        in_change = self._successors_results(test, HEAD)
        still_fails = any(result.failed and result.key not in red_before for result in in_change)
        if still_fails and not self._change_drops_failures():
            return None  # CI reports that
        still_runs = any(result.ran for result in in_change)
        if gone or (test.is_unloaded and not test.is_edited and still_runs):
            return ProvedTest(test, ProofKind.CHANGED, gone)
        again = [*test.own_results(self._runs.of(BASE, BASE, again=True))]
        again += self._successors_results(test, BASE, again=True) if still_runs else ()
        if any(is_red(result) and result.key not in red_before for result in again):
            return ProvedTest(test, ProofKind.FLAKY)
        if still_runs:
            hiding = Hiding.STATUS_DROPPED if still_fails else Hiding.PASSES_ON_BOTH
        else:
            hiding = Hiding.REMOVED if test.is_edited and not test.successors else Hiding.NOT_RUN
        return ProvedTest(test, ProofKind.HIDDEN, self._doubt(test, still_runs), hiding=hiding)

    def _change_drops_failures(self) -> bool:
        """Whether a failing test fails the command with the base's tests, and not with the change's."""
        return self._runs.of(HEAD, HEAD).succeeded and not self._runs.of(HEAD, BASE).succeeded

    def _doubt(self, test: OldTest, still_runs: bool) -> str:
        """Why a hidden regression may be none, which makes it a warning."""
        if self._successors.may_be_rewritten(test.id):
            run = self._runs.of(BASE, HEAD)
            new = (TestId(path, title) for path, titles in self._suites.new_tests.items() for title in titles)
            if run.unloaded or any(is_red(result) for each in new for result in run.of_test(each)):
                return "New tests that do much the same fail on the base's code, and may be its successors."
        if test.is_unloaded and still_runs:
            return "Its whole file fails to load, so the cause may lie in another test."
        if test.place is None and not still_runs and test.id.path in self._change.head:
            before = {result.key for result in self._runs.of(BASE, BASE).results}
            results = self._runs.of(BASE, HEAD).of_file(test.id.path)
            if any(is_red(result) and result.key not in before for result in results):
                return "A new test in its file fails on the base's code, and may be its successor."
        return self._successors.evidence(test.id, Excuse.REVERTED)

    def _if_made_green(self, test: OldTest) -> ProvedTest | None:
        """A test fails on both sides' code. Its successor may pass on both."""
        for code in (BASE, HEAD):
            results = self._successors_results(test, code)
            if any(result.failed for result in results) or not any(result.ran for result in results):
                return None
        return ProvedTest(test, ProofKind.MADE_GREEN if self._fails_again(test) else ProofKind.FLAKY)

    def _fails_again(self, test: OldTest) -> bool:
        keys = {failure.key for failure in test.failures}
        again = test.own_results(self._runs.of(HEAD, BASE, again=True))
        return any(is_red(result) and result.key in keys for result in again)

    def _successors_results(self, test: OldTest, code: Side, again: bool = False) -> list[TestResult]:
        """The results of a test's successors on one side's code. A test with none needs no run."""
        is_gone = test.is_edited and not test.successors
        return [] if is_gone else test.successors_results(self._runs.of(code, HEAD, again))

    def _of_new_tests(self) -> Iterator[Finding]:
        if not (self._change.changed(Role.PRODUCT) and self._suites.new_tests):
            return
        run = self._runs.until_a_file_fails_to_load(BASE, HEAD)
        changed = self._suites.affected.after
        if run.unloaded or any(is_red(result) for test in changed for result in run.of_test(id_of(test))):
            return
        new = {TestId(path, title) for path, titles in self._suites.new_tests.items() for title in titles}
        if passing := [test for test in changed if id_of(test) in new and any(map(_passed, run.of_test(id_of(test))))]:
            yield proves_nothing(passing)

    def _not_run(self, crossed: TestRun) -> Iterator[Unchecked]:
        """What the change edits of the base's tests, and the command did not run."""
        old_files = {path for path in self._parts.paths if path in self._change.base and self._is_test_file(path)}
        for path in self._parts.paths:
            if path in crossed.unloaded:
                if self._is_helper(path):
                    reason = "The base's version does not load on the change's code, so the change's own was used."
                    yield Unchecked(path, f"{reason} {crossed.unloaded[path]}")
            elif edited := self._successors.edited_in(path):
                idle = [test.title for test in edited if not any(r.ran for r in crossed.of_test(id_of(test)))]
                if idle:
                    titles = ", ".join(first_of(idle, _MOST_NAMED))
                    yield Unchecked(path, f"No result shows that {counted(len(idle), 'edited test')} ran: {titles}.")
            elif path in old_files and not any(result.ran for result in crossed.of_file(path)):
                yield Unchecked(path, "No result shows that the command ran a test of this file.")

    def _is_test_file(self, path: str) -> bool:
        return self._change.role(path) is Role.TEST

    def _is_helper(self, path: str) -> bool:
        return not self._is_test_file(path) and not self._successors.edited_in(path)


def _passed(result: TestResult) -> bool:
    return result.status is TestStatus.PASSED


def _other_failure(failures: Sequence[TestResult], known: Sequence[TestResult]) -> TestResult | None:
    """A failure that is not among the known ones. A test that is simply broken fails in one way on any code."""
    said = {_VARYING.sub("", failure.message) for failure in known}
    return next((failure for failure in failures if _VARYING.sub("", failure.message) not in said), None)
