"""A filter that holds only for a leg or a project that the same change adds takes nothing away."""

import pytest

from tests.checks.ci.projects import NODE, PYTHON, WORKFLOW, outcome, workflow


def job(name, command, settings=""):
    return f"  {name}:\n    runs-on: ubuntu-latest\n    {settings}\n    steps: [run: {command}]\n"


def jobs(*each):
    return {WORKFLOW: "on: pull_request\njobs:\n" + "".join(each)}


def matrix(modes):
    return f"strategy: {{matrix: {{mode: [{modes}]}}}}\n    env: {{MODE: '${{{{ matrix.mode }}}}'}}"


@pytest.mark.parametrize("modes", ["native, wasm", "wasm, native"])
@pytest.mark.parametrize(
    "step",
    [
        "{run: pytest, if: matrix.mode != 'wasm'}",
        "{run: pytest, continue-on-error: \"${{ matrix.mode == 'wasm' }}\"}",
        "{run: \"pytest ${{ matrix.mode == 'wasm' && '--ignore tests/api' || '' }}\"}",
        "{run: \"pytest ${{ matrix.mode == 'wasm' && '-k rate' || '-v' }}\"}",
        "{run: \"pytest ${{ matrix.mode == 'wasm' && '--reruns=2' || '-v -x' }}\"}",
        "{run: pytest, env: {PYTEST_ADDOPTS: \"${{ matrix.mode == 'wasm' && '--reruns 2' || '' }}\"}}",
        "{run: pytest, env: {PYTEST_ADDOPTS: \"${{ matrix.mode == 'wasm' && '-k rate' || '' }}\"}}",
    ],
)
def test_a_new_leg_of_a_matrix_may_check_less(modes, step):
    def head(modes):
        return jobs(job("test", "pytest", matrix(modes)).replace("run: pytest", step))

    base = PYTHON | jobs(job("test", "pytest"))
    assert outcome(base, head(modes)) == "clean"
    assert outcome(base, head("wasm")) == "error"


@pytest.mark.parametrize(
    ("settings", "command", "expected"),
    [
        ("{ name: 'chromium' }, { name: 'webkit', retries: 2 }", "playwright test", "clean"),
        ("{ name: 'chromium' }, { name: 'webkit', testIgnore: 'pay.spec.ts' }", "playwright test", "clean"),
        ("{ name: 'chromium' }, { name: 'webkit', grepInvert: /@flaky/ }", "playwright test", "clean"),
        ("{ name: 'chromium' }, { name: 'webkit' }", "playwright test --project chromium", "clean"),
        ("{ name: 'chromium', retries: 2 }, { name: 'webkit' }", "playwright test", "error"),
        ("{ name: 'chrome', retries: 2 }", "playwright test", "error"),
        ("{ name: 'chromium' }, { name: 'webkit' }", "playwright test --project webkit", "error"),
    ],
)
def test_a_new_project_may_check_less(settings, command, expected):
    config = "export default { projects: [%s] };\n"
    base = NODE | {WORKFLOW: workflow("playwright test"), "playwright.config.ts": config % "{ name: 'chromium' }"}
    assert outcome(base, {WORKFLOW: workflow(command), "playwright.config.ts": config % settings}) == expected
