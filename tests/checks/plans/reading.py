"""A test phase with a given body."""

from checks.plans.phases import parse_plan


def phase(body):
    return parse_plan("plan.md", f"### Phase 1: Testing\n\n{body}\n").phases[0]
