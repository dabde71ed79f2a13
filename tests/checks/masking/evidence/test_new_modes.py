"""A guard that holds only in a mode which the change adds to CI."""

import pytest

from tests.repo import judged

WORKFLOW = ".github/workflows/ci.yml"
JOB = "  {}:\n    runs-on: ubuntu-latest\n    steps:\n      - run: pytest\n"
CLOCK = "tests/test_clock.py"
ONE_JOB = {
    WORKFLOW: "on: [push, pull_request]\njobs:\n" + JOB.format("test"),
    CLOCK: "import os\nimport pytest\n\ndef test_tick():\n    assert tick() == 1\n",
}


def in_ci(setting, job=""):
    """A variable for a new job, or else for the only one."""
    return {WORKFLOW: ONE_JOB[WORKFLOW] + (job and JOB.format(job)) + f"        env:\n          {setting}\n"}


NEW_JOB = in_ci("TARGET: wasm", "wasm")
SETS_IT = {"tests/conftest.py": 'import os\nos.environ["TARGET"] = "wasm"\n'}


@pytest.mark.parametrize(
    ("guard", "files", "expected"),
    [
        ('os.environ.get("TARGET") == "wasm"', NEW_JOB, "warning"),
        ('os.getenv("TARGET")', NEW_JOB, "warning"),
        ('"TARGET" in os.environ', NEW_JOB, "warning"),
        ('os.getenv("TARGET")', {}, "error"),
        ('os.getenv("TARGET")', in_ci("TARGET: wasm"), "error"),
        ('os.getenv("TARGET")', NEW_JOB | SETS_IT, "error"),
        ('os.getenv("TARGET") != "wasm"', NEW_JOB, "error"),
        ('os.getenv("TARGET") or slow()', NEW_JOB, "error"),
        ('os.getenv("TARGET", "wasm") == "wasm"', NEW_JOB, "error"),
        ('os.getenv("HOME")', in_ci("HOME: /srv", "elsewhere"), "error"),
    ],
)
def test_a_guard_for_a_new_mode_only_warns_if_the_old_runs_keep_the_test(guard, files, expected):
    skip = (CLOCK, "def test_tick", f'@pytest.mark.skipif({guard}, reason="no clock")\ndef test_tick')
    assert judged(ONE_JOB, skip, files) == [f"{expected} masking.skip-added"]
