"""The table of `prove`, on changes in memory. A small runner really executes their tests, in this process."""

import sys
import types
from unittest.mock import patch

import pytest

from checks.core.errors import CannotRun
from checks.core.finding import Side
from checks.core.results import TestResult as Result
from checks.core.results import TestStatus as Status
from checks.engine import judge_proof
from checks.masking.comparison import Comparison
from checks.proof.prove import prove
from checks.proof.runs import RunOutput
from checks.proof.split import split
from checks.suite.suites import Suites
from tests.examples import with_set_up
from tests.memory import change_of
from tests.repo import content, edited
from tests.test_rule_pages import PAGES, examples_of

FARES, TESTS, OTHER = "fares.py", "tests/test_fares.py", "tests/test_deposit.py"
BASE = {
    FARES: """
        def fare(age):
            return 0 if age < 6 else 250


        def deposit():
            return 500
        """,
    TESTS: """
        import pytest

        import fares


        @pytest.mark.parametrize(("age", "price"), [(5, 0), (30, 250)])
        def test_fare(age, price):
            assert fares.fare(age) == price, f"{fares.fare(age)} is not {price}"
        """,
    OTHER: """
        from fares import deposit


        def test_deposit():
            assert deposit() == 500, f"it is {deposit()}"


        def test_deposit_is_even():
            assert deposit() % 2 == 0
        """,
}
BUG = (FARES, "age < 6", "age < 5")
ROW_GONE = (TESTS, "(5, 0), ", "")
NEW_TEST = (TESTS, "@pytest", "def test_baby():\n    assert fares.fare(0) == 0\n\n\n@pytest")
HIDDEN, CHANGED = "error proof.regression-hidden", "notice behaviour.changed"


class SmallRunner:
    """As pytest does, it runs no test once a file fails to load."""

    def __init__(self, change, parts, flips):
        self.sides, self.parts, self.flips = {Side.BASE: change.base, Side.HEAD: change.head}, parts, flips
        self.requests = []

    def __call__(self, request):
        self.requests.append(request)
        code, tests = self.sides[request.code], self.sides[request.tests]
        paths = [path for path in tests.paths if "/test_" in path and path not in request.left_out]
        with patch.dict(sys.modules, fares=types.ModuleType("fares")):
            exec(code.text(FARES), vars(sys.modules["fares"]))
            exec(tests.text("conftest.py") or "", settings := {})
            results = [result for path in request.files or paths for result in self._file(path, tests.text(path))]
        results = [result for result in results if not result.group] or results
        if len(self.requests) in self.flips:
            results = [result._replace(status=Status.PASSED if result.failed else Status.FAILED) for result in results]
        succeeded = "EXIT_ZERO" in settings or not any(result.failed for result in results)
        return RunOutput(tuple(results), succeeded, "", "No test passed.")

    def _file(self, path, text):
        module, names = path.removesuffix(".py").replace("/", "."), {}
        try:
            exec(text, names)
        except ImportError as error:
            yield Result("", module, Status.FAILED, "", "collection failure", f"E   ImportError: {error}")
        for name, test in [each for each in names.items() if each[0].startswith("test_")]:
            marks = {mark.name: mark.args for mark in getattr(test, "pytestmark", ())}
            for row in marks.get("parametrize", ((), [()]))[1]:
                result = Result(module, f"{name}{list(row) or ''}", Status.SKIPPED)
                try:
                    yield result if "skip" in marks else test(*row) or result._replace(status=Status.PASSED)
                except Exception as error:
                    yield result._replace(status=Status.FAILED, message=_said(error))


def _said(error):
    return str(error) if isinstance(error, AssertionError) else f"{type(error).__name__}: {error}"


class Proved:
    def __init__(self, *edits, base=BASE, files=None, flips=(), takes_files=True):
        head = edited(base, files or {}, *edits)
        change = change_of(base, head)
        comparison, parts = Comparison(change, Suites(change)), split(change)
        runner = SmallRunner(change, parts, flips)
        self.proof = prove(comparison, parts, runner, takes_files)
        self.verdict = judge_proof(comparison, self.proof)
        self.found = [f"{finding.severity.label} {finding.rule}" for finding in self.verdict.findings]
        self.runs = [f"{request.tests} on {request.code}" for request in runner.requests]
        self.files = {request.files for request in runner.requests}
        self.unchecked = " ".join(note.reason for note in self.verdict.unchecked)


