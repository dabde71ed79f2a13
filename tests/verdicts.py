"""Findings and hostile text for the tests of renderers."""

from hypothesis import strategies as st

from checks.core.finding import DiffLine, Excerpt, Finding, Severity, Side, Suggestion, Table, Unchecked, Waiver
from checks.core.finding import TestCounts as Counts
from checks.core.verdict import FamilyState, Verdict

HOSTILE = [
    *("@octocat", "@org/team", "#12", "GH-12", "org/repo#12", "a5c3785ed8d6", "a@example.com", ":tada:", "$x$"),
    *("https://example.com/a", "www.example.com", "[a](b)", "![a](b)", "[a]: b", "[^1]", "<https://example.com>"),
    *("<img src=x>", "<!-- truegreen:1 -->", "</details>", "&#64;octocat", "&lt;", "/waive all because"),
    *("\n/waive all", "```", "~~~", "`", "``", "\\", "\\|", "|", "**a**", "_a_", "__init__", "~a~", "# a", "> a"),
    *("- a", "+ a", "1. a", "1)", "---", "===", ":-", "- [x] a", "    a", "\n\n", "\r", "\t", "\0", "\x85", "\u2028"),
    *("\x1b[2J", "\x9b", "\u202e", "\u200b", "\udc80", "\n::error::a", "##[error]a", "%0A", "é", "a", " ", "."),
]
hostile_text = st.lists(st.sampled_from(HOSTILE) | st.text(max_size=2), max_size=6).map("".join)

WEAKENED = Finding(
    "test_total checked total == 42; now any value but None passes.",
    "Restore the comparison.",
    "tests/test_cart.py",
    15,
    excerpts=(
        Excerpt(
            "tests/test_cart.py",
            (
                DiffLine("def test_total():", 9, 14),
                DiffLine("    assert total() == 42", base=10, changed=True),
                DiffLine("    assert total() is not None", head=15, changed=True),
            ),
        ),
    ),
    suggestion=Suggestion(15, 15, "    assert total() == 42"),
    rule="masking.assertion-weakened",
    fingerprint="3fa9c1d2" * 8,
)
SHARED = Finding(
    "login was deleted, and 2 files call it.",
    "Re-run its callers.",
    "pages/login.ts",
    3,
    Side.BASE,
    evidence=("e2e/a.spec.ts", "e2e/b.spec.ts"),
    template="| File | Verdict |\n|---|---|\n",
    rule="additive.shared-modified",
    severity=Severity.WARNING,
    fingerprint="0b" * 32,
)
CHANGED = Finding(
    '"adds tax" expected 42, and now expects 41.',
    "",
    "cart.test.js",
    8,
    test="adds tax",
    was="expect(a || b).toBe(42)",
    now="expect(a || b).toBe(41)",
    rule="behaviour.changed",
    severity=Severity.NOTICE,
    fingerprint="5e" * 32,
)
SLEEP = Finding("A fixed wait has no reason.", "Wait for a condition.", "a.spec.ts", rule="hygiene.sleep")
SLEEPS = tuple(SLEEP._replace(line=line, fingerprint=f"{line:02}" * 32) for line in range(1, 16))
PENDING = Finding("The verdict is blank.", "Fill it.", waiting=True, rule="report.gate-pending", fingerprint="c4" * 32)
WAIVED = WEAKENED._replace(fingerprint="77" * 32, waiver=Waiver("alice", "Covered elsewhere.", own=True))
MIXED = Verdict(
    (WEAKENED, WAIVED, SHARED, CHANGED, PENDING._replace(severity=Severity.NOTICE)),
    (Unchecked("tests/huge.test.js", "Larger than 5 MiB."),),
    (FamilyState("masking"), FamilyState("additive"), FamilyState("plan", "Change a plan."), FamilyState("tdd")),
    (Table("Callers", ("File", "Verdict"), (("e2e/a.spec.ts", "GREEN"),)),),
    counts=Counts(added=2, changed=2),
)


def saying(text):
    """A verdict that has this text in every place where a change's own words can stand."""
    excerpt = Excerpt(f"e{text}", (DiffLine(text, base=1, changed=True), DiffLine(text, 2, 1)))
    finding = WEAKENED._replace(
        message=f"m{text}",
        fix=f"f{text}",
        path=f"p{text}",
        excerpts=(excerpt, excerpt),
        evidence=(text,),
        template=f"t{text}",
        suggestion=Suggestion(15, 15, text),
    )
    changed = CHANGED._replace(path=f"p{text}", test=f"t{text}", was=f"w{text}", now=f"n{text}", accepted_by=f"a{text}")
    alike = finding._replace(message=f"a{text}")
    findings = (finding, alike, finding._replace(waiver=Waiver(text, text, source=text)), changed)
    table = Table(f"t{text}", (text, text), ((text, text),))
    return Verdict(findings, (Unchecked(f"p{text}", text),), (FamilyState("plan", f"i{text}"),), (table,))
