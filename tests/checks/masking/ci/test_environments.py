import pytest

from checks.core.finding import Side
from checks.masking.ci.environments import CiEnvironments
from tests.repo import changing

TEST = "tests/test_cart.py"
TWO_JOBS = """
    on: pull_request
    jobs:
      quick:
        runs-on: windows-latest
        steps:
          - run: pytest -m "not slow and not gpu"
      thorough:
        runs-on: ubuntu-latest
        env: {DATABASE: postgres}
        steps:
          - run: pytest -m slow
          - run: pytest -m gpu || true
    """
OPT_IN = """
    import pytest

    def pytest_collection_modifyitems(config, items):
        for item in items:
            if "slow" in item.keywords and not config.getoption("--slow"):
                item.add_marker(pytest.mark.skip)
    """


def environments(files, tags):
    with changing({TEST: "def test_total(): ...\n", **files}, {"README.md": "Hello\n"}) as change:
        found = CiEnvironments(change).of(Side.HEAD, TEST, tags)
    return found and [(each.system, dict(each.variables)) for each in found]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ([], [("windows", {"RUNNER_OS": "Windows"})]),
        (["slow"], [("linux", {"RUNNER_OS": "Linux", "DATABASE": "postgres"})]),
        (["gpu"], []),
    ],
)
def test_a_test_runs_in_the_jobs_that_take_its_tags_and_can_fail(tags, expected):
    assert environments({".github/workflows/ci.yml": TWO_JOBS}, tags) == expected


def test_settings_stand_for_a_run_where_there_is_no_ci():
    settings = {"pytest.ini": "[pytest]\naddopts = -m 'not slow'\n"}
    assert environments(settings, []) == [("", {})]
    assert environments(settings, ["slow"]) == []


def test_a_hook_leaves_out_its_mark():
    files = {"pytest.ini": "[pytest]\n", "conftest.py": OPT_IN}
    assert environments(files, ["fast"]) == [("", {})]
    assert environments(files, ["slow"]) == []


def test_nothing_is_known_with_no_ci_and_no_settings():
    assert environments({}, ["slow"]) is None
