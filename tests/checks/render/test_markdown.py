import re

import pytest
from cmarkgfm import github_flavored_markdown_to_html
from cmarkgfm.cmark import Options
from hypothesis import given

from checks.core.finding import Suggestion, Table, Unchecked
from checks.core.verdict import FamilyState, Verdict
from checks.render import markdown
from checks.render.markdown import MOST_BYTES, advice_in_app, details, render, summary
from checks.render.sections import LikeFindings
from checks.render.wording import title
from tests.verdicts import CHANGED, MIXED, PENDING, SHARED, SLEEPS, WEAKENED, hostile_text, saying


def comment(finding, anchor=None):
    return markdown.comment(LikeFindings((finding,)), anchor)


HELD = Verdict((SHARED, CHANGED), signoff_required=True)


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        (Verdict(), "APPROVED: no findings"),
        (Verdict((SHARED,)), "APPROVED: 1 warning to look at"),
        (Verdict((CHANGED, CHANGED)), "APPROVED: 2 behaviour changes to look at"),
        (HELD, "WAITING FOR A PERSON: 1 behaviour change and 1 warning to look at"),
        (
            HELD.accepted({SHARED.fingerprint: "alice", CHANGED.fingerprint: "alice"}),
            "APPROVED: 1 behaviour change and 1 warning signed off",
        ),
        (
            MIXED,
            "CHANGES_REQUESTED: 1 error, 1 behaviour change and 1 warning to look at, 1 notice, "
            "1 waived (1 self-waived), 1 not checked",
        ),
        (Verdict((PENDING,)), "WAITING FOR A PERSON: 1 error"),
        (Verdict((WEAKENED, WEAKENED), observing=True), "APPROVED (observe mode): 2 errors"),
    ],
)
def test_title(verdict, expected):
    assert title(verdict) == expected


SUMMARY = r"""## CHANGES_REQUESTED

1 error blocks this change. If one is intended, a maintainer can comment `/waive <id> <reason>`.

### Errors (1)

- test_total checked total == 42; now any value but None passes.\
  Restore the comparison.\
  `tests/test_cart.py:15` · `masking.assertion-weakened` · `3fa9c1d2`

### Behaviour changes (1)

| Test | Before | After |
|---|---|---|
| "adds tax" `cart.test.js:8` | `expect(a \|\| b).toBe(42)` | `expect(a \|\| b).toBe(41)` |

### Warnings (1)

- login was deleted, and 2 files call it.\
  Re-run its callers.\
  `pages/login.ts:3` (at the base) · `additive.shared-modified` · `0b0b0b0b`

Tests: 2 added, 2 changed, 0 moved, 0 removed, 0 skipped.

### Notices (1)

- The verdict is blank.\
  Fill it.\
  `report.gate-pending` · `c4c4c4c4`

### Waived (1)

- test_total checked total == 42; now any value but None passes.\
  Waived by alice, the author: Covered elsewhere.\
  `tests/test_cart.py:15` · `masking.assertion-weakened` · `77777777`

### Not checked (1)

- `tests/huge.test.js`: Larger than 5 MiB.

Checked: masking, additive, tdd. Nothing to check for: plan."""


def test_the_summary_leads_with_what_blocks():
    assert summary(MIXED, advice=advice_in_app(MIXED)) == SUMMARY


def test_like_findings_are_one_entry_with_their_places():
    text = summary(Verdict(SLEEPS))
    assert "- `hygiene.sleep` in 15 places" in text and "  - `a.spec.ts:15` · `15151515`" in text
    assert text.count("A fixed wait has no reason.") == text.count("Wait for a condition.") == 1


def test_like_findings_keep_their_own_messages():
    text = summary(Verdict((SLEEPS[0], SLEEPS[1]._replace(message="Another wait."))))
    assert "  - A fixed wait has no reason. · `a.spec.ts:1`" in text and "  - Another wait. · `a.spec.ts:2`" in text


def test_a_test_that_goes_with_its_subject_is_a_row_too():
    assert "| _removed_ |" in summary(Verdict((CHANGED._replace(now=""),)))
    assert "and now expects 41. |" in summary(Verdict((CHANGED._replace(was="", now=""),)))


def test_one_change_in_many_checks_is_one_row_cut_around_the_difference():
    long = CHANGED._replace(was=f"{'a' * 300} == 42", now=f"{'a' * 300} == 41")
    (row,) = [line for line in summary(Verdict((long, long._replace(line=9)))).split("\n") if "adds tax" in line]
    assert "`cart.test.js:8 and 1 more`" in row and "a == 42` | `…a" in row and row.endswith("a == 41` |")


def test_a_held_change_says_how_to_sign_it_off_and_who_did():
    assert "press **Accept**" in advice_in_app(HELD)
    assert "Signed off by alice, but not for 1 newer finding." in summary(HELD.accepted({SHARED.fingerprint: "alice"}))


