import json

from tests.repo import truegreen
from tests.shop import AFS, CASE, SPEC, changed


def test_lint_takes_the_specs_of_a_folder_and_leaves_cases_and_notes(repo):
    faulty = changed(AFS, (SPEC, "Empty the cart.", ""))
    repo.write(CASE | faulty | {"test-specs/cart/_surface.md": faulty[SPEC], "test-specs/README.md": "# Specs\n"})
    done = truegreen("lint", "test-specs", "--format", "json", cwd=repo.path)
    findings = [(f["rule"], f["path"], f["line"]) for f in json.loads(done.stdout)["findings"]]
    assert (done.returncode, findings) == (1, [("spec.missing-section", SPEC, 6)])
