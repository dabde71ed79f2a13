"""A rule, its module and its cases share one name, and a family's package holds nothing else.

More cases of a rule may stand in `test_<rule>_<topic>.md`.
"""

from pathlib import Path

import pytest

import checks
from checks.engine import CATALOGUE


@pytest.mark.parametrize(
    "family", ["additive", "hygiene", "plan", "report", "spec", "tdd", "fixture", "audit", "config"]
)
def test_each_rule_has_a_module_and_a_test_of_its_name(family):
    names = {rule.id.partition(".")[2].replace("-", "_") for rule in CATALOGUE.rules if rule.family == family}
    modules = {path.stem for path in Path(checks.__file__).parent.glob(f"{family}*/rules/[!_]*.py")}
    tests = {path.stem.removeprefix("test_") for path in Path(__file__).parent.glob(f"{family}*/rules/test_*")}
    assert modules == names <= tests
    assert [test for test in tests - names if test.rpartition("_")[0] not in names] == []
