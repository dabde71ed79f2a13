"""Tests share one reading of their hooks and fixtures. Nothing of one test may leak through it into another."""

import itertools

from checks.suite.condition import ALWAYS, NEVER
from checks.suite.outline import outline
from checks.suite.reading import read
from checks.suite.suites import Suites
from tests.repo import changing

PATH = "tests/test_till.py"
SOURCE = """
    import pytest

    @pytest.fixture
    def till():
        assert opened()

    @pytest.fixture
    def printer():
        pytest.skip("no paper")

    def test_skips(till):
        pytest.skip("later")
        assert first()

    def test_sells(till):
        assert second()

    def test_prints(printer):
        assert third()

    def test_prints_again(printer):
        assert fourth()

    class Base:
        def setup_method(self):
            self.ready()

        def test_pays(self):
            assert paid()

    class TestCash(Base):
        def ready(self):
            assert drawer()

    class TestCard(Base):
        def ready(self):
            assert terminal()
    """
EXPECTED = {
    "test_skips": (NEVER, ["opened()", "first()"]),
    "test_sells": (ALWAYS, ["opened()", "second()"]),
    "test_prints": (NEVER, ["third()"]),
    "test_prints_again": (NEVER, ["fourth()"]),
    "TestCash > test_pays": (ALWAYS, ["drawer()", "paid()"]),
    "TestCard > test_pays": (ALWAYS, ["terminal()", "paid()"]),
}


def test_each_test_gets_its_own_hooks_whichever_was_read_before():
    with changing({}, {PATH: SOURCE}) as change:
        module = Suites(change).head.module(PATH)
        tests = [found for found in outline(module) if read(found).title in EXPECTED]
        assert len(tests) == len(EXPECTED)
        for pair in itertools.product(tests, repeat=2):
            module._memo.clear()
            for test in map(read, pair):
                assert (test.runs, [check.written for check in test.checks]) == EXPECTED[test.title]
