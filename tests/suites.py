"""Every test of a parsed file, in the suite model."""

from checks.suite.outline import outline
from checks.suite.reading import read


def read_tests(module):
    return [read(found) for found in outline(module)]