def test_details_show_the_diff_evidence_templates_and_tables():
    text = details(MIXED)
    diff = "  14  def test_total():\n- 10      assert total() == 42\n+ 15      assert total() is not None"
    assert f"```diff\n{diff}\n```" in text
    assert "- e2e/a.spec.ts\n- e2e/b.spec.ts" in text
    assert "```markdown\n| File | Verdict |\n|---|---|\n```" in text
    assert "### Callers\n\n| File | Verdict |\n|---|---|\n| e2e/a.spec.ts | GREEN |" in text
    assert details(Verdict((PENDING,))) == ""


def test_observe_mode_says_what_would_block():
    assert "1 error would block" in summary(MIXED._replace(observing=True))


def test_a_long_verdict_fits_and_counts_what_is_left_out():
    flood = [WEAKENED._replace(message=f"{number} {'é' * 300}") for number in range(600)]
    verdict = MIXED._replace(findings=(*flood, *MIXED.findings[1:]))
    text = summary(verdict)
    assert MOST_BYTES - 2000 < len(text.encode()) <= MOST_BYTES
    assert text.count("`3fa9c1d2`") + int(re.search(r"_(\d+) errors left out", text)[1]) == 600
    assert all(part in text for part in ("Waived by alice", "tests/huge.test.js", "pages/login.ts:3"))
    more = details(verdict)
    assert len(more.encode()) <= MOST_BYTES and "findings left out" in more and "### Callers" in more


@pytest.mark.parametrize("piece", ["\U000e0041", "\U0001f600", "@ ", "`", "\\", "a\n", "\u202e\n", "<!--", "$` "])
def test_huge_text_fits_everywhere(piece):
    verdict = saying(piece * 5000)
    verdict = verdict._replace(findings=verdict.findings * 5, tables=verdict.tables * 20)
    for text in (summary(verdict), details(verdict), comment(verdict.findings[0], (15, 15)) + " " * 500):
        assert len(text.encode()) <= MOST_BYTES


def test_more_tables_than_fit_are_counted():
    verdict = Verdict(unchecked=(Unchecked(None, "a"),), tables=(Table("t" * 200, ("a",), (("b",),)),) * 1000)
    assert len(details(verdict).encode()) <= MOST_BYTES
    assert details(verdict).endswith("sections left out for space._")


@given(hostile_text)
def test_the_changes_text_never_alters_the_page(text):
    def tags(source):
        html = github_flavored_markdown_to_html(source, options=Options.CMARK_OPT_UNSAFE)
        return [tag for tag in re.findall(r"<([\w!]+)", html) if tag != "code"]

    verdict, plain = saying(text), saying("a")
    assert tags(render(verdict)) == tags(render(plain))
    assert tags(comment(verdict.findings[0])) == tags(comment(plain.findings[0]))
    page = render(verdict) + comment(verdict.findings[0], (15, 15))
    assert not re.search(r"<!--|^\s*/\w|[\0-\x08\x0b-\x1f\x7f-\x9f\u202e\u2028]", page, re.MULTILINE | re.ASCII)


def test_a_comment_says_what_why_what_now_and_how_to_waive():
    text = comment(WEAKENED)
    assert text.startswith(f"**Error:** {WEAKENED.message}\n\nRestore the comparison.\n\n```diff")
    assert text.endswith("`3fa9c1d2` · If this is intended, a maintainer can reply `/waive <reason>`.")
    assert "/waive" not in comment(SHARED)


def test_one_comment_serves_like_findings():
    text = markdown.comment(LikeFindings(SLEEPS))
    assert "Likewise:\n\n- `a.spec.ts:2` · `02020202`" in text and text.endswith("`/waive hygiene.sleep <reason>`.")


def test_a_suggestion_needs_its_own_lines_as_the_anchor():
    assert "```suggestion\n    assert total() == 42\n```" in comment(WEAKENED, (15, 15))
    assert "suggestion" not in comment(WEAKENED, (14, 15)) + comment(WEAKENED)
    assert "```suggestion\n```" in comment(WEAKENED._replace(suggestion=Suggestion(15, 15, "")), (15, 15))


@pytest.mark.parametrize("text", ["a = '\u202e'", "```", "<!-- a -->", "/waive a b"])
def test_a_suggestion_that_cannot_be_shown_exactly_is_not_offered(text):
    assert "suggestion" not in comment(WEAKENED._replace(suggestion=Suggestion(15, 15, text)), (15, 15))


def test_an_idle_family_names_its_setting_as_code():
    verdict = Verdict(families=(FamilyState("report", "Set `report.required: always`."),))
    assert "- report: Set `report.required: always`." in details(verdict)
