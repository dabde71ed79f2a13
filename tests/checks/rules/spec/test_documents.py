"""The rules that read a spec alone."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.config.model import Config
from checks.documents.kind import Source
from checks.documents.spec.lint import SPEC as KIND
from checks.documents.spec.parse import parse_spec
from checks.rules.spec import coverage_map, missing_section
from tests.repo import truegreen
from tests.shop import AFS, CASE, CODE, ROWS, SPEC, TEST, WHOLE, changed, said

METADATA = AFS[SPEC][: AFS[SPEC].index("## Test Data")]
TABLE = AFS[SPEC][AFS[SPEC].index("| Case element") : AFS[SPEC].index("\n**Axis 2")]


def lint(*edits, path=SPEC):
    text = AFS[SPEC]
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    faults = KIND.lint(Source(path, text, Config(), lambda _: None))
    return [f"{fault.rule.partition('.')[2]} {fault.subject}{'?' * (fault.at_most < 3)}".strip() for fault in faults]


@pytest.mark.parametrize(
    "edit",
    [
        ("ready-for-automation", "**ready-for-automation**. It was blocked,\n  and is not already-covered."),
        ("ready-for-automation", "✅ `Ready for automation`"),
        (METADATA, "---\ncase_id: CART-7\ntitle: Cart: coupon\nstatus: ready-for-automation\nuser_set: shopper\n---\n"),
        (METADATA, "# Coupon\n**Priority:** 2 · **Status:** ready-for-automation\n\n## User set\nA shopper.\n"),
        (METADATA, "# Coupon\n**User set:** a shopper\n## Status\n**ready-for-automation** — all steps ran.\n"),
        (METADATA, "# Coupon\n| Field | Value |\n|-|-|\n| User set | shopper |\n| Status | ready-for-automation |\n\n"),
        ("**User set**: a signed-in shopper", "**User set:**\n  - a signed-in shopper"),
        ("## Known Defects\nNone.", "## Known Issues & Notes\n- **Status:** fixed"),
        ("## Concrete Handles", "## 5. Stable Selectors (verified live)"),
        ("## Concrete Handles", "## Test Flow & Concrete Handles"),
        ("## Cleanup", "### Cleanup steps"),
        ("### reuse-existing", "### Existing (re-use)"),
        ("### reuse-existing\n- The coupon HALF.", "None required."),
        ("## Coverage Map", "## Test Scope (Coverage Map)"),
        ("## Coverage Map", "## Coverage Map — Axis 1"),
        ("\n**Axis 2**: none.", "**Axis 2**: none."),
        ("**Axis 2**: none.", "## Coverage Map — Axis 2\n| Observable | Why |\n|-|-|\n| Console | |"),
        ("| asserted |", "| ✅ Pass |"),
        ("| asserted |", "| **covered** *(twice)* |"),
        (ROWS[0], f"| Precondition: signed in | — | fixture | n/a | covered |\n| **Part A** | | | | |\n{ROWS[0]}"),
        (TABLE, "| Case element | Coverage |\n|-|-|\n| Open the cart | asserted in step 1 |\n"),
        (
            TABLE,
            "| Step # | Case text | AFS Status | Assertion | Notes |\n|-|-|-|-|-|\n| 1 | Open | asserted | total | |\n",
        ),
        (TABLE, "1. Open the cart → step 1 → asserted\n"),
    ],
)
def test_each_spelling_is_clean(edit):
    assert lint(edit) == []


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (("- **User set**: a signed-in shopper\n", ""), "missing-section user set"),
        (("a signed-in shopper", "TBD"), "missing-section user set"),
        (("- **User set**: a signed-in shopper", "- Signed in as `${TEST_USER}`"), "missing-section user set?"),
        (("### reuse-existing\n- The coupon HALF.", ""), "missing-section test data"),
        (("### reuse-existing\n", ""), "missing-section test data?"),
        ((TABLE, "To do.\n"), "missing-section Coverage Map"),
        (("**Axis 2**: none.", ""), "missing-section Coverage Map?"),
        (("## Concrete Handles", "## Notes"), "missing-section handles"),
        (("## Known Defects\nNone.", "<!--\n## Known Defects\nNone.\n-->"), "missing-section known defects"),
        (("## Known Defects\nNone.", "```\n## Known Defects\nNone.\n```"), "missing-section known defects"),
        (("Empty the cart.", ""), "missing-section cleanup"),
        (("## Cleanup", "### generate-shared-with-cleanup (removed in teardown)"), "missing-section cleanup"),
        (("## Cleanup\n", "- Cleanup: "), "missing-section cleanup?"),
        (("## Cleanup\n", "- One cart is made. **Cleanup:** "), "missing-section cleanup?"),
        (("ready-for-automation", "nearly ready-for-automation"), "status status"),
        (("- **Status**: ready-for-automation\n", ""), "status status"),
        (("ready-for-automation", "defect-found"), "status defect?"),
        (("total text | asserted", "total text | "), "coverage-map Step 1: Open the cart"),
        (("total text | asserted", "total text | TBD"), "coverage-map Step 1: Open the cart"),
        (("total text | asserted", "— | asserted"), "coverage-map Step 1: Open the cart"),
        (("total text | asserted", "total text | we will see"), "coverage-map Step 1: Open the cart?"),
        (("total text | asserted", "— | out-of-scope"), "coverage-map Step 1: Open the cart?"),
    ],
)
def test_each_fault_is_an_error_or_with_a_question_mark_a_warning(edit, fault):
    assert lint(edit) == [fault]


def test_an_extension_needs_its_target_and_its_gap():
    wanted = ["missing-section extension target", "missing-section gap assertions"]
    assert lint(("ready-for-automation", "extend-existing")) == wanted
    prose = "## Extension target\n`a.spec.ts`\n\n**The gap (why it is not covered).** The total.\n\n## Cleanup"
    assert lint(("ready-for-automation", "extend-existing"), ("## Cleanup", prose)) == [f"{wanted[1]}?"]


@pytest.mark.parametrize("status", ["blocked", "already-covered"])
def test_a_spec_that_is_not_to_be_implemented_needs_no_sections(status):
    assert lint((AFS[SPEC], f"# Coupon\n\n**Status:** {status}\n")) == []


@pytest.mark.parametrize("name", ["l0_a-b_7.md", "lcritical_a_b_CART-7.md", "lp1_a_CART-T7.md", "lextend_a_ad-hoc.md"])
def test_known_names(name):
    assert lint(path=f"test-specs/cart/{name}") == []
    assert lint(path=f"test-specs/cart/{name.partition('_')[2]}"[:-3] + " copy.md") == ["name"]


def test_lint_takes_the_specs_of_a_folder_and_leaves_cases_and_notes(repo):
    faulty = changed(AFS, (SPEC, "Empty the cart.", ""))
    repo.write(CASE | faulty | {"test-specs/cart/_surface.md": faulty[SPEC], "test-specs/README.md": "# Specs\n"})
    done = truegreen("lint", "test-specs", "--format", "json", cwd=repo.path)
    findings = [(f["rule"], f["path"], f["line"]) for f in json.loads(done.stdout)["findings"]]
    assert (done.returncode, findings) == (1, [("spec.missing-section", SPEC, 6)])


def test_an_old_fault_is_charged_only_to_the_change_that_implements_the_spec():
    faulty = changed(AFS, (SPEC, "Empty the cart.", ""))
    assert said(CASE | faulty, changed(faulty, (SPEC, "# Redeem", "# Use")), "spec") == []
    assert said(CASE | faulty, {SPEC: None, SPEC.replace("l2_", "l1_"): faulty[SPEC]}, "spec") == []
    assert said(CASE | faulty, CODE, "spec") == ["error missing-section"]
    assert said(CASE | faulty | CODE, changed(CODE, (TEST, "cart.open()", "cart.visit()")), "spec") == []


@pytest.mark.parametrize("status", ["blocked", "already-covered", "un-automatable", "out-of-scope-by-author"])
def test_a_status_that_forbids_a_test(status):
    files = changed(WHOLE, (SPEC, "ready-for-automation", status))
    assert said(CASE, files, "spec") == ["error status"]
    assert said(CASE, {SPEC: files[SPEC]}, "spec") == []


def test_a_covered_case_may_lend_its_tag_to_the_covering_test():
    covered = {"test-specs/cart/lcovered_half_CART-8.md": "# Half\n\n**Status:** already-covered\n"}
    assert said(CASE | WHOLE, covered | changed(CODE, (TEST, "@CART-7", "@CART-7 @CART-8")), "spec") == []


def test_a_defect_needs_its_ticket_and_its_handling():
    files = changed(WHOLE, (SPEC, "ready-for-automation", "defect-found"))
    told = ["CART-7 shows a wrong notice.", "BUG-3: a wrong notice.", "BUG-3: a wrong notice. Assert it softly."]
    verdicts = [said(CASE, changed(files, (SPEC, "Defects\nNone.", f"Defects\n{text}")), "spec") for text in told]
    assert verdicts == [["error status"], ["error status"], []]


@given(st.lists(st.sampled_from([*AFS[SPEC].splitlines(keepends=True), "---\n", "|", "  a:\n", "**", "\n", "> "])))
def test_any_shuffle_of_a_spec_gives_findings_on_its_lines(parts):
    text = "".join(parts)
    spec = parse_spec(SPEC, text)
    for fault in (*missing_section.faults(spec), *coverage_map.faults(spec)):
        assert 1 <= fault.line <= text.count("\n") + 1
