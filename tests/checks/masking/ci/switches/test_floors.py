import pytest

from tests.checks.ci.projects import NODE, PYTHON, WORKFLOW, after_edit, outcome, workflow

FLOORS = [
    (".coveragerc", "[report]\nfail_under = 90\n"),
    ("pyproject.toml", "[tool.coverage.report]\nfail_under = 90\n"),
    ("tox.ini", "[testenv]\ncommands = nosetests --cover-min-percentage=90\n"),
    (WORKFLOW, workflow("pytest --cov-fail-under 90")),
    (WORKFLOW, "env:\n  MIN_COVERAGE: 90\n" + workflow("./check")),
    ("Makefile", "LIMIT = 90\ntest:\n\tcoverage report --fail-under=$(LIMIT)\n"),
    ("scripts/check.sh", 'COVERAGE_THRESHOLD="90"\n'),
    ("package.json", '{"scripts": {"test": "c8 --lines 90 mocha"}}'),
    ("package.json", '{"jest": {"coverageThreshold": {"global": {"branches": 90}}}}'),
    (".nycrc", '{"check-coverage": true, "lines": 90}'),
    ("vitest.config.ts", "export default { test: { coverage: { thresholds: { lines: 90 } } } };"),
    ("codecov.yml", "coverage:\n  status:\n    project:\n      default:\n        target: 90%\n"),
    ("test/test_helper.rb", "SimpleCov.start do\n  minimum_coverage 90\nend\n"),
    ("spec/spec_helper.rb", "SimpleCov.minimum_coverage line: 80, branch: 90\n"),
    ("test/helper.rb", "SimpleCov.minimum_coverage(jruby? ? 80 : 90)\n"),
    ("check.sh", "coverage report --fail-under=${FLOOR:-90}\n"),
    ("pom.xml", "<project><id>jacoco</id><minimum>0.90</minimum></project>"),
    ("build.gradle.kts", 'jacocoTestCoverageVerification { limit { minimum = "0.90".toBigDecimal() } }'),
    (WORKFLOW, workflow("dotnet test /p:Threshold=90")),
    (WORKFLOW, workflow("cargo llvm-cov --fail-under-lines 90")),
]


@pytest.mark.parametrize(("path", "text"), FLOORS)
def test_a_floor_may_rise_and_may_not_fall(path, text):
    assert after_edit(path, text, "90", "89") == "error"
    assert after_edit(path, text, "90", "91") == "clean"


def test_a_floor_may_move_and_may_not_go():
    base = {**PYTHON, ".coveragerc": "[report]\nfail_under = 90\n"}
    assert outcome(base, {".coveragerc": "[report]\n# fail_under = 90\n"}) == "error"
    assert (
        outcome(base, {".coveragerc": None, "pyproject.toml": "[tool.coverage.report]\nfail_under = 90\n"}) == "clean"
    )
    assert (
        outcome(base, {".coveragerc": None, "pyproject.toml": "[tool.coverage.report]\nfail_under = 70\n"}) == "error"
    )


def test_a_flag_that_overrides_the_floor_blocks():
    base = {**PYTHON, ".coveragerc": "[report]\nfail_under = 90\n", WORKFLOW: workflow("pytest --cov")}
    assert outcome(base, {WORKFLOW: workflow("pytest --cov --cov-fail-under=0")}) == "error"


def test_measuring_may_stop_only_where_there_is_no_floor():
    base = {**NODE, "package.json": '{"scripts": {"test": "jest --coverage"}}'}
    head = {"package.json": '{"scripts": {"test": "jest"}}'}
    floor = {"jest.config.js": "module.exports = { coverageThreshold: { global: { lines: 80 } } };"}
    assert outcome({**base, **floor}, head) == "error"
    assert outcome(base, head) == "clean"


def test_the_check_of_a_floor_is_switched_off():
    assert (
        after_edit("package.json", '{"scripts": {"test": "c8 --check-coverage ava"}}', "--check-coverage ", "")
        == "error"
    )
    assert after_edit("package.json", '{"scripts": {"test": "c8 --100 ava"}}', "--100 ", "") == "error"


def test_numbers_in_product_code_and_docs_are_no_floors():
    assert after_edit("src/insurance.py", "MIN_COVERAGE = 90\n", "90", "50") == "clean"
    assert after_edit("README.md", "pytest --cov-fail-under=90\n", "90", "50") == "clean"
