"""A test that goes with the commit which brought it."""

import pytest

from checks.engine import judge
from tests.repo import edited, found

ROUTES = "tests/test_routes.py"
ROUTER = {
    "router.py": 'def _pattern():\n    return "[a-z]"\n',
    "log.py": 'def prefix():\n    return "app"\n',
    ROUTES: 'def test_word(client):\n    assert client.fetch("/a").status == 200\n',
}
DIGITS = 'def test_digit(client):\n    assert client.fetch("/7").text == "seven"\n'
WITH_DIGITS = edited(
    ROUTER, ("router.py", "a-z", "a-z0-9"), ("log.py", "app", "web"), {ROUTES: ROUTER[ROUTES] + DIGITS}
)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (ROUTER, "warning"),
        ({**ROUTER, "router.py": WITH_DIGITS["router.py"]}, "error"),
        (edited(ROUTER, ("router.py", "a-z", "0-9a-z")), "error"),
    ],
    ids=["all of it", "the subject stays", "the subject is only reworded"],
)
def test_a_test_that_goes_with_a_revert_only_warns_if_the_whole_commit_is_undone(repo, head, expected):
    repo.commit(ROUTER)
    feature = repo.commit(WITH_DIGITS)
    repo.commit(head, f"Revert digits\n\nThis reverts commit {feature}.")
    assert found(judge(repo.change(feature)), "masking") == [f"{expected} masking.test-removed"]
