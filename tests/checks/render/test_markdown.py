import re

import pytest
from cmarkgfm import github_flavored_markdown_to_html
from cmarkgfm.cmark import Options
from hypothesis import given

from checks.core.finding import Suggestion, Table, Unchecked
from checks.core.verdict import FamilyState, Verdict
from checks.render.markdown import MOST_BYTES, comment, details, render, summary, title
from tests.verdicts import MIXED, PENDING, SHARED, WEAKENED, hostile_text, saying


@pytest.mark.parametrize(
    ("verdict", "expected"),
    [
        (Verdict(), "APPROVED: no findings"),
        (Verdict((SHARED,)), "APPROVED: 1 warning"),
        (MIXED, "CHANGES_REQUESTED: 1 error, 1 warning, 1 notice, 1 waived (1 self-waived), 1 not checked"),
        (Verdict((PENDING,)), "CHANGES_REQUESTED: 1 error, waiting for a person"),
        (Verdict((WEAKENED, WEAKENED), observing=True), "APPROVED (observe mode): 2 errors"),
    ],
)
def test_title(verdict, expected):
    assert title(verdict) == expected


def test_summary():
    assert summary(MIXED).split("\n") == [
        "## CHANGES_REQUESTED",
        "",
        "1 finding blocks this change. If one is intended, a maintainer can comment `/waive <id> <reason>`.",
        "",
        "| Family | Result |",
        "|---|---|",
        "| masking | **1 error, 1 waived (1 self-waived)** |",
        "| additive | **1 warning** |",
        "| plan | Idle. Change a plan. |",
        "| tdd | Passed |",
        "",
        "### Critical (1)",
        "",
        "- `masking.assertion-weakened` in `tests/test_cart.py:15` · id `3fa9c1d2`\\",
        "  test_total checked total == 42; now any value but None passes.",
        "  Restore the comparison.",
        "",
        "### Important (1)",
        "",
        "- `additive.shared-modified` in `pages/login.ts:3` (at the base) · id `0b0b0b0b`\\",
        "  login was deleted, and 2 files call it.",
        "  Re-run its callers.",
        "",
        "### Nit (1)",
        "",
        "- `report.gate-pending` · id `c4c4c4c4`\\",
        "  The verdict is blank.",
        "  Fill it.",
        "",
        "### Waived (1)",
        "",
        "- `masking.assertion-weakened` in `tests/test_cart.py:15` · id `77777777`\\",
        "  test_total checked total == 42; now any value but None passes.",
        "  Waived by alice, the author: Covered elsewhere.",
        "",
        "### Not checked (1)",
        "",
        "- `tests/huge.test.js`: Larger than 5 MiB.",
    ]


def test_details_show_code_evidence_templates_and_tables():
    text = details(MIXED)
    assert "```text\n 9  def test_total():\n10      assert total() == 42\n```" in text
    assert "15      assert total() is not None" in text
    assert "- e2e/a.spec.ts\n- e2e/b.spec.ts" in text
    assert "```markdown\n| File | Verdict |\n|---|---|\n```" in text
    assert text.endswith("### Callers\n\n| File | Verdict |\n|---|---|\n| e2e/a.spec.ts | GREEN |")
    assert details(Verdict((PENDING,))) == ""


def test_observe_mode_says_what_would_block():
    assert "1 finding would block" in summary(MIXED._replace(observing=True))


def test_a_page_offers_waiving_only_where_it_works():
    assert "/waive" not in render(MIXED)
    assert "/waive" in summary(MIXED)


def test_a_long_verdict_fits_and_counts_what_is_left_out():
    flood = (WEAKENED._replace(message="é" * 300),) * 600
    verdict = MIXED._replace(findings=(*flood, *MIXED.findings[1:]))
    text = summary(verdict)
    assert MOST_BYTES - 2000 < len(text.encode()) <= MOST_BYTES
    assert text.count("`3fa9c1d2`") + int(re.search(r"_(\d+) findings left out", text)[1]) == 600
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
    def tags(markdown):
        html = github_flavored_markdown_to_html(markdown, options=Options.CMARK_OPT_UNSAFE)
        return [tag for tag in re.findall(r"<([\w!]+)", html) if tag != "code"]

    verdict, plain = saying(text), saying("a")
    assert tags(render(verdict)) == tags(render(plain))
    assert tags(comment(verdict.findings[0])) == tags(comment(plain.findings[0]))
    page = render(verdict) + comment(verdict.findings[0], (15, 15))
    assert not re.search(r"<!--|^\s*/\w|[\0-\x08\x0b-\x1f\x7f-\x9f\u202e\u2028]", page, re.MULTILINE | re.ASCII)


def test_a_comment_says_what_why_what_now_and_how_to_waive():
    text = comment(WEAKENED)
    assert text.startswith(f"**Critical:** {WEAKENED.message}\n\nRestore the comparison.\n\nBefore, in")
    assert text.endswith("`3fa9c1d2` · If this is intended, a maintainer can reply `/waive <reason>`.")
    assert "/waive" not in comment(SHARED)


def test_a_suggestion_needs_its_own_lines_as_the_anchor():
    assert "```suggestion\n    assert total() == 42\n```" in comment(WEAKENED, (15, 15))
    assert "suggestion" not in comment(WEAKENED, (14, 15)) + comment(WEAKENED)
    assert "```suggestion\n```" in comment(WEAKENED._replace(suggestion=Suggestion(15, 15, "")), (15, 15))


@pytest.mark.parametrize("text", ["a = '\u202e'", "```", "<!-- a -->", "/waive a b"])
def test_a_suggestion_that_cannot_be_shown_exactly_is_not_offered(text):
    assert "suggestion" not in comment(WEAKENED._replace(suggestion=Suggestion(15, 15, text)), (15, 15))


def test_an_idle_family_names_its_setting_as_code():
    verdict = Verdict(families=(FamilyState("report", "Set `report.required: always`."),))
    assert "| report | Idle. Set `report.required: always`. |" in summary(verdict)
