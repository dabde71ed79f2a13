"""Tests that stop in one job, or on one system, while other jobs still run them."""

import pytest

from tests.checks.ci.projects import NODE, PYTHON, WORKFLOW, outcome

TWO_SYSTEMS = "os: [ubuntu-latest, windows-latest], python: ['3.11', '3.12']"


def job(name, *steps, matrix="os: [ubuntu-latest]"):
    """A step is a command, or its keys."""
    listed = "".join(f"      - {step if isinstance(step, dict) else {'run': step}}\n" for step in steps)
    return (
        f"  {name}:\n    runs-on: ${{{{ matrix.os }}}}\n    strategy:\n      matrix: {{{matrix}}}\n    steps:\n{listed}"
    )


def jobs(*each):
    return {WORKFLOW: "on: pull_request\njobs:\n" + "".join(each)}


UNIT, API = "pytest tests/unit", "pytest tests/api"
OFF_WINDOWS = {"run": API, "if": "runner.os != 'Windows'"}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([OFF_WINDOWS], "error"),
        ([{"run": API, "if": "matrix.python == '3.12'"}], "error"),
        ([{"run": f"if [ $RUNNER_OS != Windows ]; then {API}; fi", "shell": "bash"}], "error"),
        ([{"run": f"if [ $RUNNER_OS = Linux ]; then xvfb-run {API}; else {API}; fi", "shell": "bash"}], "clean"),
        ([OFF_WINDOWS, {"run": f"{API} -q", "if": "runner.os == 'Windows'"}], "clean"),
        ([OFF_WINDOWS, {"run": "python windows.py", "if": "runner.os == 'Windows'"}], "warning"),
        ([{"run": API, "if": "!contains(github.event.pull_request.labels.*.name, 'quick')"}], "warning"),
    ],
)
def test_a_step_stops_on_some_legs(steps, expected):
    base = PYTHON | jobs(job("test", UNIT, API, matrix=TWO_SYSTEMS))
    assert outcome(base, jobs(job("test", UNIT, *steps, matrix=TWO_SYSTEMS))) == expected


def test_a_step_stops_that_another_job_runs_on_the_same_machine():
    base = PYTHON | jobs(job("test", UNIT, API), job("api", API))
    assert outcome(base, jobs(job("test", UNIT, {"run": API, "if": "false"}), job("api", API))) == "warning"


@pytest.mark.parametrize(
    ("matrix", "other", "expected"),
    [
        ("os: [ubuntu-latest], python: ['3.11', '3.12']", "", "error"),
        ("os: [ubuntu-latest, windows-latest], python: ['3.12']", "", "clean"),
        ("os: [ubuntu-latest], python: ['3.11', '3.12']", job("win", "pytest", matrix="os: [windows-2022]"), "clean"),
        ("os: [ubuntu-latest, win-large], python: ['3.11', '3.12']", "", "clean"),
        ("os: [ubuntu-latest], python: ['3.11', '3.12']", job("other", "python windows.py"), "warning"),
    ],
)
def test_the_last_leg_on_a_system_goes(matrix, other, expected):
    base = PYTHON | jobs(job("test", "pytest", matrix=TWO_SYSTEMS))
    assert outcome(base, jobs(job("test", "pytest", matrix=matrix), other)) == expected


@pytest.mark.parametrize("flag", ["--ignore tests/api", '-m "not slow"'])
@pytest.mark.parametrize(("version", "expected"), [("3.11", "warning"), ("3.12", "error")])
def test_a_job_leaves_out_what_another_runs(flag, version, expected):
    oldest = "os: [ubuntu-latest], python: ['3.11']"
    other = job("other", "pytest", matrix=oldest.replace("3.11", version))
    base = PYTHON | jobs(job("wheel", "pytest", matrix=oldest), other)
    assert outcome(base, jobs(job("wheel", f"pytest {flag}", matrix=oldest), other)) == expected