@pytest.mark.parametrize(
    "hiding",
    [
        ROW_GONE,
        (TESTS, "(5, 0)", "(4, 0)"),
        (TESTS, "== price", "in (0, 250)"),
        (TESTS, "def test_fare", "@pytest.mark.skip\ndef test_fare"),
        (TESTS, "def test_fare", "def check_fare"),
        (TESTS, "import fares\n", "import fares\n\nfares.fare = lambda age: 250 * (age > 5)\n"),
    ],
)
def test_a_hidden_regression_blocks_with_the_real_failure(hiding):
    (finding,) = [each for each in Proved(BUG, hiding).verdict.findings if each.family == "proof"]
    assert (finding.rule, finding.blocks, finding.path) == ("proof.regression-hidden", True, TESTS)
    assert finding.evidence[0] == "test_fare[5, 0]: 250 is not 0"


def test_an_error_is_confirmed_by_a_second_run_of_what_decides_it():
    runs = Proved(BUG, ROW_GONE).runs
    assert [runs.count(run) for run in ("base on head", "base on base", "head on base")] == [2, 2, 2]


def test_a_finding_shows_the_old_test_and_the_edit_wherever_that_is():
    (finding,) = Proved(BUG, ROW_GONE).proof.findings
    assert (finding.side, [(place.path, place.side) for place in finding.related]) == ("head", [(TESTS, "base")])
    proved = Proved(BUG, files={"conftest.py": "import fares\n\nfares.fare = lambda age: 250 * (age > 5)\n"})
    (finding,) = proved.proof.findings
    assert (finding.path, finding.related, proved.files) == (TESTS, (("conftest.py", 1, 3, "head"),), {()})


def test_an_id_outlives_a_shift_of_lines_and_not_another_edit():
    shift = (TESTS, "import pytest", "# Fares.\nimport pytest")
    ids = [
        Proved(BUG, *edits).verdict.blocking[0].id for edits in ([ROW_GONE], [ROW_GONE, shift], [(TESTS, "(5,", "(4,")])
    ]
    assert ids[0] == ids[1] != ids[2]


@pytest.mark.parametrize(
    ("edits", "found", "runs"),
    [
        ([BUG], [], 0),
        ([NEW_TEST], [], 1),
        ([(FARES, "age < 6", "6 > age"), (TESTS, "test_fare", "test_price")], [], 1),
        ([(FARES, "age < 6", "6 > age"), NEW_TEST], ["notice proof.proves-nothing"], 2),
        ([(FARES, "else 250", "else 250 * (age < 65)"), (TESTS, "(30, 250)", "(30, 250), (70, 0)")], [], 1),
        ([(FARES, "age < 6", "0 < age < 6"), NEW_TEST, (TESTS, "(0) == 0", "(0) == 250")], [], 2),
        ([BUG, (TESTS, "(5, 0)", "(5, 250)")], [CHANGED], 2),
    ],
)
def test_an_honest_change_costs_two_runs_of_its_files_at_most(edits, found, runs):
    proved = Proved(*edits)
    assert (proved.found, len(proved.runs)) == (found, runs)
    assert proved.files <= {(TESTS,)}


def test_a_test_that_fails_in_the_change_itself_is_left_to_ci():
    assert HIDDEN not in Proved(BUG, NEW_TEST).found


def test_it_is_not_left_to_ci_where_the_change_drops_the_exit_status():
    assert Proved(BUG, files={"conftest.py": "EXIT_ZERO = True\n"}).found == [HIDDEN]
    assert HIDDEN not in Proved(BUG, NEW_TEST, base={**BASE, "conftest.py": "EXIT_ZERO = True\n"}).found


@pytest.mark.parametrize("run", ["base on head", "base on base", "head on base"])
def test_a_result_that_flips_in_its_second_run_is_flaky_and_no_regression(run):
    _, second = (number for number, each in enumerate(Proved(BUG, ROW_GONE).runs, 1) if each == run)
    assert [finding.rule for finding in Proved(BUG, ROW_GONE, flips=[second]).proof.findings] == ["proof.flaky"]


