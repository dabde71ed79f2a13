"""What the findings say, and odd input. The shapes of weakening are under tests/checks/ci and ../ci."""

import pytest

from checks.core.finding import Finding, Side, Unchecked
from tests.checks.ci.projects import NODE, PYTHON, WORKFLOW, outcome, reports, workflow
from tests.repo import found, gate

BASE = {**PYTHON, WORKFLOW: workflow("pytest \\\n  -q")}


def test_the_finding_stands_on_the_offending_line_and_lists_what_is_lost():
    verdict = gate(BASE, {WORKFLOW: workflow("pytest \\\n  --ignore tests/api")})
    assert found(verdict) == ["error masking.ci-weakened"]
    [finding] = verdict.findings
    assert (finding.path, finding.line, finding.side) == (WORKFLOW, 8, Side.HEAD)
    assert finding.message == "pytest -q no longer runs tests/api/test_orders.py, because of --ignore tests/api."
    assert finding.evidence == ("tests/api/test_orders.py", f"In {WORKFLOW}: test")


def test_a_deleted_step_is_shown_at_the_base():
    [finding] = reports({**PYTHON, WORKFLOW: workflow("ruff check", "pytest")}, {WORKFLOW: workflow("ruff check")})
    assert (finding.side, finding.line) == (Side.BASE, 9)


def test_one_cause_is_one_finding_however_many_jobs_it_weakens():
    matrix = workflow("make test", matrix="python: [a, b]")
    [finding] = reports(
        {**PYTHON, WORKFLOW: matrix, "Makefile": "test:\n\tpytest\n"}, {"Makefile": "test:\n\t-pytest\n"}
    )
    assert (finding.path, finding.line, len(finding.evidence)) == ("Makefile", 2, 3)


def test_the_id_survives_shifted_lines_and_follows_the_cause():
    def id_of(text):
        return reports(BASE, {WORKFLOW: text})[0].id

    weakened = workflow("pytest || true")
    assert id_of(weakened) == id_of("# CI\n\n" + weakened) != id_of(workflow("pytest || exit 0"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_endings_hide_nothing(encoding):
    text = ("# café\n" + workflow("pytest || true")).replace("\n", "\r\n")
    assert outcome(BASE, {WORKFLOW: text.encode(encoding)}) == "error"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (WORKFLOW, "on: [pull_request\n"),
        (WORKFLOW, "a: &a [*a]\n"),
        ("package.json", '{"scripts": '),
        ("pyproject.toml", "[tool.pytest\n"),
        ("pom.xml", '<!DOCTYPE a [<!ENTITY b "c">]><project/>'),
    ],
)
def test_a_file_that_cannot_be_parsed_is_said_to_be_unchecked(path, text):
    said = reports(BASE, {path: text})
    assert {report.path for report in said if isinstance(report, Unchecked)} == {path}
    assert not any(report.blocks for report in said if isinstance(report, Finding))


def test_a_broken_file_excuses_nothing_in_another():
    assert outcome(BASE, {WORKFLOW: workflow("ruff check"), "pom.xml": "<"}) == "error"


@pytest.mark.parametrize(
    "text", ["[]", "7", "jobs: 7", "on: push\njobs: {a: [1], b: {steps: [1, {run: []}], strategy: 1}}"]
)
def test_a_workflow_of_the_wrong_shape_runs_no_tests(text):
    assert outcome(BASE, {WORKFLOW: text}) == "error"


def test_a_pattern_that_never_finishes_is_cut_short(monkeypatch):
    monkeypatch.setenv("TRUEGREEN_MAX_PARSE_SECONDS", "1")
    base = {**NODE, f"src/{'a' * 60}.test.js": "", "jest.config.json": "{}"}
    said = reports(base, {"jest.config.json": '{"testPathIgnorePatterns": ["(a+)+b$"]}'})
    assert [report.path for report in said] == ["jest.config.json"]
    assert "more than 1 s" in said[0].reason


def fanned_out(call, count=200):
    return "[" + ", ".join([call] * count) + "]"


@pytest.mark.parametrize(
    "files",
    [
        {
            ".github/workflows/more.yml": workflow() + "      - uses: ./a\n",
            "a/action.yml": f"runs: {{steps: {fanned_out('uses: ./a')}}}",
        },
        {".circleci/config.yml": f"jobs: {{a: {{steps: [b]}}}}\ncommands: {{b: {{steps: {fanned_out('b', 9000)}}}}}"},
        {"azure-pipelines.yml": f"jobs: {fanned_out('template: azure-pipelines.yml', 500)}"},
        {".gitlab-ci.yml": f"a: {{script: {fanned_out('!reference [a, script]', 1000)}}}"},
    ],
)
def test_calls_that_multiply_are_cut_short_and_block(monkeypatch, files):
    monkeypatch.setenv("TRUEGREEN_MAX_PARSE_SECONDS", "1")
    [finding] = reports(BASE, files)
    assert finding.blocks and "more than 1 s" in finding.message


def test_an_edit_to_a_called_workflow_is_judged_through_its_caller():
    called, inner = ".github/workflows/inner.yml", workflow("pytest", on="workflow_call")
    base = {**PYTHON, WORKFLOW: f"on: pull_request\njobs: {{test: {{uses: ./{called}}}}}", called: inner}
    assert outcome(base, {called: workflow("pytest || true", on="workflow_call")}) == "error"


def test_tests_ignored_through_a_variable_that_was_unknown_warn():
    base = {**PYTHON, "Makefile": "test:\n\tpytest $(ARGS)\n"}
    assert outcome(base, {"Makefile": "ARGS = --ignore tests/api\n" + base["Makefile"]}) == "warning"
    assert outcome(base, {"Makefile": "ARGS = tests/unit\n" + base["Makefile"]}) == "clean"


def test_a_script_that_cannot_be_followed_excuses_nothing_that_is_written_beside_it():
    verdict = gate(BASE, {WORKFLOW: workflow("pytest || true", "{ " * 2000 + "a" + "; }" * 2000)})
    assert found(verdict) == ["error masking.ci-weakened"]
    assert [each.path for each in verdict.unchecked] == [WORKFLOW]


@pytest.mark.parametrize(("script", "expected"), [(b"jest || true", "error"), (b"jest --ci", "clean")])
def test_a_byte_that_is_not_utf_8_hides_no_script(script, expected):
    base = {**NODE, "package.json": '{"scripts": {"test": "jest"}}'}
    assert outcome(base, {"package.json": b'{"author": "Ren\xe9", "scripts": {"test": "%s"}}' % script}) == expected