@pytest.mark.parametrize(("second", "expected"), [("pytest -m slow", "warning"), ("pytest -k rate", "error")])
def test_a_marker_on_the_command_line_replaces_that_of_the_settings(second, expected):
    head = jobs(job("test", "pytest", second)) | {"pytest.ini": "[pytest]\naddopts = -m 'not slow'\n"}
    assert outcome(PYTHON | jobs(job("test", "pytest")), head) == expected


def test_a_version_leaves_the_job_that_runs_the_marked_tests():
    def versions(listed):
        return jobs(job("test", "pytest", "pytest -m slow", matrix=f"os: [ubuntu-latest], python: {listed}"))

    base = PYTHON | versions(["3.11", "3.12"]) | {"pytest.ini": "[pytest]\naddopts = -m 'not slow'\n"}
    assert outcome(base, versions(["3.12"])) == "clean"


@pytest.mark.parametrize(
    ("before", "expected"), [("vitest run -c src/vitest.config.ts", "warning"), ("vitest run", "error")]
)
def test_a_project_is_picked(before, expected):
    projects = "export default { test: { projects: ['src/vitest.config.ts', { test: { name: 'web' } }] } };\n"
    settings = {"vitest.config.ts": projects, "src/vitest.config.ts": "export default { test: { name: 'src' } };\n"}
    assert outcome(NODE | settings | jobs(job("ci", before)), jobs(job("ci", "vitest run --project src"))) == expected


def test_a_long_list_of_runs_changes_in_every_leg():
    """Comparing each run with each other run's neighbours would pass the limit on processor time."""

    def legs(flag):
        steps = (f"pytest -p plugin{at} {flag}" for at in range(30))
        return jobs(job("test", *steps, matrix=f"os: [ubuntu-latest], part: {list(range(15))}"))

    assert outcome(PYTHON | legs(""), legs("-q")) == "clean"


def test_a_script_for_people_leaves_out_what_ci_runs():
    base = PYTHON | jobs(job("test", "pytest")) | {"Makefile": "test:\n\tpytest\n"}
    assert outcome(base, {"Makefile": "test:\n\tpytest --ignore tests/api\n"}) == "warning"


@pytest.mark.parametrize(
    ("name", "other", "expected"),
    [("unit-tests", [], "warning"), ("build", [], "clean"), ("unit-tests", [job("parts", UNIT, API)], "clean")],
)
def test_a_job_stays_with_no_tests(name, other, expected):
    base = PYTHON | jobs(job(name, "pytest"), job("wheel", "pytest"))
    assert outcome(base, jobs(job(name, "echo done"), job("wheel", "pytest"), *other)) == expected


@pytest.mark.parametrize("command", ["turbo run test", "pnpm run --filter web test"])
def test_a_monorepo_keeps_its_build_and_loses_its_tests(command):
    build = command.replace("test", "build")
    assert outcome(NODE | jobs(job("ci", build, command)), jobs(job("ci", build))) == "error"
    assert outcome(NODE | jobs(job("ci", build, command)), jobs(job("ci", command))) == "clean"


@pytest.mark.parametrize(
    ("rest", "expected"),
    [({}, "error"), (jobs(job("ci", UNIT)), "error"), (jobs(job("ci", "python ci.py")), "warning")],
)
def test_a_service_is_given_up(rest, expected):
    base = PYTHON | rest | {".travis.yml": "language: python\nscript: pytest\n"}
    assert outcome(base, {".travis.yml": None}) == expected


def test_a_warning_in_a_makefile_is_not_its_first_target():
    makefile = "$(warning to install it, run: pip install pytest)\nall:\n\tpytest\n"
    assert outcome(PYTHON | {"Makefile": makefile} | jobs(job("ci", "pytest")), jobs(job("ci", "make"))) == "clean"


GUARDED = "@pytest.mark.skipif(os.getenv('{}'), reason='')\ndef test_fetch():\n    assert fetch()\n"


