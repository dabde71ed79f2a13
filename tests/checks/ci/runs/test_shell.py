"""Whether a script passes a failure on. The shell itself is the judge of the model."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks.ci.model import Dialect
from checks.ci.runs.shell.flow import calls_of
from checks.ci.runs.shell.parse import parse_powershell, parse_shell
from checks.ci.runs.shell.words import split
from tests.checks.ci.projects import PYTHON, after_command, outcome

SWALLOWING = [
    "pytest || true",
    "pytest || :",
    "pytest || echo 'tests failed'",
    "pytest || exit 0",
    "(cd . && pytest) || true",
    "set +e\npytest\necho done",
    "set +e\npytest\nexit 0",
    "pytest | tee log.txt",
    "pytest 2>&1 | tee log.txt",
    "pytest &",
    "! pytest",
    "pytest && echo ok\necho done",
    "if pytest; then echo ok; else echo bad; fi",
    "if false; then pytest; fi",
    "exit 0\npytest",
    "trap 'exit 0' EXIT\npytest",
    "run() { pytest || return 0; }\nrun",
    "# pytest",
    "echo pytest",
]
PASSING_ON = [
    "pytest -q",
    "pytest || exit 1",
    "pytest || exit $?",
    "pytest || { echo failed; exit 1; }",
    "pytest || (echo failed && false)",
    "pytest && echo ok",
    "set -o pipefail\npytest | tee log.txt",
    "pytest | tee log.txt\nexit ${PIPESTATUS[0]}",
    "set +e\npytest\ncode=$?\necho done\nexit $code",
    'pytest || failed=1\necho done\nif [ "$failed" = 1 ]; then exit 1; fi',
    'pytest || failed=1\n[ -z "$failed" ]',
    "if ! pytest; then echo bad; exit 1; fi",
    "if pytest; then echo ok; else exit 2; fi",
    "pytest &\nwait $!",
    "run() { pytest; }\nrun",
    "out=$(pytest)\necho $out",
    "rm -r missing 2>/dev/null || true\npytest",
    "for dir in tests/unit tests/api; do pytest $dir; done",
]


@pytest.mark.parametrize("script", SWALLOWING)
def test_a_swallowed_failure_blocks(script):
    assert after_command("pytest", script) == "error"


@pytest.mark.parametrize("script", PASSING_ON)
def test_a_failure_that_is_passed_on_is_clean(script):
    assert after_command("pytest", script) == "clean"


def really_fails(script, folder):
    stand_in = "pytest() { return 1; }\n"
    return subprocess.run(["bash", "-ec", stand_in + script], cwd=folder, capture_output=True).returncode != 0


@pytest.mark.parametrize("script", SWALLOWING + PASSING_ON)
def test_bash_agrees_with_the_examples(script, tmp_path):
    assert really_fails(script, tmp_path) == (script in PASSING_ON)


def joined(parts):
    forms = ["{} && {}", "{} || {}", "{{ {}; {}; }}", "{{ {}; }} | {{ {}; }}", "if {}; then {}; fi", "( {}; {} )"]
    return st.builds(str.format, st.sampled_from(forms), parts, parts)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.recursive(st.sampled_from(["pytest", "true", "echo ok", "set +e", "set -o pipefail"]), joined, max_leaves=5))
def test_a_failure_that_bash_passes_on_is_never_called_swallowed(script):
    calls = calls_of(parse_shell(script), Dialect.ERREXIT, "", {})
    if calls and all(call.bypass for call in calls):
        assert not really_fails(script, None)


@pytest.mark.parametrize(
    "script",
    [
        "pytest || pytest",
        "pytest || pytest --last-failed",
        "for i in 1 2 3; do pytest && break; done",
        "until pytest; do sleep 1; done",
        "retry pytest",
    ],
)
def test_another_attempt_blocks(script):
    assert after_command("pytest", script) == "error"


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("run-tests.sh", "set -e\npytest\necho done\n", "pytest\necho done\n", "error"),
        ("run-tests.sh", "#!/bin/sh -e\npytest\necho done\n", "#!/bin/sh\nset -eu\npytest\necho done\n", "clean"),
        ("bin/test", "#!/usr/bin/env bash\npytest\n", "#!/usr/bin/env bash\npytest\nexit 0\n", "error"),
        ("test.ps1", "pytest\nif ($LASTEXITCODE -ne 0) { exit 1 }\ntwine check\n", "pytest\ntwine check\n", "error"),
        ("test.ps1", "& pytest\n", "& pytest\nexit 0\n", "error"),
        ("test.ps1", "& pytest\n", "& pytest\nWrite-Host done\nexit $LASTEXITCODE\n", "clean"),
        ("test.ps1", "pytest\n", "if ($IsLinux) {\n  pytest\n}\nif ($IsMacOS) {\n  brew list\n}\n", "clean"),
        ("test.cmd", "pytest || exit /b 1\ntwine check\n", "pytest\ntwine check\n", "error"),
        ("test.ps1", "Push-Location $suite\npytest\n", "pytest tests/unit\n", "clean"),
        ("profile.sh", "pytest\n", "pytest || true\n", "warning"),
    ],
)
def test_scripts(path, old, new, expected):
    assert outcome({**PYTHON, path: old}, {path: new}) == expected


def test_words_are_expanded_as_far_as_they_are_known():
    variables = {"FLAGS": "-x  -q", "EMPTY": ""}
    line = """run $FLAGS "$FLAGS" '$FLAGS' $EMPTY ${UNSET:-tests} a\\ b "$@" $OTHER"""
    assert split(line, variables, ["1", "2"]) == [
        *("run", "-x", "-q", "-x  -q", "$FLAGS", "tests", "a b", "1", "2", "⟨OTHER⟩")
    ]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from([*"(){}[]|&;'\"`$!=\\\n ", "if", "then", "fi", "for", "do", "done", "case", "in", "x", "exit"])
    )
)
def test_no_text_breaks_the_readers(pieces):
    for parse in (parse_shell, parse_powershell):
        calls = calls_of(parse(" ".join(pieces)), Dialect.PLAIN, "", {})
        assert all(call.words for call in calls)
