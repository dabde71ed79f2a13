"""In a pull request, the audit rules judge only the tests that it adds."""

import pytest

from tests.repo import found, gate

PATH = "src/cart.test.ts"
START = "import { bill } from './till';\nconst send = vi.fn();\n"
WEAK = "it('sends', () => {\n  bill(send);\n  expect(send).toHaveBeenCalled();\n});\n"
SOUND = "it('bills', () => {\n  expect(bill(send)).toBe(3);\n});\n"
GROUP = "describe('integration', () => {\n  it('saves', () => { expect(save()).toBe(1); });\n});\n"


def test_a_new_test_is_reported_on_its_assertion():
    verdict = gate({PATH: START + SOUND}, {PATH: START + SOUND + WEAK})
    assert found(verdict) == ["notice audit.call-only"]
    assert "  expect(send).toHaveBeenCalled();" in [line.text for line in verdict.findings[0].excerpts[0].lines]


def test_an_old_test_is_not_reported_when_it_stays_is_renamed_or_moves():
    base = {PATH: START + WEAK}
    assert found(gate(base, {PATH: START + SOUND + WEAK})) == []
    assert found(gate(base, {PATH: START + WEAK.replace("sends", "mails")})) == []
    assert found(gate(base, {PATH: None, "src/till.test.ts": START + WEAK})) == []


def test_a_file_is_reported_when_it_becomes_mixed_and_not_again():
    assert found(gate({PATH: SOUND}, {PATH: SOUND + GROUP})) == ["notice audit.mixed-types"]
    assert (
        found(gate({PATH: START + SOUND + GROUP}, {PATH: START + SOUND + GROUP + SOUND.replace("bill", "pay")})) == []
    )


def test_the_verdict_shows_the_category_and_effectiveness_of_changed_test_files():
    verdict = gate({PATH: START + WEAK, "src/other.test.ts": SOUND}, {PATH: START + WEAK + SOUND})
    [table] = [table for table in verdict.tables if table.title == "Changed test files"]
    assert table.rows == ((PATH, "unit", "6", "83%"),)


def test_a_file_whose_tests_are_skipped_does_not_read_as_fully_effective():
    verdict = gate({PATH: SOUND}, {PATH: SOUND.replace("it(", "it.skip(")})
    assert [table.rows[0][3] for table in verdict.tables] == ["0% (1 of 1 tests skipped or empty)"]


@pytest.mark.parametrize("start", [START, START + "vi.mock('./mailer');\n"])
def test_a_new_test_is_judged_although_an_old_one_has_the_same_text(start):
    first, second = (f"describe('{name}', () => {{\n{WEAK}}});\n" for name in ("till", "kiosk"))
    assert found(gate({PATH: start + first}, {PATH: start + first + second})) == ["notice audit.call-only"]


def test_a_new_test_may_call_an_old_one():
    old = "def test_sends(mock):\n    bill(mock)\n    mock.send.assert_called()\n"
    new = "\n\ndef test_sends_again():\n    mock = Mock()\n    test_sends(mock)\n    mock.close.assert_called()\n"
    assert found(gate({"test_till.py": old}, {"test_till.py": old + new})) == ["notice audit.call-only"]
