import pytest

from tests.checks.plans.rules.plans import PATH, SOUND, after_edit, places
from tests.repo import edited, gate


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Tasks:\n", "Tasks:\n- [ ] Manually refund an order\n", ["error plan.interactive:13"]),
        ("Tasks:\n", "Tasks:\n- [ ] Refund an order with no manual step\n", []),
    ],
)
def test_one_edit_to_a_sound_plan(old, new, expected):
    assert after_edit(old, new) == expected


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_no_encoding_or_line_ending_hides_a_step(encoding):
    text = "## Phase 1: Testing\r\n- [ ] Manually\u00a0open the café page\r\n".encode(encoding)
    assert "error plan.interactive:2" in places(gate({}, {PATH: text}))


def test_an_id_survives_shifted_lines():
    head = edited(SOUND, PATH, "Tasks:\n", "Tasks:\n- [ ] Manually refund an order\n")
    shifted = edited(head, PATH, "# Refunds\n", "# Refunds\n\nWhy we do this.\n")
    assert gate(SOUND, head).findings[0].id == gate(SOUND, shifted).findings[0].id
