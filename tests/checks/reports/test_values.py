import pytest

from checks.reports.values import run_verdict_of


@pytest.mark.parametrize(
    ("value", "runs"),
    [
        ("GREEN 3/3", 3),
        ("GREEN 1/1 ×3 consecutive runs", 3),
        ("GREEN 1/1 ×3 consecutive runs Zoë watched", 3),
        ("GREEN 1/1x3", 3),
        ("GREEN 2/2 (3× in a row)", 3),
        ("GREEN 5/5 tests, three clean runs", 3),
        ("GREEN 1/1 in 4 independent runs on staging", 4),
        ("RED 1/1 x 3 SHOP-9", 3),
        ("GREEN 3/3 in one run", 1),
        ("GREEN 2/3 ×3", 0),
        ("GREEN 1/1 ×3 browsers", 1),
        ("GREEN 1/1 (3 workers)", 1),
        ("GREEN 3/3 (2 runs were slow)", 3),
        ("GREEN 3/3, 1920x1080", 3),
        ("BLOCKED", 0),
    ],
)
def test_how_many_runs_a_verdict_says_ended_alike(value, runs):
    assert run_verdict_of(value).runs_alike == runs
