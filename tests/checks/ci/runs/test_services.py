import pytest

from tests.checks.ci.projects import PYTHON, WORKFLOW, outcome, workflow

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


@pytest.mark.parametrize(("command", "expected"), [("pytest", "clean"), ("pytest || true", "error")])
def test_steps_move_into_an_action_or_a_called_workflow(command, expected):
    base = {**PYTHON, WORKFLOW: workflow("pytest")}
    action = f"runs:\n  using: composite\n  steps:\n    - {{shell: bash, run: {command}}}\n"
    using = workflow() + "      - uses: ./.github/actions/test\n"
    assert outcome(base, {WORKFLOW: using, ".github/actions/test/action.yml": action}) == expected
    calling = "on: pull_request\njobs:\n  test:\n    uses: ./.github/workflows/inner.yml\n"
    called = workflow(command).replace("pull_request", "workflow_call")
    assert outcome(base, {WORKFLOW: calling, ".github/workflows/inner.yml": called}) == expected
