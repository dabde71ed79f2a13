"""A rule, its function and its cases share one name, and each module of a family's `rules` package holds a rule.

More cases of a rule may stand in `test_<rule>_<topic>.md`.
"""

from pathlib import Path

import pytest

import checks
from checks.engine import CATALOGUE


@pytest.mark.parametrize(
    "family", ["additive", "hygiene", "plan", "report", "spec", "tdd", "fixture", "audit", "config"]
)
def test_each_rule_has_a_function_and_a_test_of_its_name(family):
    rules = [rule for rule in CATALOGUE.rules if rule.family == family]
    names = {rule.id.partition(".")[2].replace("-", "_") for rule in rules}
    modules = {path.stem for path in Path(checks.__file__).parent.glob(f"{family}*/rules/[!_]*.py")}
    tests = {path.stem.removeprefix("test_") for path in Path(__file__).parent.glob(f"{family}*/rules/test_*")}
    assert {rule.judge.__name__ for rule in rules} == names <= tests
    assert {rule.judge.__module__.rpartition(".")[2] for rule in rules} == modules
    assert [test for test in tests - names if test.rpartition("_")[0] not in names] == []
