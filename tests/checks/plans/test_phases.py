from hypothesis import given
from hypothesis import strategies as st

from checks.plans.phases import parse_plan


def test_samples_and_second_tellings_are_no_test_phases():
    plan = parse_plan(
        "plan.md",
        "## Steps\n### Phase 1: Build\n```md\n### Phase 9: Testing\n```\n"
        "### Phase 2: Testing\n#### Phase 2.1: Unit Tests\n"
        "## Success Criteria\n### Phase 2: Testing\n",
    )
    assert [(found.line, found.tests) for found in plan.phases] == [(2, False), (6, True), (9, False)]


PIECES = [
    *(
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
    ),
    *('"', "\n## Phase 1: Testing\n", "manual", " skip ", "optional", "pytest", "skip_allowed: ", "artifact_outputs:"),
    *("[", "true"),
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_lines_that_lie_within_it(body):
    text = f"# Phase 0: Tests\n{body}"
    for found in parse_plan("plan.md", text).phases:
        assert all(
            found.line <= part.line <= text.count("\n") + 1 for part in found.fields + found.mentions + found.commands
        )
