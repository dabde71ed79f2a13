"""A sound plan, and an old one that is full of faults."""

from tests.repo import edited, gate

PATH = ".claude/specs/007_refunds/plans/001_refunds.md"
SOUND = {
    PATH: """
    # Refunds

    ### Phase 1: Implementation
    - [ ] Add the optional reason; skip empty ones if needed

    ### Phase 2: Testing
    - automation_type: automated
    - validation_method: programmatic
    - skip_allowed: false
    - artifact_outputs: [junit.xml]

    Tasks:
    - [ ] Run `pytest || exit 1`
    """
}
OLD = {
    PATH: """
    ### Phase 1: Build
    - [ ] Write the parser

    ### Phase 2: Testing [NOT STARTED]
    - [ ] Manually try the parser on a large file
    - [ ] Run `pytest`
    """
}


def places(verdict):
    return [f"{f.severity.label} {f.rule}:{f.line}" for f in verdict.findings]


def after_edit(old, new):
    return places(gate(SOUND, edited(SOUND, PATH, old, new)))
