from tests.checks.tdd.rules.fees import after_run


def test_a_red_that_passes_blocks():
    assert [(found.rule, found.blocks) for found in after_run("RED", passed=True)] == [("tdd.red-passed", True)]


def test_a_red_that_fails_is_clean():
    assert after_run("RED", passed=False) == []
