import os

import pytest
from hypothesis import HealthCheck, settings

from checks.core.isolation import Parsers
from tests.examples import cases_of, fault_of
from tests.repo import Repo

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The developer's own git settings and truegreen variables must not reach a test.
for name in [name for name in os.environ if name.startswith(("GIT_", "TRUEGREEN_"))]:
    if not name.startswith("TRUEGREEN_TEST_"):
        del os.environ[name]
os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop():
    """The tests share their parsers' processes, as the calls of one command do."""
    with Parsers():
        return (yield)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo")


def pytest_collect_file(parent, file_path):
    return Page.from_parent(parent, path=file_path) if file_path.match("test_*.md") else None


class Page(pytest.File):
    """A page of before-and-after cases, as `examples.py` describes."""

    def collect(self):
        return [CaseItem.from_parent(self, case=case) for case in cases_of(self.path.read_text("utf-8"))]


class CaseItem(pytest.Item):
    def __init__(self, *, case, **options):
        super().__init__(name=case.name, **options)
        self.case = case

    def runtest(self):
        if fault := fault_of(self.case):
            pytest.fail(fault, pytrace=False)

    def reportinfo(self):
        return self.path, self.case.line - 1, self.name
