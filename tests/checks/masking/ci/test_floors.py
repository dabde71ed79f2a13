from tests.checks.ci.projects import NODE, PYTHON, WORKFLOW, outcome, workflow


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
