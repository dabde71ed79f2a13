from tests.checks.ci.projects import NODE, PYTHON, WORKFLOW, outcome, workflow

TOX = (
    "[tox]\nenvlist = py{310,311}-{unit,api}\n[testenv]\ncommands =\n    unit: pytest {posargs:tests/unit}\n"
    "    api: pytest tests/api\n"
)


def test_arguments_are_followed_from_a_workflow_through_make_and_tox():
    files = {**PYTHON, "Makefile": "ci:\n\ttox -e py311-unit -- $(ARGS)\n", "tox.ini": TOX}
    base = {**files, WORKFLOW: workflow("make ci ARGS=tests")}
    assert outcome(base, {WORKFLOW: workflow("make ci ARGS='tests --ignore tests/api'")}) == "error"
    assert outcome(base, {WORKFLOW: workflow("make -i ci ARGS=tests")}) == "error"
    assert outcome(base, {WORKFLOW: workflow("make -j 2 ci ARGS='tests -x'")}) == "clean"


def test_a_script_that_is_split_needs_both_halves_in_ci():
    base = {**NODE, "package.json": '{"scripts": {"test": "jest"}}', WORKFLOW: workflow("npm test")}
    split = {"package.json": '{"scripts": {"test": "jest cart", "test:tax": "jest tax"}}'}
    assert outcome(base, split) == "error"
    assert outcome(base, {**split, WORKFLOW: workflow("npm test", "npm run test:tax")}) == "clean"
