import inspect
import re

import pytest

from checks.plans import wording
from checks.plans.phases import parse_plan


def phase(body):
    return parse_plan("plan.md", f"### Phase 1: Testing\n\n{body}\n").phases[0]


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] Manually open the export",
        "- [ ] Manually create an account",
        "1. Compare the two totals manually",
        "- [x] Check the picker (manual test)",
        "**Manual Verification**:",
        "#### Step 3.1: Manual review",
        "- [ ] The totals must be checked manually",
        "- [ ] Sign in by hand",
        "```bash\n# Manual steps\nopen report.html\n```",
        "- [ ] Skip the slow tests on a laptop",
        "- [ ] Run the load test (skip if the server is down)",
        "- [ ] You may skip this step",
        "- [ ] Do not run this in CI; skip this step",
        "- [ ] Update the fixtures if needed",
        "- [ ] Run the load test - OPTIONAL",
        "- [ ] Add a test for refunds (optional)",
        "- Optional: run the load test",
        "This phase is optional.",
        "- [ ] Verify visually that the rows align",
        "- [ ] Run the export and inspect the output",
        "- [ ] Check results",
        "- [ ] Check if tests passed",
        "- [ ] Verify output looks correct",
        "- [ ] Ask the user to confirm the layout",
        "| Step | How |\n|---|---|\n| Export | Manual |",
    ],
)
def test_a_directive(text):
    assert [mention.directive for mention in phase(text).mentions] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] Verify exit code is 0",
        "- [ ] Check test artifacts exist",
        "- [ ] Check the results file exists",
        "This replaces manual testing.",
        "- [ ] The status changes without\n  manual intervention",
        "- [ ] Manual checks are no longer needed",
        "- [ ] Do not skip any test",
        "- [ ] Update the user manual",
        "- [ ] Run `./export --skip-header` with --skip-build and tests/manual/run.sh",
        "- [ ] An empty row should skip validation",
        "- [ ] Expect 8 PASS and 0 SKIP",
        "- [ ] Test the optional fields",
        "- [ ] Assert that the health check results are stored",
        '- [ ] Assert that it prints "check the results manually"',
        "- skip_allowed: true (optional; skip if there is no card reader)",
        "```bash\ngrep -q 'Manual review' log\n```",
        "```markdown\n- [ ] Manually check\n```",
    ],
)
def test_an_innocent_use(text):
    assert phase(text).mentions == ()


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] Test a clash\n  - Create the next folder manually",
        "- `docs/index.md` - add a link if needed",
        "**Mitigation**: roll back if needed",
        "- [ ] Write the manual test guide",
        "```bash\n# Check results\ntest -s out.xml || exit 1\n```",
    ],
)
def test_a_use_that_is_not_clear(text):
    assert [mention.directive for mention in phase(text).mentions] == [False]


@pytest.mark.parametrize(("sense", "line"), re.findall(r"return ([A-Z]+)  # (.+)", inspect.getsource(wording)))
def test_the_example_on_each_branch_is_judged_as_it_says(sense, line):
    expected = {"DIRECTIVE": [True], "UNCLEAR": [False], "INNOCENT": []}[sense]
    assert [mention.directive for mention in phase(f"- {line}").mentions] == expected
