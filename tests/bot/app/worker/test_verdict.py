"""A change so large that a worker forks for it, in a clone that fetches blobs meanwhile."""

import json

import pytest

from checks.suite.project import BATCH
from tests.repo import truegreen
from tests.standin import eventually

COUNT = 3 * BATCH
HELPER = "def check(value, expected):\n    assert value == expected\n"


def suite(check):
    """Only the last test changes its meaning, and only its helper, which is not in the change, shows that."""
    files = {}
    for number in range(COUNT):
        line = check if number == COUNT - 1 else "check"
        top = f"# {check}\nfrom tests.checking import check, glance\n\n\n"
        files[f"tests/test_{number:03}.py"] = f"{top}def test_{number}():\n    {line}(f({number}), {number + 1})\n"
    return files


@pytest.mark.parametrize("outage", [False, True], ids=["served", "outage"])
def test_forks_fetch_what_they_lack_and_leave_nothing_running(app, github, outage):
    helpers = f"{HELPER}\n\ndef glance(value, expected):\n    print(value, expected)\n"
    shop = github.repository({**suite("check"), "tests/checking.py": helpers})
    fetch = shop.hold_blob(helpers)
    pull = shop.open(suite("glance"))
    fetch.reached()
    if outage:
        failing = github.fail(f"/git/{shop.full_name}", 500, times=1000)
        fetch.reply = failing.reply
        fetch.end()
        assert "git cannot fetch" in pull.verdict("failure")["output"]["summary"]
        failing.end()
    fetch.end()
    pull.verdict("failure")
    app.settle()
    done = truegreen("check", "--repo", shop.path, "--base", "main", "--head", pull.head, "--format", "json")
    [finding] = json.loads(done.stdout)["findings"]
    assert pull.ids() == [finding["id"]]
    eventually(lambda: not app.gits(shop), "git to end", 30)
