import json

from tests.repo import edited, truegreen

PATH = "test-specs/cart/coupon.md"
FAULTY = """
    # Redeem a coupon
    - **User set**: a signed-in shopper
    - **Status**: ready-for-automation
    ## Test Data
    None required.
    ## Coverage Map
    | Case element | Expected result | Covered by | Asserted where | Disposition |
    |---|---|---|---|---|
    | Step 1: Open the cart | The total reads 40 | step 1 | total text | TBD |

    **Axis 2**: none.
    ## Concrete Handles
    - `cart-total`
    ## Known Defects
    None.
    ## Cleanup
    """


def test_lint_takes_the_specs_of_a_folder_and_leaves_cases_and_notes(repo):
    case = "# CART-7\n\n## Steps\n1. Open the cart.\n"
    notes = {"test-specs/cart/_surface.md": FAULTY, "test-specs/README.md": "# Specs\n"}
    repo.write({PATH: FAULTY, "test-specs/cases/CART-7.md": case, **notes})
    done = truegreen("lint", "test-specs", "--format", "json", cwd=repo.path)
    assert done.returncode == 1
    assert sorted((f["rule"], f["severity"], f["path"], f["line"]) for f in json.loads(done.stdout)["findings"]) == [
        ("spec.coverage-map", "error", PATH, 9),
        ("spec.missing-section", "error", PATH, 3),
        ("spec.name", "warning", PATH, 1),
    ]


def test_a_defect_with_no_ticket_only_warns_since_no_test_may_be_written_from_it(repo):
    repo.write(edited({PATH: FAULTY}, (PATH, "ready-for-automation", "defect-found")))
    findings = json.loads(truegreen("lint", PATH, "--format", "json", cwd=repo.path).stdout)["findings"]
    assert [finding["severity"] for finding in findings if finding["rule"] == "spec.status"] == ["warning"]
