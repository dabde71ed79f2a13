from tests.repo import gate
from tests.shop import CASE, CODE, TEST, changed, said


def test_only_new_tests_with_neither_case_nor_spec_have_no_source():
    untagged = changed(CODE, (TEST, " @CART-7", ""))
    assert said(CASE, untagged, "spec") == ["notice no-source"]
    assert said(CASE | untagged, {TEST: None, "tests/moved.spec.ts": untagged[TEST]}, "spec") == []
    assert said({"README.md": ""}, untagged, "spec") == []
    verdict = gate(CASE, CODE)
    assert not verdict.findings
    assert "no spec for CART-7" in verdict.unchecked[0].reason
