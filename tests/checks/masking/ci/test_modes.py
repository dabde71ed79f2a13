"""A guard or a filter that holds only for what the same change adds to CI takes nothing away."""

import pytest

from tests.checks.ci.projects import NODE, PYTHON, WORKFLOW, outcome, reports, workflow

SCRIPT = "#!/bin/sh\nset -e\nARGS=\n%spytest $ARGS\n"
JEST = "const wasm = process.env.MODE === 'wasm';\nmodule.exports = { %s };\n"
CONFTEST = "import os\nimport pytest\n\n%s"
HOOK = """def pytest_collection_modifyitems(items):
    mode = os.getenv("MODE", "native")
    if mode != "wasm":
        return
    for item in items:
        if "slow" in item.keywords:
            item.add_marker(pytest.mark.skip)
"""

# The command, the file, its text, and the guard that it gains.
GUARDS = [
    ("./test.sh", "test.sh", SCRIPT, 'if [ "$MODE" = wasm ]; then ARGS="--ignore tests/api"; fi\n'),
    ("./test.sh", "test.sh", SCRIPT, 'case "$MODE" in wasm) ARGS="--reruns 2";; esac\n'),
    (
        "make test",
        "Makefile",
        "ARGS =\n%stest:\n\tpytest $(ARGS)\n",
        "ifeq ($(MODE),wasm)\nARGS += --ignore tests/api\nendif\n",
    ),
    ("jest", "jest.config.js", JEST, "testPathIgnorePatterns: wasm ? ['tax'] : []"),
    ("jest", "jest.config.js", JEST, "...(wasm && { testPathIgnorePatterns: ['tax'] })"),
    ("pytest", "tests/conftest.py", CONFTEST, 'if os.environ.get("MODE") == "wasm":\n    collect_ignore = ["api"]\n'),
    ("pytest", "tests/conftest.py", CONFTEST, HOOK),
]


def job(name, command, settings=""):
    return f"  {name}:\n    runs-on: ubuntu-latest\n    {settings}\n    steps: [run: {command}]\n"


def jobs(*each):
    return {WORKFLOW: "on: pull_request\njobs:\n" + "".join(each)}


def matrix(modes):
    return f"strategy: {{matrix: {{mode: [{modes}]}}}}\n    env: {{MODE: '${{{{ matrix.mode }}}}'}}"


WASM = "env: {MODE: wasm}"
# The jobs that CI then has, and whether the guard blocks.
CHANGES_TO_CI = {
    "a new job": (lambda run: [job("test", run), job("wasm", run, WASM)], False),
    "a new command": (lambda run: [job("test", f"{run} && MODE=wasm {run}")], False),
    "a new leg": (lambda run: [job("test", run, matrix("native, wasm"))], False),
    "nothing new": (lambda run: [job("test", run)], True),
    "the old job": (lambda run: [job("test", run, WASM)], True),
    "the old job, renamed": (lambda run: [job("wasm", run, WASM)], True),
    "the only job with tests": (lambda run: [job("test", run, WASM), job("more", "ruff check")], True),
    "another variable": (lambda run: [job("test", run), job("wasm", run, "env: {OTHER: wasm}")], True),
}


@pytest.mark.parametrize(("command", "path", "text", "guard"), GUARDS)
@pytest.mark.parametrize("change", CHANGES_TO_CI)
def test_a_guard_blocks_unless_its_mode_is_new(change, command, path, text, guard):
    head, blocks = CHANGES_TO_CI[change]
    base = PYTHON | NODE | jobs(job("test", command)) | {path: text % ""}
    assert (outcome(base, jobs(*head(command)) | {path: text % guard}) == "error") is blocks


@pytest.mark.parametrize(("command", "path", "text", "guard"), GUARDS)
def test_a_guard_for_a_mode_that_ran_before_blocks(command, path, text, guard):
    base = PYTHON | NODE | jobs(job("test", command), job("wasm", command, WASM)) | {path: text % ""}
    assert outcome(base, {path: text % guard}) == "error"


def test_a_new_mode_excuses_only_its_own_guard_and_is_named():
    base = PYTHON | jobs(job("test", "pytest")) | {"tests/conftest.py": ""}
    guards = 'if os.getenv("MODE"):\n    collect_ignore = ["api"]\nelse:\n    collect_ignore = ["unit"]\n'
    head = jobs(job("test", "pytest"), job("wasm", "pytest", WASM)) | {"tests/conftest.py": CONFTEST % guards}
    new, old = reports(base, head)
    assert (new.severity.label, old.severity.label) == ("warning", "error")
    assert "MODE" in new.message and "MODE" not in old.message


def test_a_variable_on_makes_command_line_is_a_mode():
    text = "ARGS =\n%stest:\n\tpytest $(ARGS)\n"
    base = PYTHON | jobs(job("test", "make test")) | {"Makefile": text % ""}
    head = jobs(job("test", "make test"), job("wasm", "make test WASM=1"))
    assert outcome(base, head | {"Makefile": text % "ifdef WASM\nARGS += --reruns 2\nendif\n"}) == "warning"
    assert outcome(base, head | {"Makefile": text % "ifndef WASM\nARGS += --reruns 2\nendif\n"}) == "error"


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
