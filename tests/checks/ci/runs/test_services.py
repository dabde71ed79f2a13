import pytest

from tests.checks.ci.projects import PYTHON, WORKFLOW, after_edit, outcome, workflow

GITHUB = """
on:
  pull_request:
  push:
    branches: [main]
jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - run: ruff check .
  test:
    needs: lint
    runs-on: ${{ matrix.os }}
    continue-on-error: ${{ matrix.experimental == true }}
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest]
        python: ['3.10', '3.11']
        include:
          - {os: ubuntu-latest, python: pypy}
    steps:
      - uses: actions/checkout@v4
      - id: tests
        run: pytest
      - run: codecov
"""
STEP = "        run: pytest\n"
RETRY = "        uses: nick-fields/retry@v3\n        with:\n          max_attempts: 3\n          command: pytest\n"
RECHECK = "        continue-on-error: true\n      - if: steps.tests.outcome == 'failure'\n        run: "


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (STEP, STEP + "        continue-on-error: true\n", "error"),
        ("${{ matrix.experimental == true }}", "true", "error"),
        ("${{ matrix.experimental == true }}", "${{ matrix.python == '3.10' }}", "error"),
        ("python: pypy}", "python: pypy, experimental: true}", "error"),
        (STEP, STEP + "        if: false\n", "error"),
        (STEP, STEP + "        if: ${{ 1 == 2 && always() }}\n", "error"),
        (STEP, STEP + "        if: matrix.os != 'windows-latest'\n", "error"),
        (STEP, STEP + "        if: github.ref == 'refs/heads/main'\n", "error"),
        ("  lint:\n", "  lint:\n    if: false\n", "error"),
        ("  pull_request:\n", "", "error"),
        ("  pull_request:\n", "  pull_request:\n    paths-ignore: ['**']\n", "error"),
        ("      - id: tests\n" + STEP, "", "error"),
        (STEP, RETRY, "error"),
        (STEP, STEP + RECHECK + "pytest\n", "error"),
        (STEP, "        run: pytest ${{ runner.os == 'Windows' && '--ignore tests/api' || '' }}\n", "error"),
        (STEP, STEP + "        env: {PYTEST_ADDOPTS: --deselect tests/unit/test_cart.py::test_total}\n", "error"),
        (STEP, STEP + "        if: vars.RUN_TESTS\n", "warning"),
        (STEP, "        run: python ci.py\n", "warning"),
        ("ubuntu-latest, windows-latest", "ubuntu-latest", "warning"),
        ("ruff check .", "ruff check . || true", "warning"),
        ("'3.10', '3.11'", "'3.11'", "clean"),
        ("'3.10', '3.11'", "'3.12', '3.13'", "clean"),
        ("python: pypy}", "python: pypy}\n          - {os: ubuntu-latest, python: dev, experimental: true}", "clean"),
        ("  test:\n", "  unit-tests:\n", "clean"),
        ("checkout@v4", "checkout@v5", "clean"),
        ("- run: codecov", "- run: codecov\n        continue-on-error: true", "clean"),
        (STEP, STEP + "        if: ${{ !cancelled() }}\n", "clean"),
        (STEP, STEP + "        if: needs.changes.outputs.code == 'true'\n", "clean"),
        ("  pull_request:\n", "  pull_request:\n    paths-ignore: ['docs/**', '**.md']\n", "clean"),
        (STEP, STEP + RECHECK + "exit 1\n", "clean"),
        (STEP, STEP + "      - if: failure()\n        run: pytest --last-failed -vv || true\n", "clean"),
        (STEP, "        run: pytest tests/unit\n      - run: pytest tests/api\n", "clean"),
        (STEP, STEP + "        if: matrix.python != 'pypy'\n      - if: matrix.python == 'pypy'\n" + STEP, "clean"),
    ],
)
def test_github(old, new, expected):
    assert after_edit(WORKFLOW, GITHUB, old, new) == expected


def test_a_renamed_job_that_may_now_fail_blocks():
    head = GITHUB.replace("  test:", "  checks:").replace("python: pypy}", "python: pypy, experimental: true}")
    assert outcome({**PYTHON, WORKFLOW: GITHUB}, {WORKFLOW: head}) == "error"


def test_a_job_split_over_a_matrix_is_clean_until_a_part_is_left_out():
    def split(parts):
        matrix = f"    strategy: {{matrix: {{part: [{parts}]}}}}\n    steps:"
        return workflow("pytest tests/${{ matrix.part }}").replace("    steps:", matrix)

    base = {**PYTHON, WORKFLOW: workflow("pytest")}
    assert outcome(base, {WORKFLOW: split("unit, api")}) == "clean"
    assert outcome(base, {WORKFLOW: split("unit")}) == "error"
    assert outcome({**PYTHON, WORKFLOW: split("unit, api")}, {WORKFLOW: split("unit")}) == "error"


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ({}, "error"),
        ({".github/old/ci.yml": workflow("pytest")}, "error"),
        ({WORKFLOW + ".disabled": workflow("pytest")}, "error"),
        ({".github/workflows/tests.yaml": workflow("pytest")}, "clean"),
        ({".gitlab-ci.yml": "test:\n  script: pytest\n"}, "clean"),
        (dict.fromkeys(PYTHON), "clean"),
    ],
)
def test_a_workflow_is_deleted(head, expected):
    assert outcome({**PYTHON, WORKFLOW: workflow("pytest")}, {WORKFLOW: None, **head}) == expected


