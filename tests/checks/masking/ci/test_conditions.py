"""A run under a new condition, or with a status that lets failed tests through."""

import pytest

from tests.checks.ci.projects import PYTHON, WORKFLOW, after_command, outcome, workflow
from tests.checks.ci.runs.test_shell import really_fails

KEPT = "set +e\npytest\ncode=$?\n"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("pytest || [ $? -eq 1 ]", "error"),
        ("pytest || [ $? -eq 5 ]", "clean"),
        (KEPT + "[ $code -le 1 ]", "error"),
        (KEPT + "[ $code -eq 0 ]", "clean"),
        (KEPT + "if [ $code -gt 1 ]; then exit $code; fi", "error"),
        (KEPT + "if [ $code -gt 1 ]; then echo crashed; fi\nexit $code", "clean"),
        (KEPT + "if [ $code -ne 0 ] && [ $code -ne 1 ]; then exit $code; fi", "error"),
        (KEPT + "if [ $code -ne 0 ] && [ $code -ne 5 ]; then exit $code; fi", "clean"),
        (KEPT + "if [ $code -eq 1 ]; then exit 0; fi\nexit $code", "error"),
        (KEPT + "if [ $code -eq 0 ]; then exit 0; fi\nexit 1", "clean"),
        (KEPT + "true\nlint=$?\nif [ $code -ne 0 ] || [ $lint -ne 0 ]; then exit 1; fi", "clean"),
    ],
)
def test_a_status_is_compared(script, expected, tmp_path):
    assert after_command("pytest", script) == expected
    assert really_fails(script, tmp_path) == (expected == "clean")


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('if [ -z "$CI" ]; then pytest; fi', "error"),
        ('if [ -n "$CI" ]; then pytest; fi', "clean"),
        ('if [ -n "$FULL" ]; then pytest; fi', "warning"),
        ('if [ -n "$FULL" ]; then pytest -v; else pytest; fi', "clean"),
        ("if command -v pytest; then pytest; fi", "warning"),
        ("if command -v pytest; then pytest; else exit 1; fi", "clean"),
        ("git diff --quiet main || pytest", "warning"),
        ("pip install . && pytest", "clean"),
    ],
)
def test_a_shell_asks_first(script, expected):
    assert after_command("pytest", script) == expected


GITLAB = ".gitlab-ci.yml", "test:\n  script: [pytest]\n  %s\n"
AZURE = "azure-pipelines.yml", "steps: [script: pytest]\n%s\n"
CIRCLE = ".circleci/config.yml", "jobs: {test: {steps: [run: pytest]}}\nworkflows: {ci: {jobs: [test: {%s}]}}\n"
DRONE = ".drone.yml", "steps:\n  - commands: [pytest]\n    %s\n"
BITBUCKET = "bitbucket-pipelines.yml", "pipelines:\n  default: [step: {script: [pytest]}]\n  %s\n"
JENKINS = "Jenkinsfile", "stage('Docs') { sh 'ls' }\nstage('Test') { %s steps { sh 'pytest' } }\n"
JOB = WORKFLOW, "on: pull_request\njobs:\n  test:\n    steps: [run: pytest]\n    %s\n"
EVENT = WORKFLOW, workflow("pytest", on="{pull_request: {%s}}")


@pytest.mark.parametrize(
    ("file", "setting", "expected"),
    [
        (GITLAB, "rules: [changes: [docs/*]]", "warning"),
        (GITLAB, "rules: [if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH]", "warning"),
        (GITLAB, "rules: [if: $CI_PIPELINE_SOURCE == 'merge_request_event']", "clean"),
        (AZURE, "pr: {paths: {exclude: [src]}}", "warning"),
        (AZURE, "pr: [main]", "clean"),
        (CIRCLE, "filters: {branches: {only: main}}", "warning"),
        (CIRCLE, "filters: {tags: {only: /.*/}}", "clean"),
        (DRONE, "when: {event: [tag]}", "warning"),
        (DRONE, "when: {event: [push, pull_request]}", "clean"),
        (BITBUCKET, "branches: {main: [step: {script: [./deploy]}]}", "clean"),
        (JENKINS, "when { branch 'release' }", "warning"),
        (JENKINS, "agent { label 'linux' }", "clean"),
        (JOB, "if: github.event.sender.type == 'User'", "warning"),
        (JOB, "if: github.event.pull_request.draft == false", "clean"),
        (EVENT, "branches: [archive]", "warning"),
        (EVENT, "branches: [main, 'release/*']", "clean"),
    ],
)
def test_a_service_asks_first(file, setting, expected):
    path, text = file
    assert outcome(PYTHON | {path: text % ""}, {path: text % setting}) == expected


def test_a_job_waits_on_a_filter_of_paths():
    def filtering(patterns):
        step = f"{{uses: dorny/paths-filter@v3, with: {{filters: 'code: [{patterns}]'}}}}"
        test = "{needs: changes, if: needs.changes.outputs.code, steps: [run: pytest]}"
        return {WORKFLOW: f"on: pull_request\njobs: {{changes: {{steps: [{step}]}}, test: {test}}}\n"}

    base = PYTHON | {"shop/cart.py": "", "docs/conf.py": ""} | filtering("shop/**, tests/**, docs/**")
    assert outcome(base, filtering("tests/**")) == "warning"
    assert outcome(base, filtering("shop/**, tests/**")) == "clean"


def test_examples_need_not_start_the_workflow():
    def ignoring(folder):
        return {WORKFLOW: workflow("pytest", on=f"{{pull_request: {{paths-ignore: ['{folder}/**']}}}}")}

    base = PYTHON | {"examples/demo.py": "", "shop/money.py": "", WORKFLOW: workflow("pytest")}
    assert outcome(base, ignoring("examples")) == "clean"
    assert outcome(base, ignoring("shop")) == "warning"


def test_a_condition_that_is_only_shortened_is_not_new():
    path, text = JOB
    both, one = (text % f"if: vars.A != 'no'{more}" for more in (" && vars.B != 'no'", ""))
    assert outcome(PYTHON | {path: both}, {path: one}) == "clean"
    assert outcome(PYTHON | {path: one}, {path: both}) == "warning"
