import pytest

from checks.plans.fields import FieldName
from checks.plans.phases import parse_plan


def phase(body):
    return parse_plan("plan.md", f"### Phase 1: Testing\n\n{body}\n").phases[0]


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
    assert (automation.name, automation.words) == (FieldName.AUTOMATION, ("automated",))
    assert (artifacts.name, artifacts.entries) == (FieldName.ARTIFACTS, ("a.xml", "b.log"))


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
