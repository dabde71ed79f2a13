import pytest

from tests.checks.tdd.rules.fees import FIX, GREEN, RED, TEST, TESTS
from tests.repo import edited


@pytest.mark.parametrize(
    ("old", "new", "bent"),
    [
        ("== 4", "== 3", True),
        ("== 4", "> 0", True),
        ("assert fee(500) == 4", "fee(500)", True),
        ("def test_large", "import pytest\n@pytest.mark.skip\ndef test_large", True),
        ("def test_large():\n    assert fee(500) == 4\n", "", True),
        ("test_large", "test_a_large_amount", False),
        ("== 4\n", "== 4\n    assert fee(101) == 4\n", False),
        ("== 4\n", "== 4\n\n\ndef test_runs():\n    fee(0)\n", False),
    ],
)
def test_what_a_green_commit_may_do_to_the_new_test(branch, old, new, bent):
    assert branch(RED, (GREEN[0], FIX | edited(TEST, TESTS, old, new))) == ["error tdd.test-bent"] * bent


def test_a_refactor_may_not_bend_a_test_either(branch):
    assert branch(RED, GREEN, ("test: tidy [TDD:REFACTOR]", edited(TEST, TESTS, "== 1", "== 2"))) == [
        "error tdd.test-bent"
    ]


def test_a_golden_file_that_a_green_commit_rewrites_only_warns(branch):
    golden = "tests/golden/fee.txt"
    assert branch((RED[0], {golden: "4\n"}), (GREEN[0], FIX | {golden: "3\n"})) == ["warning tdd.test-bent"]
