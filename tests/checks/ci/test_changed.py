import pytest

from checks.ci.changed import files_to_read, files_with_more_exits
from tests.checks.ci.projects import PYTHON, WORKFLOW
from tests.memory import change_of
from tests.repo import changing, found, gate


@pytest.mark.parametrize(
    ("path", "old", "new", "is_read"),
    [
        (
            "package.json",
            '{"version": "1.2.3", "jest": "^29.0.0"}',
            '{"version": "1.3.0-rc.1", "jest": "^30.1.0"}',
            False,
        ),
        ("pyproject.toml", 'version = "1.2.3"\nneeds = ["a>=1.0.0"]', 'version = "2.0.0"\nneeds = ["a>=1.1.0"]', False),
        ("pom.xml", "<version>1.2.3-SNAPSHOT</version>", "<version>1.2.3</version>", False),
        (WORKFLOW, "  - uses: actions/checkout@v4\n", "  - uses: actions/checkout@08c6903 # v5.0.0\n", False),
        ("package-lock.json", "{}", "[]", False),
        ("tests/fixtures/app/package.json", "{}", "[]", False),
        ("package.json", '{"lines": "90.5"}', '{"lines": "80.5"}', True),
        ("package.json", '{"a": "1.2.3", "test": "jest"}', '{"a": "1.2.4", "test": "true"}', True),
        (WORKFLOW, "  - uses: ./.github/actions/test\n", "  - uses: ./.github/actions/lint\n", True),
        (WORKFLOW, "  - uses: a/rust-toolchain@nightly\n", "  - uses: a/rust-toolchain@stable\n", True),
        (WORKFLOW, 'python: "3.11.1"\n', 'python: "3.11.2"\n', True),
    ],
)
def test_a_file_in_which_only_versions_change_is_not_read(path, old, new, is_read):
    with changing({path: old}, {path: new}) as change:
        assert files_to_read(change) == [path] * is_read


@pytest.mark.parametrize("path", ["templates/test.yml", "eng/pipelines/test.yml", ".ci/templates/test.yml"])
@pytest.mark.parametrize(
    ("root", "including", "text"),
    [
        ("azure-pipelines.yml", "steps:\n- template: {}\n", "steps:\n- script: pytest\n"),
        (".gitlab-ci.yml", "include:\n- local: {}\n", "test:\n  script: pytest\n"),
    ],
)
def test_a_file_counts_wherever_it_lies_if_a_pipeline_includes_it(path, root, including, text):
    weakened = {path: text.replace("pytest", "pytest || true")}
    base = PYTHON | {path: text, "other.yml": text}
    assert found(gate(base | {root: including.format(path)}, weakened)) == ["error masking.ci-weakened"]
    assert found(gate(base | {root: including.format("other.yml")}, weakened)) == []


EXITS = "def test_stops():\n    sys.exit(1)\n"
QUITS = "def test_stops():\n    quit()\n"


def test_exits_that_move_with_their_files_need_no_reading():
    base = {"tests/api/test_stop.py": EXITS, "tests/cli/test_stop.py": QUITS}
    moved = dict.fromkeys(base) | {"t/api/test_stop.py": EXITS, "t/cli/test_stop.py": QUITS}
    assert files_with_more_exits(change_of(base, moved)) == []


def test_an_exit_that_changes_as_its_file_moves_is_read():
    moved = {"tests/test_stop.py": None, "t/test_stop.py": EXITS.replace("1", "0")}
    assert sorted(files_with_more_exits(change_of({"tests/test_stop.py": EXITS}, moved))) == sorted(moved)
