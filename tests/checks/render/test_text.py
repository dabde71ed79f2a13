import re

from hypothesis import given

from checks.core.verdict import Verdict
from checks.render.text import Style, render
from tests.verdicts import MIXED, SLEEPS, WEAKENED, hostile_text, saying

EXPECTED = """\
error masking.assertion-weakened  tests/test_cart.py:15  3fa9c1d2
  test_total checked total == 42; now any value but None passes.
      14  def test_total():
    - 10      assert total() == 42
    + 15      assert total() is not None
  Fix: Restore the comparison.

Behaviour changes (1)
  "adds tax"  cart.test.js:8  5e5e5e5e
    before  expect(a || b).toBe(42)
    after   expect(a || b).toBe(41)

warning additive.shared-modified  pages/login.ts:3 (at the base)  0b0b0b0b
  login was deleted, and 2 files call it.
    * e2e/a.spec.ts
    * e2e/b.spec.ts
  Fix: Re-run its callers.
    | File | Verdict |
    |---|---|

notice report.gate-pending  c4c4c4c4
  The verdict is blank.
  Fix: Fill it.

waived masking.assertion-weakened  tests/test_cart.py:15  77777777
  test_total checked total == 42; now any value but None passes.
  Waived by alice, the author: Covered elsewhere.

Callers
  File           Verdict
  e2e/a.spec.ts  GREEN

Not checked
  - tests/huge.test.js: Larger than 5 MiB.

Checked: masking, additive, tdd. Nothing to check for: plan.
Tests: 2 added, 2 changed, 0 moved, 0 removed, 0 skipped.
CHANGES_REQUESTED: 1 error, 1 behaviour change and 1 warning to look at, 1 notice, 1 waived (1 self-waived), \
1 not checked
"""


def test_a_whole_verdict():
    assert render(MIXED) == EXPECTED


def test_like_findings_are_one_entry_with_their_places():
    lines = render(Verdict(SLEEPS)).split("\n")
    assert lines[:3] == [
        "error hygiene.sleep  in 15 places",
        "  A fixed wait has no reason.",
        "  a.spec.ts:1  01010101",
    ]
    assert lines[16:18] == ["  a.spec.ts:15  15151515", "  Fix: Wait for a condition."]


def test_colour_adds_nothing_else():
    coloured = render(MIXED, Style(colour=True))
    assert "\x1b[31m- 10      assert total() == 42\x1b[0m" in coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == EXPECTED


def test_messages_wrap_to_the_terminal():
    assert "  test_total checked total == 42; now\n  any value" in render(Verdict((WEAKENED,)), Style(width=39))


@given(hostile_text)
def test_the_change_can_neither_steer_the_terminal_nor_start_a_line(text):
    output = render(saying(text))
    assert not re.search(r"[\0-\x08\x0b-\x1f\x7f-\x9f\u202e\u2028\ud800-\udfff]", output)
    starts = (
        " ",
        "error ",
        "waived ",
        "t",
        "Behaviour changes",
        "Not checked",
        "Nothing to check",
        "Signed off by a",
        "CHANGES_REQUESTED: 2 errors",
    )
    assert all(line.startswith(starts) for line in output.split("\n") if line)
    assert not re.search(r"^\s*::|##\[", output, re.MULTILINE), "a CI log would take it for a command"