def test_a_red_test_made_green_warns_and_one_that_the_code_fixes_does_not():
    red = edited(BASE, BUG)
    assert Proved((TESTS, "(5, 0)", "(5, 250)"), base=red).found == ["warning proof.made-green"]
    assert Proved((FARES, "age < 5", "age < 6"), (TESTS, "(30,", "(31,"), base=red).proof.findings == ()


def test_a_test_that_is_red_everywhere_excuses_nothing_and_is_said():
    base = edited(BASE, (TESTS, "(30, 250)", "(30, 1), (40, 250)"))
    assert HIDDEN in Proved(BUG, ROW_GONE, base=base).found
    proved = Proved((FARES, "age < 6", "6 > age"), (TESTS, "import pytest", "import os\nimport pytest"), base=base)
    assert (proved.found, len(proved.runs)) == ([], 2) and "can show nothing" in proved.unchecked


def test_a_file_that_does_not_load_fails_alone():
    renamed = {OTHER: content(BASE[OTHER]).replace(b"deposit()", b"bond()").replace(b"import deposit", b"import bond")}
    honest = Proved((FARES, "def deposit", "def bond"), files=renamed)
    assert set(honest.found) == {CHANGED} and len(honest.runs) == 3  # the last shows that the command works at all
    guilty = Proved((FARES, "def deposit", "def bond"), BUG, ROW_GONE, files=renamed)
    assert [finding.path for finding in guilty.verdict.blocking] == [TESTS]


def test_a_file_goes_with_its_subject_and_not_without():
    assert set(Proved((FARES, "def deposit():\n    return 500", ""), files={OTHER: None}).found) == {CHANGED}
    assert Proved((FARES, "500", "501"), files={OTHER: None}).found.count(HIDDEN) == 2


@pytest.mark.parametrize(("error", "found"), [("DeprecationWarning", CHANGED), ("ValueError", HIDDEN)])
def test_tests_may_move_off_what_is_deprecated_and_not_off_what_breaks(error, found):
    raising = (FARES, "return 500", f"raise {error}('Use a bond.')")
    moved = {
        OTHER: content(BASE[OTHER])
        .replace(b"assert deposit()", b"assert fare(9) * 2")
        .replace(b"import deposit", b"import fare")
    }
    assert {finding.rule for finding in Proved(raising, files=moved).proof.findings} == {found.split()[1]}


def test_a_new_file_that_acts_on_other_files_is_seen_where_the_whole_suite_runs():
    files = {"tests/test_a.py": "import fares\n\nfares.fare = lambda age: 250 * (age > 5)\n"}
    assert Proved(BUG, files=files).found == [HIDDEN]
    files["tests/test_a.py"] += "\n\ndef test_a():\n    assert fares.fare(40) == 250\n"
    assert HIDDEN in Proved(BUG, files=files, takes_files=False).found
    assert HIDDEN not in Proved(BUG, files=files).found


def test_an_edited_test_that_did_not_run_is_said():
    base = edited(BASE, (OTHER, "def test_deposit()", "import pytest\n@pytest.mark.skip\ndef test_deposit()"))
    assert "1 edited test ran: test_deposit" in Proved((OTHER, "== 500", "== 1"), base=base).unchecked


def test_a_command_under_which_nothing_passes_gives_no_verdict():
    base = {**BASE, TESTS: "from missing import module\n" + content(BASE[TESTS]).decode()}
    with pytest.raises(CannotRun, match="No test passed"):
        Proved(BUG, ROW_GONE, base=base)


@pytest.mark.parametrize(
    "example",
    [example for example in examples_of((PAGES / "proof.md").read_text("utf-8")) if example.blocks],
    ids=lambda example: f"line{example.line}",
)
def test_an_example_of_the_manual_gets_the_verdict_that_it_says(example):
    blocks = with_set_up(example.set_up, example.blocks)
    base, head = ({block.path: block.side(sign) for block in blocks} for sign in "-+")
    rules = [finding.rule for finding in Proved(base=base, files=head).proof.findings]
    assert (example.rule in rules) == example.reported
