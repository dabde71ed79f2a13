"""Tests read from a few lines of Python, for testing one step of the judge on plain values."""

from textwrap import dedent, indent

from checks.masking.matching.claim import Profile
from checks.suite.suites import Suites
from tests.memory import change_of
from tests.suites import read_tests

PATH = "tests/test_a.py"


def in_file(source):
    """The tests of a whole file."""
    return read_tests(Suites(change_of({}, {PATH: f"import pytest, sys\n{dedent(source)}\n"})).head.module(PATH))


def profile(body):
    """The one test that has this body."""
    (test,) = in_file(f"def test_a():\n{indent(body, '    ')}")
    return Profile(test)


def claim(expression):
    """The one check in asserting an expression."""
    (found,) = profile(f"assert {expression}").claims
    return found
