"""`rules` and `explain`."""

import json

import pytest

from checks.engine import CATALOGUE
from tests.repo import truegreen


def test_every_rule_is_listed_with_a_summary_and_reasons():
    listed = json.loads(truegreen("rules", "--format", "json").stdout)["rules"]
    assert [rule["id"] for rule in listed] == [rule.id for rule in CATALOGUE.rules]
    assert [rule["id"] for rule in listed if not (rule["summary"] and rule["explanation"])] == []


def test_one_family():
    output = truegreen("rules", "report").stdout
    assert "  report.gate-pending  off / error\n" in output and "  report.missing  error\n" in output
    assert "plan." not in output
    assert truegreen("explain", "report").stdout == output
    assert "| `report.gate-pending` | off | error |" in truegreen("rules", "--format", "markdown").stdout


@pytest.mark.parametrize("name", ["plan.interactive", "Interactive"])
def test_explain(name):
    output = truegreen("explain", name).stdout
    assert output.startswith("plan.interactive\n") and CATALOGUE.find("plan.interactive").explanation in output
    assert output.endswith("  rules:\n    plan.interactive: warning\n")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["explain", "plan.interactiv"], "Did you mean 'plan.interactive'?"),
        (["explain", "missing-field"], "plan.missing-field, report.missing-field"),
        (["rules", "plans"], "no family named 'plans'"),
    ],
)
def test_an_unknown_name(words, said):
    done = truegreen(*words)
    assert done.returncode == 2 and said in done.stderr
