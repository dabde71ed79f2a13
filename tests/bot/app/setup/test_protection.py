import pytest

from bot.app.setup.protection import required, ruleset

REPOSITORY = {"full_name": "acme/shop", "html_url": "https://github.com/acme/shop"}
OURS = 7


def rule(**check):
    return [{"type": "required_status_checks", "parameters": {"required_status_checks": [check]}}]


def classic(level="everyone", **more):
    return {"protection": {"required_status_checks": {"enforcement_level": level, **more}}}


@pytest.mark.parametrize(
    ("branch", "rules", "state", "words"),
    [
        ({}, ruleset(OURS)["rules"], "ok", "from this App"),
        (classic(checks=[{"context": "truegreen", "app_id": OURS}]), [], "ok", "from this App"),
        (classic(contexts=["truegreen"]), ruleset(OURS)["rules"], "ok", "from this App"),
        ({}, rule(context="truegreen"), "warning", "any source"),
        (classic(contexts=["truegreen"]), [], "warning", "any source"),
        (classic(checks=[{"context": "truegreen", "app_id": None}]), [], "warning", "any source"),
        (classic(checks=[{"context": "truegreen", "app_id": -1}]), [], "warning", "any source"),
        ({}, ruleset(8)["rules"], "failed", "another App (8)"),
        ({}, ruleset(8)["rules"] + ruleset(OURS)["rules"], "failed", "another App (8)"),
        ({}, [], "failed", "does not require"),
        ({}, [{"type": "deletion"}, *rule(context="build", integration_id=OURS)], "failed", "does not require"),
        (classic("off", contexts=["truegreen"]), [], "failed", "does not require"),
    ],
)
def test_whether_a_branch_requires_the_check(branch, rules, state, words):
    found = required(REPOSITORY, {"name": "main", **branch}, rules, OURS)
    assert (found.state, words in found.message) == (state, True)
    assert ("https://github.com/acme/shop/settings/rules" in found.fix) == (state != "ok")
