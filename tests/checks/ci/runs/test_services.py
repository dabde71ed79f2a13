import pytest

from tests.checks.ci.projects import PYTHON, WORKFLOW, outcome, workflow


def test_a_job_split_over_a_matrix_is_clean_until_a_part_is_left_out():
    def split(parts):
        return workflow("pytest tests/${{ matrix.part }}", matrix=f"part: [{parts}]")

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
    called = workflow(command, on="workflow_call")
    assert outcome(base, {WORKFLOW: calling, ".github/workflows/inner.yml": called}) == expected
