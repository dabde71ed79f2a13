import pytest
from hypothesis import given
from hypothesis import strategies as st

from checks.specs.parse import parse_spec
from checks.specs.rules import coverage_map, missing_section
from tests.repo import gate
from tests.shop import AFS, CASE, SPEC, changed


@given(st.lists(st.sampled_from([*AFS[SPEC].splitlines(keepends=True), "---\n", "|", "  a:\n", "**", "\n", "> "])))
def test_any_shuffle_of_a_spec_gives_findings_on_its_lines(parts):
    text = "".join(parts)
    spec = parse_spec(SPEC, text)
    for fault in (*missing_section.faults(spec), *coverage_map.faults(spec)):
        assert 1 <= fault.line <= text.count("\n") + 1


@pytest.mark.parametrize("path", [SPEC, "test-specs/cases/CART-7.md"])
def test_text_that_holds_up_a_pattern_is_unchecked_and_no_hang(monkeypatch, path):
    """The pattern for a label's value takes the square of the spaces after it."""
    monkeypatch.setenv("TRUEGREEN_MAX_PARSE_SECONDS", "1")
    files = changed(CASE | AFS, (path, "\n## ", "\n**Note:**" + " " * 300_000 + "x\n\n## "))
    verdict = gate(CASE | {path: files[path]} if path in CASE else CASE, {SPEC: files[SPEC]})
    assert any("took more than 1 s" in each.reason for each in verdict.unchecked)