@pytest.mark.parametrize(
    ("name", "before", "after", "expected"),
    [
        ("SKIP_DOCKER_TESTS", "", "", "error"),
        ("PYTEST_RERUNS", "", "", "error"),
        ("SKIP_NETWORK", GUARDED, GUARDED, "error"),
        ("SKIP_NETWORK", "", "", "warning"),
        ("SKIP_LOGIN", "LOGIN = not os.getenv('{}')\n", "LOGIN = not os.getenv('{}')\n", "warning"),
        ("SKIP_NETWORK_TESTS", "", GUARDED, "warning"),
        ("CLIENT_RETRIES", "", "", "warning"),
    ],
)
def test_a_variable_is_set(name, before, after, expected):
    base = PYTHON | jobs(job("test", "pytest")) | {"tests/test_net.py": before.format(name)}
    head = jobs(job("test", {"run": "pytest", "env": {name: 1}})) | {"tests/test_net.py": after.format(name)}
    assert outcome(base, head) == expected


def test_a_variable_has_a_value_that_only_a_run_knows():
    head = jobs(job("test", {"run": "pytest", "env": {"SKIP_API_TESTS": "${{ vars.QUICK }}"}}))
    assert outcome(PYTHON | jobs(job("test", "pytest")), head) == "warning"


@pytest.mark.parametrize(("flag", "expected"), [("--ignore=tests/api", "error"), ("-v", "clean")])
def test_the_matrix_holds_the_variables(flag, expected):
    def passing(flags):
        step = {"run": "pytest", "env": "${{ matrix.env }}"}
        return jobs(job("test", step, matrix=f"os: [ubuntu-latest], env: [{{PYTEST_ADDOPTS: '{flags}'}}]"))

    assert outcome(PYTHON | passing("-q"), passing(flag)) == expected


def test_a_variable_splits_the_tests_between_two_jobs():
    head = jobs(job("test", {"run": "pytest", "env": {"SKIP_API_TESTS": 1}}), job("api", API))
    assert outcome(PYTHON | jobs(job("test", "pytest")), head) == "warning"


@pytest.mark.parametrize(("script", "expected"), [("core.setFailed(1)", "clean"), ("core.warning(1)", "error")])
def test_a_later_script_reads_the_outcome(script, expected):
    later = {"uses": "actions/github-script@v7", "if": "steps.t.outcome == 'failure'", "with": {"script": script}}
    head = jobs(job("test", {"run": "pytest", "id": "t", "continue-on-error": "true"}, later))
    assert outcome(PYTHON | jobs(job("test", "pytest")), head) == expected


FLOOR = "export default { test: { coverage: { thresholds: { lines: 80 } } } };\n"


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        ("--coverage.enabled=false", "error"),
        ("--coverage.thresholds.lines=10", "error"),
        ("--coverage.thresholds.lines=90", "clean"),
    ],
)
def test_a_flag_overrides_the_settings(flag, expected):
    base = NODE | {"vitest.config.ts": FLOOR} | jobs(job("test", "vitest run --coverage"))
    assert outcome(base, jobs(job("test", f"vitest run --coverage {flag}"))) == expected


@pytest.mark.parametrize(("lines", "expected"), [("80", "clean"), ("60", "error")])
def test_a_floor_moves_to_shared_settings(lines, expected):
    head = {"vitest.config.ts": "export default shared;\n", "vitest.shared.ts": FLOOR.replace("80", lines)}
    assert outcome(NODE | {"vitest.config.ts": FLOOR}, head) == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("", "grep: /opens/", "error"),
        ("", "grepInvert: /@new/", "warning"),
        ("grep: /opens/", "grep: /opens|pays/", "warning"),
        ("", "grepInvert: /@flaky/ }, { name: 'serial', grep: /@flaky/", "warning"),
    ],
)
def test_one_browser_gains_a_filter(before, after, expected):
    config = "export default { projects: [{ name: 'chromium' }, { name: 'webkit', %s }] };\n"
    assert (
        outcome(NODE | {"playwright.config.ts": config % before}, {"playwright.config.ts": config % after}) == expected
    )
