"""CI's results in place of the independent verdict, and of the regression protocol's re-runs."""

import pytest

from checks.core.config.model import Config, Gate, Patterns
from checks.core.pull import Venue
from checks.core.results import JobEnding
from tests.checks.results.shop import BASE, NEW_TEST, TESTS, green, job, verdict_with
from tests.repo import found

RED = {"ending": JobEnding.RED}


def gated(jobs, **options):
    return verdict_with(jobs, head=NEW_TEST, config=Config(gate=Gate.CI), **options)


@pytest.mark.parametrize(
    ("jobs", "expected"),
    [
        ([green(baby="passed")], []),
        ([green(baby="failed", **RED)], ["error report.gate-red"]),
        ([green(baby="passed", adult="failed", **RED)], ["error report.gate-red"]),
        ([green(baby="passed", **RED)], ["error report.gate-red"]),
        ([green()], ["error report.gate-red"]),
        ([green(baby="flaky")], ["error report.gate-red"]),
        ([green(baby="passed"), job("e2e", problem="It was cancelled.")], ["error report.gate-pending"]),
    ],
)
def test_the_results_are_the_independent_verdict(jobs, expected):
    assert found(gated(jobs), "report") == expected


@pytest.mark.parametrize(
    ("venue", "conclusion"), [(Venue.APP, "action_required"), (Venue.ACTION, "failure"), (Venue.LOCAL, "success")]
)
def test_with_no_results_a_filled_row_does_not_stand_in(venue, conclusion):
    verdict = gated([], base_jobs=[], venue=venue, body="## Run Report\n- **Independent-gate verdict:** GREEN 3/3\n")
    verdict = verdict._replace(findings=tuple(each for each in verdict.findings if "gate" in each.rule))
    assert (len(verdict.findings), verdict.conclusion) == (1, conclusion)


@pytest.mark.parametrize(
    ("jobs", "body", "is_cleared"),
    [
        ([green()], "", True),
        ([green(child="flaky")], "", False),
        ([job(child="skipped", adult="skipped")], "", False),
        ([green(), job("shard 2", problem="It was cancelled.")], "", False),
        ([green(child="failed", **RED)], f"- {TESTS}: GREEN 3/3", False),
        ([job(problem="It has expired.")], f"- {TESTS}: GREEN 3/3", True),
    ],
)
def test_the_results_stand_for_a_rerun(jobs, body, is_cleared):
    head = {TESTS: BASE[TESTS].replace("== 0", "== 0  # free")}
    verdict = verdict_with(jobs, head=head, body=body, config=Config(protected=Patterns(["tests/"])))
    assert found(verdict, "additive") == ([] if is_cleared else ["error additive.line-removed"])
