import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.documents.plan.fields import Name
from checks.documents.plan.phases import parse_plan
from checks.documents.plan.titles import Topic, title_of


def phase(body):
    return parse_plan("plan.md", f"### Phase 1: Testing\n\n{body}\n").phases[0]


@pytest.mark.parametrize(
    ("heading", "topic"),
    [
        ("Phase 3: Testing", Topic.TESTING),
        ("Phase 3A: Add Unit Tests [NOT STARTED]", Topic.TESTING),
        ("Phase 2.5 — Smoke-test the export", Topic.TESTING),
        ("Phase 3 (OPTIONAL): Regression Tests", Topic.TESTING),
        ("✅ PHASE 0: **Verify and Test**", Topic.TESTING),
        ("Phases 4-5: Testing/Documentation", Topic.TESTING),
        ("Phase 2: Test flag parsing", Topic.TESTING),
        ("Phase 6: QA", Topic.TESTING),
        ("Phase 4: Final Verification", Topic.VALIDATION),
        ("Phase 4: Update the index and validate links", Topic.VALIDATION),
        ("Phase 1 Testing", Topic.NOTE),
        ("Phase 2: Add Input Validation", Topic.OTHER),
        ("Phase 2: Add Test Mode Flag", Topic.OTHER),
        ("Phase 2: Fix test_cart.sh and CartTest.java", Topic.OTHER),
        ("Phase 2: Create /test Command", Topic.OTHER),
        ("Phase 2: Build [COMPLETE - tests pass]", Topic.OTHER),
        ("Phase 2: Build ✅ done, tests pass", Topic.OTHER),
        ("Phase 2: Use the latest contest data", Topic.OTHER),
    ],
)
def test_what_a_title_is_about(heading, topic):
    assert title_of(heading).topic is topic


@pytest.mark.parametrize("heading", ["Testing Strategy", "Phase-Level Testing", "Fix Phase 3 Test Failures"])
def test_other_headings_are_no_phases(heading):
    assert title_of(heading) is None


def test_samples_and_second_tellings_are_no_test_phases():
    plan = parse_plan(
        "plan.md",
        "## Steps\n### Phase 1: Build\n```md\n### Phase 9: Testing\n```\n"
        "### Phase 2: Testing\n#### Phase 2.1: Unit Tests\n"
        "## Success Criteria\n### Phase 2: Testing\n",
    )
    assert [(found.line, found.tests) for found in plan.phases] == [(2, False), (6, True), (9, False)]


@pytest.mark.parametrize(
    "text",
    [
        "- automation_type: automated\n- artifact_outputs: [a.xml, b.log]",
        "**Metadata**:\n* **automation_type**: automated (all of it)\n* **artifact_outputs:** `[a.xml, b.log]`",
        '- `automation_type: automated` - all of it\n- `artifact_outputs`: ["a.xml", "b.log"]',
        "**Automation Type**: Automated\n**Artifact Outputs**:\n- `a.xml`\n- b.log",
        "- automation_type: automated\n- artifact_outputs:\n  - a.xml\n  - b.log\n- Run it",
        '```yaml\nautomation_type: "automated"  # always\nartifact_outputs:\n- a.xml\n- b.log\nother: 1\n```',
        "```bash\nautomation_type: automated\nartifact_outputs: [\n  a.xml,\n  b.log,\n]\n```",
        "| Field | Value |\n|---|---|\n| `automation_type` | automated |\n| artifact_outputs | [a.xml, b.log] |",
        "automation_type: automated, artifact_outputs: [a.xml, b.log]",
    ],
)
def test_each_spelling_of_the_fields(text):
    automation, artifacts = phase(text).fields
    assert (automation.name, automation.words) == (Name.AUTOMATION, ("automated",))
    assert (artifacts.name, artifacts.entries) == (Name.ARTIFACTS, ("a.xml", "b.log"))


@pytest.mark.parametrize(
    "text",
    [
        "- [ ] Runs unattended (automation_type: automated)",
        "**Validation Method**: read the diff",
        "- \u017fkip_allowed: false",
        "<!-- automation_type: automated -->",
        "```markdown\n- automation_type: manual\n```",
        "```bash\ncat > plan.md <<END\n- automation_type: manual\nEND\n```",
    ],
)
def test_what_only_mentions_a_field(text):
    assert phase(text).fields == ()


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


PIECES = [
    *[
        "\n",
        "\n\n",
        "\r",
        "- [ ] ",
        "- ",
        "  ",
        "```",
        "```yaml\n",
        "`",
        "**",
        "|",
        "\n|-|-|\n",
        "<!--",
        "-->",
        "#",
        "(",
        '"',
    ],
    *[
        "\n## Phase 1: Testing\n",
        "manual",
        " skip ",
        "optional",
        "pytest",
        "skip_allowed: ",
        "artifact_outputs:",
        "[",
        "true",
    ],
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_lines_that_lie_within_it(body):
    text = f"# Phase 0: Tests\n{body}"
    for found in parse_plan("plan.md", text).phases:
        assert all(
            found.line <= part.line <= text.count("\n") + 1 for part in found.fields + found.mentions + found.commands
        )
