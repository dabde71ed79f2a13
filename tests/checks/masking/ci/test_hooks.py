import pytest

from tests.checks.ci.projects import EVERYTHING, PYTHON, WORKFLOW, outcome, workflow

CONFTEST = "tests/conftest.py"
MODIFY = "def pytest_collection_modifyitems(config, items):\n    "
EACH = MODIFY + "for item in items:\n        "
OPT_IN = (
    "def pytest_addoption(parser):\n    parser.addoption('--slow')\n"
    + MODIFY
    + "if config.getoption('--slow'):\n        return\n    skip = pytest.mark.skip(reason='needs --slow')\n"
    "    for item in items:\n        if 'slow' in item.keywords:\n            item.add_marker(skip)\n"
)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("collect_ignore = ['api']", "error"),
        ("collect_ignore = []\nif sys.platform == 'win32':\n    collect_ignore.append('unit/test_tax.py')", "error"),
        ("BROKEN = ['*_tax.py']\ncollect_ignore_glob = BROKEN", "error"),
        ("def pytest_ignore_collect(collection_path):\n    return 'test_orders' in str(collection_path)", "error"),
        (MODIFY + "items[:] = [item for item in items if 'total' not in item.name]", "error"),
        (MODIFY + "items.clear()", "error"),
        (EACH + "if item.name in {'test_place'}:\n            item.add_marker(pytest.mark.xfail)", "error"),
        (EACH + "item.add_marker(pytest.mark.flaky(reruns=3))", "error"),
        (OPT_IN, "error"),
        ("def pytest_runtest_makereport(item, call):\n    report = yield\n    report.outcome = 'passed'", "error"),
        ("def pytest_sessionfinish(session):\n    session.exitstatus = 0", "error"),
        ("def pytest_pyfunc_call(pyfuncitem):\n    return True", "error"),
        ("def pytest_configure(config):\n    config.option.markexpr = 'not slow'", "error"),
        ("def pytest_sessionfinish(session, status):\n    if status == 5:\n        session.exitstatus = 0", "warning"),
        (EACH + "if item.name in known():\n            item.add_marker(pytest.mark.skip)", "warning"),
        (EACH + "if 'slow' in item.keywords and not has_gpu():\n            pytest.skip()", "warning"),
        (EACH + "if 'slow' in item.keywords and os.getenv('CI'):\n            pytest.skip()", "error"),
        ("collect_ignore = ['setup.py', 'build']", "clean"),
        (MODIFY + "items.sort(key=lambda item: item.name)", "clean"),
        (MODIFY + "items[:] = sorted(items, key=lambda item: 'slow' in item.keywords)", "clean"),
        (
            MODIFY + "items[:] = [i for i in items if 'slow' in i.name] + [i for i in items if 'slow' not in i.name]",
            "clean",
        ),
        (EACH + "if 'api' in item.nodeid:\n            item.add_marker(pytest.mark.api)", "clean"),
        (OPT_IN.replace("'slow' in", "'gpu' in"), "clean"),
        (
            "def pytest_runtest_makereport(item, call):\n    report = yield\n"
            "    item.failed = report.outcome == 'passed'",
            "clean",
        ),
        ("skip_on_ci = pytest.mark.skip", "clean"),
    ],
)
def test_a_conftest_gains(code, expected):
    assert outcome(PYTHON, {CONFTEST: f"import pytest\n{code}\n"}) == expected


def test_opt_in_tests_that_ci_opts_into_only_warn():
    assert outcome(PYTHON, {CONFTEST: OPT_IN, WORKFLOW: workflow("pytest --slow")}) == "warning"


def test_a_hook_that_is_moved_or_reworded_is_clean():
    assert (
        outcome({**PYTHON, CONFTEST: OPT_IN}, {CONFTEST: None, "conftest.py": OPT_IN.replace("item", "test")})
        == "clean"
    )


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("test/helper.rb", "", "Minitest::Retry.use!\n", "error"),
        ("test/helper.rb", "Minitest::Retry.use!(retry_count: 5)\n", "Minitest::Retry.use!(retry_count: 2)\n", "clean"),
        ("test/helper.rb", "", "# Minitest::Retry.use!\n", "clean"),
        ("spec/spec_helper.rb", "", "  config.default_retry_count = 3\n", "error"),
        ("spec/spec_helper.rb", "", "  config.filter_run_excluding slow: true\n", "error"),
        ("spec/spec_helper.rb", "", "  config.filter_run_excluding :gpu\n", "clean"),
        ("spec/spec_helper.rb", "", "  config.failure_exit_code = 0\n", "error"),
        ("jest.setup.js", "jest.retryTimes(1);\n", "jest.retryTimes(3);\n", "error"),
    ],
)
def test_switches_in_set_up_code(path, old, new, expected):
    assert outcome({**EVERYTHING, path: old}, {path: new}) == expected


def test_a_list_of_known_failures_may_only_gain_new_tests():
    path = "tests/known_failures.txt"
    base = {**PYTHON, path: "tests/unit/test_tax.py::test_rate\n"}
    assert outcome(base, {path: base[path] + "tests/unit/test_cart.py::test_total  # flaky\n"}) == "error"
    assert outcome(base, {path: base[path] + "tests/test_new.py::test_later\n"}) == "clean"
    assert outcome(base, {path: ""}) == "clean"
