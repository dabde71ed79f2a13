import pytest

from checks.plans.titles import Topic, title_of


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
