import pytest

from tests.checks.ci.projects import EVERYTHING, NODE, PYTHON, WORKFLOW, after_edit, outcome, workflow

MAKE = "FLAGS = -q\n\ntest: build\n\t@pytest $(FLAGS)\n\nbuild:\n\trm -r dist\n"
JUST = "test *args:\n    pytest {{args}}\n\nclean:\n    rm -r dist\n"
TOX = (
    "[tox]\nenvlist = py{310,311}-{unit,api}\n[testenv]\ncommands =\n    unit: pytest {posargs:tests/unit}\n"
    "    api: pytest tests/api\n"
)
NOX = "import nox\n\n\n@nox.session\ndef tests(session):\n    session.run('pytest', *session.posargs)\n"
NPM = '{"scripts": {"test": "npm run lint && jest", "lint": "eslint .", "test:watch": "jest --watch"}}'
COMPOSER = '{"scripts": {"test": ["@unit"], "unit": "@php vendor/bin/phpunit"}}'
TASK = "tasks:\n  test:\n    cmds:\n      - pytest\n"
POE = '[tool.poe.tasks]\ntest = "pytest"\n'


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "expected"),
    [
        ("Makefile", MAKE, "@pytest", "@-pytest", "error"),
        ("Makefile", MAKE, "FLAGS = -q", ".IGNORE:", "error"),
        ("Makefile", MAKE, "-q", "-q --ignore=tests/api", "error"),
        ("Makefile", MAKE, "$(FLAGS)", "$(FLAGS); echo done", "error"),
        ("Makefile", MAKE, "@pytest $(FLAGS)", "@echo skipped", "error"),
        ("Makefile", MAKE, "\trm -r", "\t-rm -r", "clean"),
        ("Makefile", MAKE, "@pytest", "@$(PYTHON) -m pytest", "clean"),
        (
            "Makefile",
            MAKE,
            "build\n\t@pytest $(FLAGS)",
            "unit api\nunit:\n\tpytest tests/unit\napi:\n\tpytest tests/api",
            "clean",
        ),
        ("justfile", JUST, "    pytest", "    -pytest", "error"),
        ("justfile", JUST, "    rm", "    -rm", "clean"),
        ("tox.ini", TOX, "api: pytest", "api: - pytest", "error"),
        ("tox.ini", TOX, "[testenv]\n", "[testenv]\nignore_outcome = true\n", "error"),
        ("tox.ini", TOX, "tests/unit}", "tests/unit/test_cart.py}", "error"),
        ("tox.ini", TOX, "tests/api", "tests/api --reruns 2", "error"),
        ("tox.ini", TOX, "310,311", "311,312", "clean"),
        ("tox.ini", TOX, "[testenv]\n", "[testenv]\nignore_errors = true\n", "clean"),
        ("noxfile.py", NOX, "posargs)", "posargs, success_codes=[0, 1])", "error"),
        ("noxfile.py", NOX, "'pytest', ", "'pytest', '-m', 'not slow', ", "error"),
        ("noxfile.py", NOX, "posargs)", "posargs, success_codes=[0, 5])", "clean"),
        ("package.json", NPM, '&& jest"', '&& jest; exit 0"', "error"),
        ("package.json", NPM, '&& jest"', '&& echo ok"', "error"),
        ("package.json", NPM, '&& jest"', '&& jest -u"', "error"),
        ("package.json", NPM, '&& jest"', '&& jest --passWithNoTests"', "warning"),
        ("package.json", NPM, "--watch", "--watch cart", "warning"),
        ("package.json", NPM, '&& jest"', '&& vitest run"', "clean"),
        ("package.json", NPM, '&& jest"', '&& cross-env TZ=UTC npx jest --ci"', "clean"),
        ("package.json", NPM, '&& jest"', '&& jest && (codecov || true)"', "clean"),
        ("composer.json", COMPOSER, 'phpunit"', 'phpunit || true"', "error"),
        ("composer.json", COMPOSER, 'phpunit"', 'phpunit --colors"', "clean"),
        ("Taskfile.yml", TASK, "    cmds", "    ignore_error: true\n    cmds", "error"),
        ("pyproject.toml", POE, '"pytest"', '"pytest tests/unit"', "error"),
    ],
)
def test_tasks(path, text, old, new, expected):
    assert after_edit(path, text, old, new, EVERYTHING) == expected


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


def test_scripts_that_call_each_other_for_ever_come_to_an_end():
    loop = '{"scripts": {"test": "npm run a && npm run a && jest", "a": "npm test && npm test"}}'
    assert after_edit("package.json", loop, "&& jest", "&& jest || true", NODE) == "error"
