import pytest

from tests.checks.hygiene.rules.settings import NAMED, config, scripts
from tests.shop import CASE, said

RAIL = "['playwright-testrail-reporter']"
POSTS = "export default class { async onEnd() { %s await fetch(this.url); } }"


@pytest.mark.parametrize(
    ("head", "ungated"),
    [
        (config(f"[{RAIL}]"), True),
        (config(f"process.env.CI ? [] : [{RAIL}]"), True),
        (config(f"[...(!process.env.NO_SYNC ? [{RAIL}] : [])]"), True),
        (config("[['own', { apiKey: process.env.KEY }]]"), True),
        (config("[['./own.ts']]") | {"own.ts": POSTS % ""}, True),
        (config("[]") | scripts(test="pytest --testrail"), True),
        (config(f"onCi ? [{RAIL}] : []", "const onCi = !!process.env.CI;"), False),
        (config(f"[process.env.TMS_SYNC === '1' && {RAIL}].filter(Boolean)"), False),
        (
            config(
                "reporters",
                f"const reporters = [];\nif (process.env.CI || process.env.TMS_SYNC) reporters.push({RAIL});",
            ),
            False,
        ),
        (config("[['playwright-testrail-reporter', { enabled: !!process.env.CI }]]"), False),
        (config("[['./own.ts']]") | {"own.ts": POSTS % "if (!process.env.CI) return;"}, False),
        ({".github/workflows/e2e.yml": "jobs:\n  e2e:\n    steps:\n      - run: pytest --testrail\n"}, False),
    ],
)
def test_a_reporter_that_posts_is_behind_a_variable(head, ungated):
    assert said(CASE | config("[]"), head, "hygiene", NAMED) == ["error reporter-ungated"] * ungated


def test_losing_the_gate_counts_and_an_old_ungated_reporter_does_not():
    gated, bare = config(f"process.env.CI ? [{RAIL}] : []"), config(f"[{RAIL}]")
    assert said(CASE | gated, bare, "hygiene") == ["error reporter-ungated"]
    assert said(CASE | bare, config(f"[{RAIL}]", "// edited"), "hygiene") == []
