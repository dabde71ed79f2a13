import pytest

from tests.checks.tdd.rules.fees import after_run


@pytest.mark.parametrize("phase", ["GREEN", "REFACTOR"])
def test_a_failure_blocks_and_shows_the_output(phase):
    (found,) = after_run(phase, passed=False)
    assert (found.rule, found.blocks, found.evidence) == ("tdd.green-failed", True, ("1 failed",))


@pytest.mark.parametrize("phase", ["GREEN", "REFACTOR"])
def test_a_pass_is_clean(phase):
    assert after_run(phase, passed=True) == []
