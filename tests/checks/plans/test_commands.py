import pytest

from checks.plans.phases import parse_plan


def phase(body):
    return parse_plan("plan.md", f"### Phase 1: Testing\n\n{body}\n").phases[0]


@pytest.mark.parametrize(
    ("script", "stops"),
    [
        ("pytest || exit 1", True),
        ("set -euo pipefail\nnpm test | tee log", True),
        ("#!/bin/bash -e\ngo test ./...", True),
        ("cd web && \\\n  npx jest || {\n  echo failed\n  exit 1\n}", True),
        ("./run_tests.sh\nstatus=$?\n[ $status -eq 0 ] || exit 1", True),
        ("if ! cargo test; then\n  exit 1\nfi", True),
        ("pytest", False),
        ("python -m pytest  # || exit 1", False),
        ("pytest || true", False),
        ("pytest || exit 0", False),
        ("pytest || { echo failed; }", False),
        ("pytest | tee log || exit 1", False),
        ("set -e\nmake test || echo failed", False),
        ("set -e\nset +e\nbash tests/test_cart.sh", False),
    ],
)
def test_whether_a_failing_test_stops_the_phase(script, stops):
    assert [command.stops for command in phase(f"```bash\n{script}\n```").commands if command.tests] == [stops]