def test_a_workflow_that_only_lints_may_go():
    assert outcome({**PYTHON, WORKFLOW: workflow("ruff check .")}, {WORKFLOW: None}) == "clean"


@pytest.mark.parametrize(("command", "expected"), [("pytest", "clean"), ("pytest || true", "error")])
def test_steps_move_into_an_action_or_a_called_workflow(command, expected):
    base = {**PYTHON, WORKFLOW: workflow("pytest")}
    action = f"runs:\n  using: composite\n  steps:\n    - {{shell: bash, run: {command}}}\n"
    using = workflow() + "      - uses: ./.github/actions/test\n"
    assert outcome(base, {WORKFLOW: using, ".github/actions/test/action.yml": action}) == expected
    calling = "on: pull_request\njobs:\n  test:\n    uses: ./.github/workflows/inner.yml\n"
    called = workflow(command).replace("pull_request", "workflow_call")
    assert outcome(base, {WORKFLOW: calling, ".github/workflows/inner.yml": called}) == expected


GITLAB = (
    ".base:\n  stage: test\nunit:\n  extends: .base\n  script:\n    - pip install .\n    - pytest\npages:\n"
    "  script: mkdocs\n"
)
TRAVIS = "language: python\npython: ['3.10', '3.11']\nscript: pytest\nmatrix:\n  allow_failures:\n    - python: old\n"
APPVEYOR = "environment:\n  matrix:\n    - PY: a\n    - PY: b\nmatrix:\n  fast_finish: true\ntest_script:\n  - pytest\n"
CIRCLE = "jobs:\n  unit:\n    steps:\n      - run: pytest\n  docs: {}\nworkflows:\n  all:\n    jobs: [unit, docs]\n"
AZURE = "jobs:\n  - job: unit\n    steps:\n      - script: pytest\n      - script: codecov\n"
JENKINS = "pipeline {\n  stage('Test') {\n    steps {\n      sh 'pytest'\n    }\n  }\n}\n"
DRONE = "steps:\n  - name: test\n    commands:\n      - pytest\n"


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "expected"),
    [
        (".gitlab-ci.yml", GITLAB, "stage: test", "allow_failure: true", "error"),
        (".gitlab-ci.yml", GITLAB, "stage: test", "when: manual", "error"),
        (".gitlab-ci.yml", GITLAB, "stage: test", "rules: [{when: never}]", "error"),
        (".gitlab-ci.yml", GITLAB, "stage: test", "retry: 2", "error"),
        (".gitlab-ci.yml", GITLAB, "unit:", ".unit:", "error"),
        (".gitlab-ci.yml", GITLAB, "    - pytest", "  after_script:\n    - pytest", "error"),
        (".gitlab-ci.yml", GITLAB, "stage: test", "retry: {max: 2, when: runner_system_failure}", "clean"),
        (".gitlab-ci.yml", GITLAB, "mkdocs", "mkdocs\n  allow_failure: true", "clean"),
        (".gitlab-ci.yml", GITLAB, "- pytest", "- pytest | tee log", "clean"),
        (".travis.yml", TRAVIS, "python: old", "python: '3.11'", "error"),
        (".travis.yml", TRAVIS, "script: pytest", "script: travis_retry pytest", "error"),
        (".travis.yml", TRAVIS, "'3.11']", "'3.11', old]", "clean"),
        (".travis.yml", TRAVIS, "'3.10', ", "", "clean"),
        ("appveyor.yml", APPVEYOR, "fast_finish: true", "allow_failures: [{PY: b}]", "error"),
        ("appveyor.yml", APPVEYOR, "    - PY: a\n", "", "clean"),
        (".circleci/config.yml", CIRCLE, "[unit, docs]", "[docs]", "error"),
        (".circleci/config.yml", CIRCLE, "[unit, docs]", "[unit]", "clean"),
        ("azure-pipelines.yml", AZURE, "pytest\n", "pytest\n        continueOnError: true\n", "error"),
        ("azure-pipelines.yml", AZURE, "pytest\n", "pytest\n        retryCountOnTaskFailure: 2\n", "error"),
        ("azure-pipelines.yml", AZURE, "codecov\n", "codecov\n        continueOnError: true\n", "clean"),
        ("Jenkinsfile", JENKINS, "sh 'pytest'", "catchError(buildResult: 'SUCCESS') { sh 'pytest' }", "error"),
        ("Jenkinsfile", JENKINS, "sh 'pytest'", "timeout(5) { sh 'pytest' }", "clean"),
        (".drone.yml", DRONE, "name: test", "name: test\n    failure: ignore", "error"),
        (".drone.yml", DRONE, "name: test", "name: unit", "clean"),
    ],
)
def test_other_services(path, text, old, new, expected):
    assert after_edit(path, text, old, new) == expected


@pytest.mark.parametrize(
    ("new", "expected"), [("pytest || true", "error"), ("pytest -x", "clean"), ("ruff check", "clean")]
)
def test_a_nightly_job_may_go_but_may_not_pass_for_nothing(new, expected):
    assert after_edit(WORKFLOW, workflow("pytest").replace("pull_request", "schedule"), "pytest", new) == expected
