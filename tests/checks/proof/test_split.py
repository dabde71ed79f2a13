import json

import pytest

from checks.core.finding import Side
from checks.proof.split import files_to_run, split, with_tests_of
from checks.suite.suites import Suites
from tests.memory import change_of

# In each, CODE stands in the part that belongs to the code, and TESTS in the part that belongs to the tests.
MIXED = {
    "pyproject.toml": '[project]\nname = "CODE"\n[tool.pytest.ini_options]\naddopts = [\n"TESTS",\n]\n[tool.x]\n',
    "setup.cfg": "[tool:pytest]\naddopts = TESTS\n\n[metadata]\nname = CODE\n",
    "src/lib.rs": "fn CODE() {\n}\n\n#[cfg(test)]\nmod tests {\n    fn TESTS() {\n    }\n}\n",
    "build.gradle.kts": 'version = "CODE"\ntasks.named<Test>("test") {\n    exclude("TESTS")\n}\n',
    "vite.config.ts": "export default {\n  base: 'CODE',\n  test: {\n    exclude: ['TESTS'],\n  },\n}\n",
    "pom.xml": "<v>CODE</v><plugin>\n<artifactId>maven-surefire-plugin</artifactId><skip>TESTS</skip></plugin>",
    "package.json": json.dumps({"scripts": {"build": "CODE", "test": "TESTS"}, "jest": {"roots": ["TESTS"]}}),
}


def version(path, code, tests):
    return MIXED[path].replace("CODE", code).replace("TESTS", tests)


@pytest.mark.parametrize("path", MIXED)
def test_a_file_of_both_is_split_within(path):
    crossed = with_tests_of(path, version(path, "new_code", "new_tests"), version(path, "old_code", "old_tests"))
    assert [word in crossed for word in ("new_code", "old_tests", "old_code", "new_tests")] == [
        True,
        True,
        False,
        False,
    ]
    base = {path: version(path, "a", "a")}
    assert split(change_of(base, {path: version(path, "b", "a")})).paths == ()
    assert split(change_of(base, {path: version(path, "a", "b")})).partly == (path,)


def test_a_test_file_in_a_folder_named_like_a_helper_runs_alone():
    path, text = "tests/test_utils/test_open.py", "def test_a():\n    assert a()\n"
    change = change_of({path: text}, {path: text + "\n"})
    assert files_to_run(change, Suites(change), split(change), Side.BASE) == (path,)


def test_a_section_that_one_side_lacks_comes_and_goes():
    bare, full = '[project]\nname = "a"\n', version("pyproject.toml", "a", "-x")
    assert "-x" in with_tests_of("pyproject.toml", bare, full)
    assert "pytest" not in with_tests_of("pyproject.toml", full, bare)


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("web/cart.test.js", ("web/cart.test.js",)),
        ("web/__snapshots__/cart.test.js.snap", ("web/cart.test.js",)),
        ("tests/data/new.csv", ()),
        ("tests/data/old.csv", None),
        ("tests/new_helper.py", ()),
        ("test/hooks.js", None),
        ("conftest.py", None),
        ("jest.config.js", None),
        (".mocharc.yml", None),
    ],
)
def test_the_whole_suite_runs_where_any_test_may_be_affected(path, files):
    change = change_of({"web/cart.test.js": "it('adds', () => {});", "tests/data/old.csv": ""}, {path: ";"})
    assert files_to_run(change, Suites(change), split(change), Side.BASE) == files
