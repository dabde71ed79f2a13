import pytest

from tests.repo import gate

PATH = ".claude/specs/7_refunds/plans/1.md"


def interactive(text):
    [finding] = [finding for finding in gate({}, {PATH: text}).findings if finding.rule == "plan.interactive"]
    return finding


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_no_encoding_or_line_ending_hides_a_step(encoding):
    finding = interactive("## Phase 1: Testing\r\n- [ ] Manually\u00a0open the café page\r\n".encode(encoding))
    assert (finding.blocks, finding.line) == (True, 2)


def test_an_id_survives_shifted_lines():
    phase = "## Phase 1: Testing\n- [ ] Manually refund an order\n"
    assert interactive(phase).id == interactive(f"# Refunds\n\nWhy we do this.\n\n{phase}").id
